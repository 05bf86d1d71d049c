"""The host's pages: the live view for a projector, the seats, and the results."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from mindpixel.core.errors import Forbidden
from mindpixel.files.writing import FORMATS
from mindpixel.rooms.actions import hosting, rounds, seating
from mindpixel.rooms.models import Activity
from mindpixel.rooms.queries import rooms
from mindpixel.rooms.queries.reports import artificial, downloads, game, questionnaires
from mindpixel.web import invitations
from mindpixel.web.downloads import file_response
from mindpixel.web.forms import Form, choice, row_id
from mindpixel.web.metering import metered
from mindpixel.web.visitors import visitor

CONTROLS: dict[str, Callable[..., object]] = {
    "deal": rounds.deal_roles,
    "extend": rounds.extend_round,
    "end": rounds.end_round,
    "finish": rounds.finish,
    "reveal": hosting.reveal,
    "lock": partial(hosting.set_locked, locked=True),
    "unlock": partial(hosting.set_locked, locked=False),
}


class ControlForm(Form):
    action = choice({"start": "start", **CONTROLS})
    number = forms.IntegerField(required=False)


class SeatForm(Form):
    action = choice({"remove": seating.remove, "hand-back": seating.hand_back})
    seat_id = row_id()


@require_http_methods(["GET", "HEAD", "POST"])
def live(request: HttpRequest, code: str) -> HttpResponse:
    host = visitor(request)
    if request.method == "POST":
        fields = ControlForm.parse(request.POST)
        if fields["action"] == "start":
            rounds.start_round(host=host, code=code, number=fields["number"])
        else:
            fields["action"](host=host, code=code)
        return redirect("room-report" if fields["action"] is hosting.reveal else "room-host", code)
    room = rooms.get_hosted_room(host, code)
    progress = rooms.progress(room)
    # The buttons are replaced only when they change, or a click could land between two of them.
    controls = [
        room.phase,
        room.locked,
        room.round,
        *(bool(progress.get(name)) for name in ("dealt", "live", "rounds_left")),
    ]
    context = {"room": room, **progress, "controls": "-".join(map(str, controls))}
    if "HX-Request" in request.headers:
        return render(request, "rooms/live_update.html", context)
    return render(
        request, "rooms/live.html", {**context, "invitation": invitations.invitation(request, room)}
    )


@require_http_methods(["GET", "HEAD", "POST"])
def seats(request: HttpRequest, code: str) -> HttpResponse:
    host = visitor(request)
    room = rooms.get_hosted_room(host, code)
    if request.method == "POST":
        fields = SeatForm.parse(request.POST)
        fields["action"](host=host, code=code, seat_id=fields["seat_id"])
        return redirect(f"{request.path}#seat-{fields['seat_id']}")
    return render(request, "rooms/seats.html", {"room": room, "seats": rooms.roll(room)})


@require_safe
@metered
def report(request: HttpRequest, code: str) -> HttpResponse:
    """The host's at any time. After the reveal, students see its figures and their own conversations."""
    person = visitor(request)
    seat = rooms.find_seat(person, code)
    room = seat.room if seat else rooms.get_hosted_room(person, code)
    hosts = room.host_id == person.pk
    if seat and not hosts and (seat.removed or not room.revealed):
        raise Forbidden("The host has not shown you the results.")
    if room.activity == Activity.GAME:
        held = game.records(room)
        own = [one for one in held if hosts or seat in (one.conversation.judge, one.conversation.witness)]
        judged = artificial.report(room, held)
        scored = [(one, judged["scores"].get(one.conversation.pk)) for one in own]
        found = {**game.report(room, held), "artificial": judged, "records": scored}
    elif room.activity == Activity.MIST:
        own_score = questionnaires.score(room, seat)._replace(label="You") if seat and seat.finished else None
        found = {**questionnaires.class_test(room), "own": own_score}
    else:
        found = questionnaires.study(room)
    context = {
        "room": room,
        "hosts": hosts,
        "seat": seat,
        "tables": downloads.TABLES[room.activity],
        "formats": FORMATS,
    }
    return render(request, f"rooms/reports/{room.activity}.html", {**context, **found})


@require_safe
@metered
def download(request: HttpRequest, code: str, file: str) -> FileResponse:
    room = rooms.get_hosted_room(visitor(request), code)
    return file_response(
        partial(downloads.write, room, file), filename=f"room-{room.created_at:%Y-%m-%d}-{room.code}-{file}"
    )


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, code: str) -> HttpResponse:
    host = visitor(request)
    if request.method == "POST":
        hosting.delete(host=host, code=code)
        return redirect("rooms")
    return render(request, "rooms/delete.html", {"room": rooms.get_hosted_room(host, code)})
