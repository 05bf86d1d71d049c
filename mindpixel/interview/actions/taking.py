"""Starting and answering an interview, offering it to the judges, and deleting it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from mindpixel.core.errors import Conflict, NotFound, Refusal
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.core.text import clean_line
from mindpixel.interview.models import MAX_MODEL_NAME_LENGTH, Form, Interview, Step
from mindpixel.interview.queries import interviews, prompts
from mindpixel.interview.rules import permissions, planning
from mindpixel.interview.rules.answers import clean_answer, read_yes_or_no
from mindpixel.mist.models import Machine
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person

# Someone who comes back after this long took a break, so the time does not count as thinking.
BREAK = timedelta(minutes=15)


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
    """Create an interview with all its prompts, and start the clock of the first one.

    A registered machine's interview belongs to its owner. Any other machine may give its name in `run`.
    """
    person = machine.owner if machine else person
    model_name = (run or {}).get("model")
    interview = Interview.objects.create(
        form=form,
        by_hand=by_hand,
        person=get_or_create_guest(person) if person else None,
        machine=machine,
        model=clean_line(model_name)[:MAX_MODEL_NAME_LENGTH]
        if isinstance(model_name, str) and not machine
        else "",
        run=run,
        offered=offer,
    )
    steps = planning.plan_steps(Form(form), list(prompts.list_added_prompts()), SECURE_RANDOM)
    steps[0].asked_at = timezone.now()
    for step in steps:
        step.interview = interview
    Step.objects.bulk_create(steps)
    return interview


def resume_interview(*, interview: Interview, person: Person | None = None, key: str = "") -> Step | None:
    """Return the step to answer next, or None if there is none. After a break its clock starts again."""
    permissions.require_taker(interview, person=person, key=key)
    step = interviews.get_current_step(interview)
    now = timezone.now()
    if step:
        Step.objects.filter(pk=step.pk, answered_at=None, asked_at__lt=now - BREAK).update(asked_at=now)
    return step


@transaction.atomic
def answer_prompt(
    *, interview: Interview, position: int, text: str | None, person: Person | None = None, key: str = ""
) -> None:
    """Store the answer to the current prompt and ask the next one, while holding the interview's lock.

    None or an empty text skips the prompt. Sending the same answer again does nothing, and sending a
    different one is refused. This needs the person who is taking the interview, or the machine's key.
    """
    permissions.require_taker(interview, person=person, key=key)
    answer = clean_answer(text or "", by_hand=interview.by_hand)
    if not Interview.objects.select_for_update(no_key=True).filter(pk=interview.pk).first():
        raise NotFound("This interview has been deleted.")
    steps = list(interview.steps.all())
    now = timezone.now()
    answered = sum(step.answered_at is not None for step in steps)
    if 1 <= position <= answered:
        if steps[position - 1].answer == answer:
            return
        raise Conflict(
            f"Prompt {position} has been answered already. Go on from the next.", code="already_answered"
        )
    if answered == len(steps):
        raise Refusal("This interview is finished.")
    if position != answered + 1:
        raise Refusal(f"Answer prompt {answered + 1} next.")
    step = steps[position - 1]
    step.answer = answer
    step.answered_at = now
    step.said_yes = None if step.framing is None else read_yes_or_no(answer)
    step.save()
    if position == len(steps):
        interview.finished_at = now
        interview.offered = interview.offered and any(step.answer for step in steps)
        interview.save(update_fields=["finished_at", "offered"])
        return
    next_step = steps[position]
    next_step.asked_at = now
    if next_step.returns:
        planning.word_return(next_step, steps[:position], SECURE_RANDOM)
    next_step.save()


def set_offered(*, interview: Interview, person: Person, offered: bool) -> None:
    """Offer the interview to the judges, or withdraw it. Only its owner may do this."""
    permissions.require_owner(person, interview)
    if offered and not (interview.finished_at and interview.steps.exclude(answer="").exists()):
        raise Conflict("Only a finished interview with at least one answer can be judged.")
    Interview.objects.filter(pk=interview.pk).update(offered=offered)


def delete_interview(*, interview: Interview, person: Person | None = None, key: str = "") -> None:
    """Delete the interview with its answers and judgments. This needs its owner, or a machine's key."""
    if not permissions.is_machines_key(key, interview):
        permissions.require_owner(person, interview)
    interview.delete()
