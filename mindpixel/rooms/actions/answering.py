"""A student's answers in a test or a study. None of them is a vote."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line, refuse_oversized
from mindpixel.rooms.models import Role, Seat

MAX_COMMENT_LENGTH = 500
RATINGS = {1: "Strongly agree", 2: "Agree", 3: "Neither", 4: "Disagree", 5: "Strongly disagree"}
BACKGROUND = {
    "age": ("Your age", ("Under 18", "18 to 24", "25 to 34", "35 to 49", "50 to 64", "65 or over")),
    "gender": ("Your gender", ("Woman", "Man", "Another")),
    "education": ("Your education", ("Primary", "Secondary", "Still studying", "Higher")),
    "computers": ("When your browser misbehaves, you usually", ("Mend it yourself", "Ask someone")),
}


@transaction.atomic
def answer(*, seat: Seat, position: int, given: bool | int | None, comment: str = "") -> None:
    """An answer to any but the current item is dropped, so that a repeated tap answers nothing else."""
    refuse_oversized(comment, limit=MAX_COMMENT_LENGTH, what="A comment")
    comment, seat = clean_line(comment), _locked(seat)
    if given is not None and isinstance(given, bool) != (seat.role == Role.ANSWERER):
        raise Refusal("That is not an answer to this question. Reload the page.")
    if len(comment) > MAX_COMMENT_LENGTH:
        raise Refusal(f"A comment has at most {MAX_COMMENT_LENGTH} characters.")
    if _may_answer(seat) and position == len(seat.answers) + 1 <= len(seat.order):
        seat.answers.append([given, comment])
        seat.seen_at = timezone.now()
        seat.save(update_fields=["answers", "seen_at"])


@transaction.atomic
def take_back(*, seat: Seat, position: int) -> None:
    seat = _locked(seat)
    if _may_answer(seat) and position == len(seat.answers) + 1:
        seat.answers = seat.answers[:-1]
        seat.save(update_fields=["answers"])


@transaction.atomic
def give_background(*, seat: Seat, answers: Mapping[str, str]) -> None:
    seat = _locked(seat)
    if _may_answer(seat) and seat.room.asks_background:
        seat.survey = {
            name: answers[name] for name, (_, options) in BACKGROUND.items() if answers.get(name) in options
        }
        seat.save(update_fields=["survey"])


def _locked(seat: Seat) -> Seat:
    return Seat.objects.select_for_update(of=["self"], no_key=True).select_related("room").get(pk=seat.pk)


def _may_answer(seat: Seat) -> bool:
    return not (seat.removed or seat.room.revealed)
