"""The one page that a student uses. It polls the server, and shows the stage that their seat is at."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh, reswap

from mindpixel.core.errors import NotFound, Refusal
from mindpixel.people.actions import rate_limits
from mindpixel.rooms.actions import answering, chatting, seating, verdicts
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, Activity, Format, Role, Seat
from mindpixel.rooms.queries.rooms import find_seat, get_room, get_seat
from mindpixel.rooms.queries.stages import Stage, get_stage, has_anything_to_erase
from mindpixel.rooms.rules.questionnaires import BACKGROUND_QUESTIONS, MAX_COMMENT_LENGTH, RATINGS, score_seat
from mindpixel.web.errors import with_rate_limit_status
from mindpixel.web.forms import Form, choice_field
from mindpixel.web.visitors import HtmxRequest, get_current_person

BACK = "back"
YES_NO = {"yes": True, "no": False}
MAX_RANK_DIGITS = 3


class AnswerForm(Form):
    position = forms.IntegerField()
    answer = choice_field({**YES_NO, **{str(rating): rating for rating in RATINGS}, "skip": None, BACK: BACK})
    comment = forms.CharField(required=False)


class MessageForm(Form):
    conversation_id = forms.CharField()
    number = forms.IntegerField()
    text = forms.CharField(required=False)


class VerdictForm(Form):
    round = forms.IntegerField()
    human = forms.CharField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def room(request: HtmxRequest, code: str) -> HttpResponse:
    """Show the visitor's current stage, or the form for joining if they have no seat."""
    seat = find_seat(get_current_person(request), code)
    if seat is None:
        return HttpResponseClientRefresh() if request.htmx else _join(request, code)
    if request.method == "POST":
        return redirect(seat.room)
    seating.record_presence(seat)
    return (
        _render_update(request, seat, on_screen=request.GET) if request.htmx else _render_page(request, seat)
    )


@require_POST
def act(request: HtmxRequest, code: str, action: str) -> HttpResponse:
    """Carry out one of the student's `ACTIONS`, and show the stage that follows it.

    A refusal is shown on the room's own page, because the site's error page has no way back to the room.
    """
    person = get_current_person(request)
    if action not in ACTIONS:
        raise NotFound("There is nothing at this address.")
    seat = find_seat(person, code)
    if seat is None:
        return HttpResponseClientRefresh() if request.htmx else _render_lost_seat(request, code)
    try:
        ACTIONS[action](seat, request.POST)
    except Refusal as refusal:
        if request.htmx:
            raise
        return _render_page(request, get_seat(person, code), refusal)
    if not request.htmx:
        return redirect(seat.room)
    # The seat is read again because the action has changed it.
    return _render_update(request, get_seat(person, code), on_screen=request.POST)


def _join(request: HttpRequest, code: str) -> HttpResponse:
    person = get_current_person(request)
    rate_limits.spend(request, rate_limits.CODES, person)
    room = get_room(code)
    fields = {name: request.POST.get(name, "") for name in ("name", "section")}
    refused = None
    if request.method == "POST":
        try:
            seating.join_room(person=person, code=code, consents="consents" in request.POST, **fields)
            return redirect(room)
        except Refusal as refusal:
            refused = refusal
    context = {"room": room, "refused": refused, "max_name_length": seating.MAX_NAME_LENGTH, **fields}
    return with_rate_limit_status(render(request, "rooms/join.html", context), refused)


def _render_lost_seat(request: HttpRequest, code: str) -> HttpResponse:
    """Answer a form from a browser whose seat has moved to another one, with the page for joining."""
    rate_limits.spend(request, rate_limits.CODES, get_current_person(request))
    refused = NotFound("This browser has no seat in this room now, so nothing was saved.")
    context = {"room": get_room(code), "refused": refused, "max_name_length": seating.MAX_NAME_LENGTH}
    return render(request, "rooms/join.html", context, status=refused.status)


def _render_page(request: HttpRequest, seat: Seat, refused: Refusal | None = None) -> HttpResponse:
    has_two_panes = seat.room.format == Format.THREE_PARTY and seat.role == Role.JUDGE
    context = _build_context(seat, get_stage(seat))
    context |= {"layout": "wide" if has_two_panes else "narrow", "refused": refused}
    return render(request, "rooms/seat.html", context, status=refused.status if refused else None)


def _render_update(request: HttpRequest, seat: Seat, *, on_screen: QueryDict) -> HttpResponse:
    """Return, for htmx, only the part of the page that differs from what is on the screen."""
    stage = get_stage(seat)
    context = _build_context(seat, stage)
    if on_screen.get("stage") != stage.key:
        return render(request, "rooms/stage.html", context)
    if on_screen.get("news") == stage.news:
        return HttpResponse(status=204)
    # Only the conversations are redrawn, so that the text that is being typed stays.
    return reswap(render(request, "rooms/news.html", context), "none")


def _build_context(seat: Seat, stage: Stage) -> dict[str, Any]:
    return {"room": seat.room, "seat": seat, "stage": stage, **_build_stage_context(seat, stage)}


def _build_stage_context(seat: Seat, stage: Stage) -> dict[str, Any]:
    """Return what only this stage's template needs."""
    room = seat.room
    if stage.name in ("answer", "rate"):
        item = room.mindpixels[seat.order[stage.step - 1]]
        earlier = seat.responses[stage.step - 1] if seat.steps_back else None
        return {
            "earlier": earlier,
            "comment": earlier.comment if earlier else seat.unsent_comment,
            "text": item.text,
            "supplied": item.answer,
            "ratings": RATINGS,
            "max_length": MAX_COMMENT_LENGTH,
        }
    if stage.name == "chat":
        return {"max_length": MAX_MESSAGE_LENGTH}
    if stage.name == "removed":
        return {"can_erase": has_anything_to_erase(seat)}
    if stage.name in ("background", "done") and not room.is_game:
        last = seat.responses[-1]
        return {
            "last_text": room.mindpixels[last.item].text,
            "last_answer": last.answer,
            "questions": BACKGROUND_QUESTIONS,
        }
    if stage.name == "revealed" and room.activity == Activity.MIST and seat.finished:
        return {"own_score": score_seat(room, seat)}
    return {}


def _answer(seat: Seat, data: QueryDict) -> None:
    fields = AnswerForm.parse(data)
    if fields["answer"] == BACK:
        answering.go_back(seat=seat, position=fields["position"], comment=fields["comment"])
    else:
        answering.answer_item(seat=seat, **fields)


def _answer_background(seat: Seat, data: QueryDict) -> None:
    answering.answer_background(
        seat=seat, answers={name: data.get(name, "") for name in BACKGROUND_QUESTIONS}
    )


def _walk_out(seat: Seat, data: QueryDict) -> None:
    chatting.walk_out(seat=seat, conversation_id=data.get("conversation_id", ""))


def _rank(seat: Seat, data: QueryDict) -> None:
    ranks = [_parse_rank(text) for text in data.getlist("rank")]
    people = _parse_rank(data.get("people", ""))
    verdicts.rank_witnesses(
        seat=seat, ranks=ranks, people=people, conversation_ids=data.getlist("conversation_id")
    )


def _parse_rank(text: str) -> int:
    """Return the number, or -1 for any other text, so that the action refuses it with its own advice."""
    return int(text) if text.isdecimal() and len(text) <= MAX_RANK_DIGITS else -1


def _guess(seat: Seat, data: QueryDict) -> None:
    # The form has a yes/no field named "suspected", and one named after each conversation's id.
    answers = {
        name: YES_NO[value] for name, value in data.items() if isinstance(value, str) and value in YES_NO
    }
    if "suspected" not in answers:
        raise Refusal("Say whether you had suspected it.")
    suspected = answers.pop("suspected")
    verdicts.guess_partners(seat=seat, suspected=suspected, human=answers)


# The keys are the last part of each action's address.
ACTIONS: dict[str, Callable[[Seat, QueryDict], None]] = {
    "answer": _answer,
    "background": _answer_background,
    "say": lambda seat, data: chatting.send_message(seat=seat, **MessageForm.parse(data)),
    "walk-out": _walk_out,
    "decide": lambda seat, data: verdicts.give_verdict(seat=seat, **VerdictForm.parse(data)),
    "rank": _rank,
    "guess": _guess,
    "withdraw": lambda seat, data: seating.withdraw_seat(seat=seat),
}
