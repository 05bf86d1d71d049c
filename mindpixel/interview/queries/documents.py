"""An interview as JSON, for the API, the command line and a person's own download."""

from typing import Any, TypedDict

from mindpixel.interview.models import Interview, Step
from mindpixel.interview.queries import profiles


class PromptDocument(TypedDict):
    position: int
    phase: str
    text: str


class AnswerDocument(PromptDocument):
    answer: str | None
    seconds: float | None


class InterviewDocument(TypedDict):
    id: str
    url: str
    created_at: str
    form: str
    size: int
    offered: bool
    run: dict[str, Any] | None
    prompt: PromptDocument | None
    answers: list[AnswerDocument]
    profile: list[profiles.PhaseProfile] | None


def interview_document(interview: Interview, *, site: str) -> InterviewDocument:
    """It names no framing and marks no contradiction, which would tell the taker what is being tested."""
    steps = list(interview.steps.all())
    done = [step for step in steps if step.answered_at]
    finished = len(done) == len(steps)
    return {
        "id": interview.key,
        "url": site + interview.get_absolute_url(),
        "created_at": interview.created_at.isoformat(),
        "form": interview.form,
        "size": len(steps),
        "offered": interview.offered,
        "run": interview.run,
        "prompt": None if finished else _prompt(steps[len(done)]),
        "answers": [
            {**_prompt(step), "answer": step.answer or None, "seconds": step.seconds} for step in done
        ],
        "profile": profiles.profile(steps) if finished else None,
    }


def _prompt(step: Step) -> PromptDocument:
    return {"position": step.position, "phase": step.phase, "text": step.text}
