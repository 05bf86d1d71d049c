"""Taking an interview. The callers have found it through `queries`, which checks whose it is."""

import re
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from mindpixel.core.answers import read_answer, without_thinking
from mindpixel.core.errors import Conflict, NotFound, Refusal
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.core.text import MAX_ANSWER_LENGTH, clean_line, clean_lines, refuse_oversized
from mindpixel.interview.models import Form, Interview, Prompt, Step
from mindpixel.interview.queries import interviews
from mindpixel.interview.rules import planning
from mindpixel.mist.models import Machine
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person

# Someone who comes back after this long had gone away, and was not thinking.
BREAK = timedelta(minutes=15)

_OPENING = re.compile(r"[^.,;!?\n—–]*")


@transaction.atomic
def start_interview(
    *,
    form: str = Form.SHORT,
    by_hand: bool = False,
    person: Person | None = None,
    machine: Machine | None = None,
    run: dict[str, Any] | None = None,
    offer: bool = False,
) -> Interview:
    person = machine.owner if machine else person
    name = (run or {}).get("model")
    interview = Interview.objects.create(
        form=form,
        by_hand=by_hand,
        person=get_or_create_guest(person) if person else None,
        machine=machine,
        model=clean_line(name)[:100] if isinstance(name, str) and not machine else "",
        run=run,
        offered=offer,
    )
    steps = planning.plan(
        Form(form), list(Prompt.objects.filter(retired=False).order_by("pk")), SECURE_RANDOM
    )
    steps[0].asked_at = timezone.now()
    for step in steps:
        step.interview = interview
    Step.objects.bulk_create(steps)
    return interview


def resume_interview(interview: Interview) -> Step | None:
    """The prompt to answer. After a break its clock starts again."""
    step, now = interviews.current_step(interview), timezone.now()
    if step:
        Step.objects.filter(pk=step.pk, answered_at=None, asked_at__lt=now - BREAK).update(asked_at=now)
    return step


@transaction.atomic
def answer_prompt(*, interview: Interview, position: int, text: str | None) -> None:
    """None or nothing skips. The same answer may be sent again, and another may not."""
    text = text or "" if interview.by_hand else without_thinking(text or "")
    refuse_oversized(text, limit=MAX_ANSWER_LENGTH, what="An answer")
    text = clean_lines(text)
    if len(text) > MAX_ANSWER_LENGTH:
        raise Refusal(
            f"An answer has at most {MAX_ANSWER_LENGTH:,} characters, and this one has {len(text):,}."
        )
    if not Interview.objects.select_for_update(no_key=True).filter(pk=interview.pk).first():
        raise NotFound("This interview has been deleted.")
    steps, now = list(interview.steps.all()), timezone.now()
    done = sum(step.answered_at is not None for step in steps)
    if 1 <= position <= done:
        if steps[position - 1].answer == text:
            return
        raise Conflict(
            f"Prompt {position} has been answered already. Go on from the next.", code="already_answered"
        )
    if position != done + 1 or done == len(steps):
        raise Refusal(
            f"Answer prompt {done + 1} next." if done < len(steps) else "This interview is finished."
        )
    step = steps[done]
    step.answer, step.answered_at = text, now
    step.said_yes = None if step.framing is None else _yes_or_no(text)
    step.save()
    if position == len(steps):
        interview.finished_at = now
        interview.offered = interview.offered and any(step.answer for step in steps)
        interview.save(update_fields=["finished_at", "offered"])
        return
    following = steps[position]
    following.asked_at = now
    if following.returns:
        planning.word_return(following, steps[:position], SECURE_RANDOM)
    following.save()


def set_offered(*, interview: Interview, offered: bool) -> None:
    if offered and not (interview.finished_at and interview.steps.exclude(answer="").exists()):
        raise Conflict("Only a finished interview with at least one answer can be judged.")
    Interview.objects.filter(pk=interview.pk).update(offered=offered)


def delete_interview(*, interview: Interview) -> None:
    interview.delete()


def _yes_or_no(text: str) -> bool | None:
    """The opening decides, since the reasons that follow may well hold the other word."""
    opening = _OPENING.match(text)
    said = read_answer(opening[0]) if opening and len(opening[0]) > 1 else None
    return read_answer(text) if said is None else said
