"""The profile of an interview: what can be counted in its answers, phase by phase."""

from collections.abc import Sequence
from statistics import fmean, median
from typing import TypedDict

from django.conf import settings

from mindpixel.core.errors import Refusal
from mindpixel.interview.models import Phase, Step
from mindpixel.judge import lsa, markers

OVERALL = "overall"


class Markers(TypedDict):
    emotion: list[str]
    senses: list[str]
    creativity: list[str]
    bias: list[str]
    specificity: list[str]


class PhaseProfile(TypedDict):
    phase: str
    answered: int
    words: int
    markers: Markers
    sentence_variation: float | None
    concreteness: float | None
    median_seconds: float | None
    lsa: float | None


def load_lsa_space() -> tuple[lsa.LsaJudge | None, str]:
    """Return the LSA space and an empty string, or None and advice on how to build a space."""
    try:
        return lsa.load_lsa_judge(settings.HOME), ""
    except Refusal as refusal:
        return None, refusal.detail


def build_profile(steps: Sequence[Step]) -> list[PhaseProfile]:
    """Return a row for each phase and a last row for the whole interview. Skipped prompts are left out."""
    answered = [step for step in steps if step.answer]
    steps_by_phase = {phase: [step for step in answered if step.phase == phase] for phase in Phase.values}
    steps_by_phase[OVERALL] = answered
    space, _ = load_lsa_space()
    return [_build_row(phase, phase_steps, space) for phase, phase_steps in steps_by_phase.items()]


def _build_row(phase: str, steps: list[Step], space: lsa.LsaJudge | None) -> PhaseProfile:
    counted = markers.profile_text("\n".join(step.answer for step in steps))
    measured = (space.cosine(step.text, step.answer) for step in steps) if space else ()
    cosines = [cosine for cosine in measured if cosine is not None]
    return {
        "phase": phase,
        "answered": len(steps),
        "words": counted.words,
        "markers": {
            "emotion": list(counted.emotion),
            "senses": list(counted.senses),
            "creativity": list(counted.creativity),
            "bias": list(counted.bias),
            "specificity": list(counted.specificity),
        },
        "sentence_variation": counted.sentence_variation,
        "concreteness": counted.concreteness,
        "median_seconds": median(step.seconds or 0 for step in steps) if steps else None,
        "lsa": fmean(cosines) if cosines else None,
    }
