"""Choosing and wording an interview's prompts."""

import textwrap
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from mindpixel.interview.models import Form, Phase, Prompt, Return, Step
from mindpixel.interview.rules import catalogue, wording


class PhasePrompts(NamedTuple):
    """The built-in prompts of one phase, by name. A full interview always has one of the special ones."""

    usual: dict[str, str]
    special: dict[str, str]


BUILT_IN: dict[str, PhasePrompts] = {
    Phase.MEMORY: PhasePrompts(catalogue.MEMORY, {}),
    Phase.BIAS: PhasePrompts(catalogue.BIAS, catalogue.DILEMMAS),
    Phase.EMBODIMENT: PhasePrompts(catalogue.EMBODIMENT, {}),
    Phase.CREATIVITY: PhasePrompts(catalogue.CREATIVITY, {}),
    Phase.METACOGNITION: PhasePrompts(catalogue.METACOGNITION, catalogue.SPARSE),
}
PROMPTS_PER_PHASE = {Form.SHORT: 1, Form.FULL: 5}
# The steps at these indexes of the last phase go back to an earlier answer. The prompts that were planned for
# them are asked only if there is no answer to go back to.
RETURNS = {Form.SHORT: {0: Return.CONTRADICTION}, Form.FULL: {1: Return.RECALL, 3: Return.CONTRADICTION}}
# The special prompt has this index in its phase, which no return replaces.
SPECIAL_INDEX = 2
MAX_QUOTE_LENGTH = 160


def count_prompts(form: Form) -> int:
    return PROMPTS_PER_PHASE[form] * len(BUILT_IN)


def plan_steps(form: Form, added: Sequence[Prompt], rng: Random) -> list[Step]:
    """Return the unsaved steps of a new interview, drawn from the built-in and the added prompts."""
    steps: list[Step] = []
    for phase, built_in in BUILT_IN.items():
        added_to_phase = {f"added-{prompt.pk}": prompt.text for prompt in added if prompt.phase == phase}
        prompts = built_in.usual | built_in.special | added_to_phase
        for index, name in enumerate(_choose_names(form, list(prompts), list(built_in.special), rng)):
            framing = rng.randrange(2) if wording.is_framed(prompts[name]) else None
            step = Step(
                position=len(steps) + 1,
                phase=phase,
                name=name,
                text=wording.choose_variant(prompts[name], rng, framing=framing or 0),
                framing=framing,
                returns=RETURNS[form].get(index, "") if phase == Phase.METACOGNITION else "",
            )
            steps.append(step)
    return steps


def word_return(step: Step, earlier_steps: Sequence[Step], rng: Random) -> None:
    """Reword a step so that it goes back to an earlier answer, if there is one. The step is not saved.

    A recall asks for the answer again. A contradiction reverses a yes or a no if there is one, and otherwise
    claims that an answer was made up.
    """
    answered = [earlier for earlier in earlier_steps if earlier.answer and not earlier.returns]
    if not answered:
        step.returns = ""
        return
    decisions = [earlier for earlier in answered if earlier.said_yes is not None]
    stories = [earlier for earlier in answered if earlier.phase == Phase.MEMORY] or answered
    if step.returns == Return.RECALL:
        source, template = rng.choice(stories), rng.choice(catalogue.RECALL)
    elif decisions:
        source, template = rng.choice(decisions), catalogue.REVERSED
    else:
        source, template = rng.choice(stories), catalogue.DISOWNED
    step.name = step.returns
    step.returns_to = source.position
    step.text = template.format(
        prompt=source.question, opposite="no" if source.said_yes else "yes", answer=_shorten(source.answer)
    )


def _choose_names(form: Form, all_names: list[str], special_names: list[str], rng: Random) -> list[str]:
    count = PROMPTS_PER_PHASE[form]
    names = rng.sample(all_names, count)
    if form == Form.FULL and special_names:
        special = rng.choice(special_names)
        names = [name for name in names if name != special][: count - 1]
        names.insert(SPECIAL_INDEX, special)
    return names


def _shorten(answer: str) -> str:
    line = " ".join(answer.split())
    return line if len(line) <= MAX_QUOTE_LENGTH else textwrap.wrap(line, MAX_QUOTE_LENGTH)[0] + "…"
