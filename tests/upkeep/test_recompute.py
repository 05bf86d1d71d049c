"""Recompute finds damage on arrays, so each kind of damage is tried alone."""

import pytest

from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.actions import settling
from mindpixel.corpus.models import Question, Vote, Voter
from mindpixel.corpus.queries import audit
from mindpixel.upkeep.recompute import recompute
from tests.support import make

pytestmark = pytest.mark.usefixtures("starter", "public_site")


def state():
    touched = Question.objects.filter(pk__in=Vote.objects.values("question"))
    return [list(rows.order_by("pk").values()) for rows in (touched, Vote.objects.all(), Voter.objects.all())]


def test_every_derived_field_is_rebuilt_and_a_sound_site_has_no_suspects():
    question, crowded, people = make.question(), make.question(), [make.careful() for _ in range(9)]
    for person, answer in zip([make.guest(), *people], [NO, YES, UNSURE, NO, *[YES] * 6], strict=True):
        make.vote(question, answer, person=person)
    settling.recount_pending()
    assert audit.find_suspects()[:2] == ([], [])
    for person in people[:3]:
        make.vote(crowded, person=person, address="192.0.2.1")
    settling.recount_pending()
    recompute()
    sound = state()
    one, voter = Question.objects.filter(pk=question.pk), Voter.objects.filter(pk=people[0].pk)
    damages = [
        *((one, {name: 99}) for name in (*audit.TALLIES, "needed", "queue")),
        *((one, {name: None}) for name in ("answer", "probability")),
        *((voter, {name: 99}) for name in ("votes", "right_yes", "right_no", "wrong", "sensitivity")),
        (one, {"status": "open"}),
        *((one, {name: True}) for name in ("anchor_answer", "trusted_answer")),
        (Vote.objects.exclude(expected=None), {"counted": True}),
        (voter, {"careful": False}),
        (question.votes.all(), {"counted": True}),
        (crowded.votes.all(), {"counted": True}),
    ]
    for rows, damage in damages:
        rows.update(**damage)
        assert state() != sound
        recompute()
        assert state() == sound, damage


def test_a_new_quorum_applies_after_a_recompute(settings):
    question = make.question()
    for _ in range(3):
        make.vote(question, person=make.careful())
    assert make.fresh(question).status == "open"
    settings.QUORUM = 3
    recompute()
    assert make.fresh(question).status == "settled"
    assert set(Question.objects.filter(yes=0, no=0).values_list("needed", flat=True)) == {3}
