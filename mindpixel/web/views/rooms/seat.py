"""A student's one page. It polls, and shows whatever stage their seat is at."""

from collections.abc import Callable

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh, reswap

from mindpixel.core.errors import NotFound, Refusal
from mindpixel.people.actions import rate_limits
from mindpixel.rooms.actions import answering, chatting, seating
from mindpixel.rooms.models import MAX_MESSAGE_LENGTH, Activity, Seat
from mindpixel.rooms.queries import rooms, stages
from mindpixel.rooms.queries.reports import questionnaires
from mindpixel.web.errors import throttled
from mindpixel.web.forms import Form, choice
from mindpixel.web.visitors import visitor

BACK = "back"
YES_NO = {"yes": True, "no": False}


class AnswerForm(Form):
    position = forms.IntegerField()
    answer = choice(
        {**YES_NO, **{str(rating): rating for rating in answering.RATINGS}, "skip": None, BACK: BACK}
    )
    comment = forms.CharField(required=False)


class MessageForm(Form):
    conversation_id = forms.CharField()
    number = forms.IntegerField()
    text = forms.CharField(required=False)


class VerdictForm(Form):
    round = forms.IntegerField()
    human = forms.CharField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def room(request: HttpRequest, code: str) -> HttpResponse:
    seat = rooms.find_seat(visitor(request), code)
    if seat is None:
        return HttpResponseClientRefresh() if "HX-Request" in request.headers else _join(request, code)
    if request.method == "POST":
        return redirect(seat.room)
    seating.note_presence(seat)
    return _show(request, seat, request.GET)


@require_POST
def act(request: HttpRequest, code: str, action: str) -> HttpResponse:
    person = visitor(request)
    seat = rooms.get_seat(person, code)
    if action not in ACTIONS:
        raise NotFound("There is nothing at this address.")
    ACTIONS[action](seat, request.POST)
    if "HX-Request" not in request.headers:
        return redirect(seat.room)
    return _show(request, rooms.get_seat(person, code), request.POST)


def _join(request: HttpRequest, code: str) -> HttpResponse:
    person, refused = visitor(request), None
    rate_limits.spend(request, rate_limits.CODES, person)
    found = rooms.get_room(code)
    fields = {name: request.POST.get(name, "") for name in ("name", "section")}
    if request.method == "POST":
        try:
            seating.join_room(person=person, code=code, consents="consents" in request.POST, **fields)
            return redirect(found)
        except Refusal as refusal:
            refused = refusal
    return throttled(
        render(request, "rooms/join.html", {"room": found, "refused": refused, **fields}), refused
    )


def _show(request: HttpRequest, seat: Seat, on_screen: QueryDict) -> HttpResponse:
    room, stage = seat.room, stages.current(seat)
    context = {"room": room, "seat": seat, "stage": stage, "max_length": MAX_MESSAGE_LENGTH}
    if stage.name in ("answer", "rate"):
        item = room.mindpixels[seat.order[stage.step - 1]]
        context |= {"text": item.text, "supplied": item.answer, "ratings": answering.RATINGS}
    elif stage.name == "background":
        context["background"] = answering.BACKGROUND
    elif stage.name == "revealed" and room.activity == Activity.MIST and seat.finished:
        context["own"] = questionnaires.score(room, seat)
    if "HX-Request" not in request.headers:
        return render(request, "rooms/seat.html", context)
    if on_screen.get("stage") != stage.key:
        return render(request, "rooms/stage.html", context)
    if on_screen.get("news") == stage.news:
        return HttpResponse(status=204)
    # Only the conversations are redrawn, so that what is being typed stays.
    return reswap(render(request, "rooms/news.html", context), "none")


def _answer(seat: Seat, data: QueryDict) -> None:
    fields = AnswerForm.parse(data)
    if fields["answer"] == BACK:
        answering.take_back(seat=seat, position=fields["position"])
    else:
        answering.answer(seat=seat, given=fields.pop("answer"), **fields)


def _rank(seat: Seat, data: QueryDict) -> None:
    people, *ranks = (
        int(text) if text.isdecimal() and len(text) < 4 else -1
        for text in [data.get("people", ""), *data.getlist("rank")]
    )
    chatting.rank(seat=seat, ranks=ranks, people=people)


def _guess(seat: Seat, data: QueryDict) -> None:
    answers = {
        name: YES_NO[value] for name, value in data.items() if isinstance(value, str) and value in YES_NO
    }
    if "suspected" not in answers:
        raise Refusal("Say whether you had suspected it.")
    chatting.guess(seat=seat, suspected=answers.pop("suspected"), human=answers)


ACTIONS: dict[str, Callable[[Seat, QueryDict], None]] = {
    "answer": _answer,
    "background": lambda seat, data: answering.give_background(
        seat=seat, answers={name: data.get(name, "") for name in answering.BACKGROUND}
    ),
    "say": lambda seat, data: chatting.say(seat=seat, **MessageForm.parse(data)),
    "walk-out": lambda seat, data: chatting.walk_out(
        seat=seat, conversation_id=data.get("conversation_id", "")
    ),
    "decide": lambda seat, data: chatting.decide(seat=seat, **VerdictForm.parse(data)),
    "rank": _rank,
    "guess": _guess,
    "withdraw": lambda seat, data: seating.withdraw_seat(seat=seat),
}
