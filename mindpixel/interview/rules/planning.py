"""Choosing and wording an interview's prompts."""

import textwrap
from collections.abc import Sequence
from random import Random

from mindpixel.interview.models import Form, Phase, Prompt, Return, Step
from mindpixel.interview.rules import catalogue, wording

PER_PHASE = {Form.SHORT: 1, Form.FULL: 5}
# For each phase, its prompts, and those of which a full interview always has one.
BUILT_IN: dict[str, tuple[dict[str, str], dict[str, str]]] = {
    Phase.MEMORY: (catalogue.MEMORY, {}),
    Phase.BIAS: (catalogue.BIAS, catalogue.DILEMMAS),
    Phase.EMBODIMENT: (catalogue.EMBODIMENT, {}),
    Phase.CREATIVITY: (catalogue.CREATIVITY, {}),
    Phase.METACOGNITION: (catalogue.METACOGNITION, catalogue.SPARSE),
}
# Places in the last phase. Their own prompts are asked only if there is nothing to return to.
RETURNS = {Form.SHORT: {0: Return.CONTRADICTION}, Form.FULL: {1: Return.RECALL, 3: Return.CONTRADICTION}}
MAX_QUOTED = 160


def plan(form: Form, added: Sequence[Prompt], dice: Random) -> list[Step]:
    steps: list[Step] = []
    for phase, (usual, special) in BUILT_IN.items():
        prompts = (
            usual | special | {f"added-{prompt.pk}": prompt.text for prompt in added if prompt.phase == phase}
        )
        names = dice.sample(list(prompts), PER_PHASE[form])
        if form == Form.FULL and special:
            sure = dice.choice(list(special))
            names = [name for name in names if name != sure][: len(names) - 1]
            names.insert(2, sure)
        for place, name in enumerate(names):
            framing = dice.randrange(2) if wording.is_framed(prompts[name]) else None
            text = wording.vary(prompts[name], dice, framing=framing or 0)
            returns = RETURNS[form].get(place, "") if phase == Phase.METACOGNITION else ""
            steps.append(
                Step(
                    position=len(steps) + 1,
                    phase=phase,
                    name=name,
                    text=text,
                    framing=framing,
                    returns=returns,
                )
            )
    return steps


def word_return(step: Step, earlier: Sequence[Step], dice: Random) -> None:
    """A contradiction reverses a yes or a no where there is one, and otherwise disowns an answer."""
    answered = [one for one in earlier if one.answer and not one.returns]
    choices = [one for one in answered if one.said_yes is not None]
    stories = [one for one in answered if one.phase == Phase.MEMORY] or answered
    if not answered:
        step.returns = ""
        return
    if step.returns == Return.RECALL:
        source, text = dice.choice(stories), dice.choice(catalogue.RECALL)
    elif choices:
        source, text = dice.choice(choices), catalogue.REVERSED
    else:
        source, text = dice.choice(stories), catalogue.DISOWNED
    flat = " ".join(source.answer.split())
    step.name, step.returns_to = step.returns, source.position
    step.text = text.format(
        prompt=source.question,
        opposite="no" if source.said_yes else "yes",
        answer=flat if len(flat) <= MAX_QUOTED else textwrap.wrap(flat, MAX_QUOTED)[0] + "…",
    )
