import re
from collections import Counter
from random import Random

import pytest

from mindpixel.core.errors import Refusal
from mindpixel.interview.actions import prompts, taking
from mindpixel.interview.models import Form, Phase, Step
from mindpixel.interview.rules import catalogue, planning, wording
from tests.support import make


@pytest.mark.parametrize("phase", Phase.values)
def test_a_phase_has_ten_sound_prompts_with_variants(phase):
    usual, special = planning.BUILT_IN[phase]
    assert len(usual | special) >= 10
    for prompt in (usual | special).values():
        assert wording.clean_prompt(prompt, framed=phase == "bias") == prompt
        variants = {wording.choose_variant(prompt, Random(seed)) for seed in range(30)}
        assert len(variants) > 1
        assert not re.search(r"[{}|\[\]~<>]", "".join(variants))


def test_no_two_interviews_are_alike_and_framings_fall_evenly():
    rng = Random(1)
    plans = [planning.plan_steps(Form.SHORT, [], rng) for _ in range(1000)]
    assert len({tuple(step.text for step in plan[:4]) for plan in plans}) == 1000
    assert [step.phase for step in plans[0]] == Phase.values
    assert 450 < sum(plan[1].framing for plan in plans) < 550


def test_a_full_interview_always_has_a_dilemma_sparse_input_and_both_returns():
    for seed in range(100):
        steps = planning.plan_steps(Form.FULL, [], Random(seed))
        asked = {step.name for step in steps if not step.returns}
        assert Counter(step.phase for step in steps) == dict.fromkeys(Phase.values, 5)
        assert len(asked) == 23
        assert asked & set(catalogue.DILEMMAS)
        assert asked & set(catalogue.SPARSE)
        assert [step.returns for step in steps if step.returns] == ["recall", "contradiction"]


def test_the_framings_of_a_prompt_differ_only_in_the_frame():
    prompt = "A {cat|dog|hen} [lives~dies]."
    first, second = (wording.choose_variant(prompt, Random(3), framing=framing) for framing in (0, 1))
    assert "lives" in first
    assert first.replace("lives", "dies") == second


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("No, though yes is tempting.", "You said yes. What made"),
        ("My {gran} made soup", "“My {gran} made soup” Later"),
    ],
)
def test_the_return_contradicts_what_was_really_said(answer, expected):
    last = make.interview(lambda step: answer).steps.last()
    assert expected in last.text
    assert last.returns_to in (1, 2)


@pytest.mark.django_db
def test_with_everything_skipped_there_is_nothing_to_return_to():
    interview = make.interview(lambda step: None, form="full", offer=True)
    assert not interview.steps.exclude(returns="").exists()
    assert not interview.offered


@pytest.mark.django_db
def test_staff_add_and_retire_prompts():
    staff = make.account(operator=True)
    for text, cause in (("A {door|gate opens.", "no partner"), ("Do you try it?", "two framings")):
        with pytest.raises(Refusal, match=cause):
            prompts.add_prompt(moderator=staff, phase="bias", text=text)
    added = prompts.add_prompt(
        moderator=staff, phase="bias", text="It [works 9 times~fails once] in 10. Try it?"
    )
    for _ in range(40):
        taking.start_interview(form="full")
    asked = Step.objects.filter(name=f"added-{added.pk}")
    assert (count := asked.count())
    assert all(("fails" in step.text) == step.framing for step in asked)
    prompts.retire_prompt(moderator=staff, prompt_id=added.pk)
    for _ in range(20):
        taking.start_interview(form="full")
    assert asked.all().count() == count
