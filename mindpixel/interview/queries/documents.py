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
    """Return the interview's answers so far, with its next prompt or, once it is finished, its profile.

    The document names no framing and marks no contradiction, because that would show what is being tested.
    """
    steps = list(interview.steps.all())
    answered = [step for step in steps if step.answered_at]
    finished = len(answered) == len(steps)
    return {
        "id": interview.key,
        "url": site + interview.get_absolute_url(),
        "created_at": interview.created_at.isoformat(),
        "form": interview.form,
        "size": len(steps),
        "offered": interview.offered,
        "run": interview.run,
        "prompt": None if finished else _build_prompt_document(steps[len(answered)]),
        "answers": [
            {**_build_prompt_document(step), "answer": step.answer or None, "seconds": step.seconds}
            for step in answered
        ],
        "profile": profiles.build_profile(steps) if finished else None,
    }


def _build_prompt_document(step: Step) -> PromptDocument:
    return {"position": step.position, "phase": step.phase, "text": step.text}
