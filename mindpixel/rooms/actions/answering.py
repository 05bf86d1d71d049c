"""A student's answers in a test or a study. None of them counts as a vote."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone

from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line, refuse_oversized
from mindpixel.rooms.models import Role, Seat
from mindpixel.rooms.rules.questionnaires import BACKGROUND_QUESTIONS, MAX_COMMENT_LENGTH


@transaction.atomic
def answer_item(*, seat: Seat, position: int, answer: bool | int | None, comment: str = "") -> None:
    """Store a yes or a no from an answerer, a rating from a rater, or None to skip the item.

    After Back it replaces the earlier answer. An answer to any position but the current one is ignored, so a
    repeated tap does not answer the next item.
    """
    comment = _clean_comment(comment)
    seat = _lock_seat(seat)
    if answer is not None and isinstance(answer, bool) != (seat.role == Role.ANSWERER):
        raise Refusal("That is not an answer to this question. Reload the page.")
    if not (_may_answer(seat) and position == seat.position <= len(seat.order)):
        return
    if seat.steps_back:
        seat.answers[position - 1] = [answer, comment]
        seat.steps_back -= 1
    else:
        seat.answers.append([answer, comment])
        seat.unsent_comment = ""
    seat.seen_at = timezone.now()
    seat.save(update_fields=["answers", "steps_back", "unsent_comment", "seen_at"])


@transaction.atomic
def go_back(*, seat: Seat, position: int, comment: str = "") -> None:
    """Return to the previous item, and keep any comment that is typed at this one. No answer is removed.

    `position` is the one on the screen, so a repeated tap goes no further.
    """
    comment = _clean_comment(comment)
    seat = _lock_seat(seat)
    if not (_may_answer(seat) and position == seat.position > 1):
        return
    if not seat.steps_back:
        seat.unsent_comment = comment
    elif comment:
        seat.answers[position - 1][1] = comment
    seat.steps_back += 1
    seat.save(update_fields=["answers", "steps_back", "unsent_comment"])


@transaction.atomic
def answer_background(*, seat: Seat, answers: Mapping[str, str]) -> None:
    """Store the answers to a study's background questions, leaving out any that is not an option."""
    seat = _lock_seat(seat)
    if _may_answer(seat) and seat.room.asks_background:
        seat.survey = {
            name: answers[name]
            for name, question in BACKGROUND_QUESTIONS.items()
            if answers.get(name) in question.options
        }
        seat.save(update_fields=["survey"])


def _clean_comment(comment: str) -> str:
    refuse_oversized(comment, limit=MAX_COMMENT_LENGTH, what="A comment")
    comment = clean_line(comment)
    if len(comment) > MAX_COMMENT_LENGTH:
        raise Refusal(f"A comment has at most {MAX_COMMENT_LENGTH} characters.")
    return comment


def _lock_seat(seat: Seat) -> Seat:
    return Seat.objects.select_for_update(of=["self"], no_key=True).select_related("room").get(pk=seat.pk)


def _may_answer(seat: Seat) -> bool:
    return not seat.removed and not seat.room.revealed
