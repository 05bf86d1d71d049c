"""What the site reports when its voters are noise, or when a few of them have settled wrong answers."""

import pytest

from benchmarks import simulation
from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.actions import moderating, refitting
from mindpixel.corpus.models import Question, Vote
from mindpixel.corpus.queries import statistics, voters
from mindpixel.upkeep.recompute import recompute
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def world(settings, public_site):
    settings.SECRET_KEY = "seeded"
    return simulation.World(seed=0)


def always_right(truth, dice):
    return truth


def test_guests_who_flip_a_coin_four_times_give_no_agreement(world):
    for _ in range(100):
        list(world.visit(simulation.ATTACKS["random"], 4))
    assert statistics.compute_statistics()["agreement"]["fleiss_kappa"]["value"] is None
    assert not Question.objects.filter(status="settled").exists()


def test_coins_that_qualify_by_luck_neither_agree_nor_confirm_the_starter_answers(settings):
    settings.SECRET_KEY, settings.SITE_URL = "seeded", "http://testserver"
    noise = simulation.only_noise(guests=70, votes=14, seed=0, pass_checks=True)
    assert noise.counted > 400
    low, high = noise.kappa_interval
    assert low < 0 < high
    assert 0.44 < noise.matching / noise.counted < 0.56


def test_honest_voters_settle_starter_questions(world):
    for _ in range(10):
        list(world.visit(always_right, 10))
    settled = dict(Question.objects.filter(status="settled").values_list("pk", "answer"))
    assert len(settled) >= 5
    assert all(answer == world.truth[pk] for pk, answer in settled.items())


@pytest.mark.parametrize("anchors_from", ["moderator", "private site"])
def test_honest_newcomers_overturn_what_five_voters_settled_wrongly(world, settings, anchors_from):
    moderator = make.account(operator=True)
    for n in range(12):
        anchor = make.question(language="pl")
        world.truth[anchor.pk] = answer = bool(n % 2)
        if anchors_from == "moderator":
            moderating.mark_anchor(moderator=moderator, question_id=anchor.pk, answer=answer)
        else:
            settings.SITE_URL = ""
            make.votes(anchor, [int(answer)] * 5)
            settings.SITE_URL = "http://testserver"
    targets = [make.question(language="pl") for _ in range(6)]
    world.truth |= {target.pk: True for target in targets}
    for liar in [make.careful() for _ in range(5)]:
        for target in targets:
            make.vote(target, NO, person=liar)
    assert {(make.fresh(target).answer, target.anchor_answer) for target in targets} == {(False, None)}

    for newcomers, outcome in ((1, None), (19, True)):
        for _ in range(newcomers):
            list(world.visit(always_right, 18, language="pl"))
        assert {make.fresh(target).answer for target in targets} == {outcome}
    anchors = Question.objects.filter(language="pl", anchor_answer__isnull=False)
    recompute()
    assert anchors.count() == 12


def test_a_settled_question_is_dealt_again_while_others_wait(world):
    question = make.question()
    world.truth[question.pk] = True
    for _ in range(5):
        make.vote(question, NO, person=make.careful())
    assert make.fresh(question).status == "settled"
    list(world.visit(always_right, 60))
    assert (make.fresh(question).status, question.yes) == ("open", 1)


@pytest.mark.parametrize(("answers", "anchor"), [([UNSURE] * 20, True), ([YES, NO] * 10, None)])
def test_a_split_ends_an_anchor_and_unsure_votes_do_not(starter, answers, anchor):
    question = make.votes(Question.objects.filter(answer=True).first(), answers)
    assert (question.status, question.anchor_answer) == ("contested", anchor)


def test_an_even_split_is_dealt_no_further(world):
    question = make.question()
    for n in range(20):
        make.vote(question, n % 2, person=make.careful())
    assert (make.fresh(question).status, question.queue) == ("contested", None)


def test_agreement_uses_no_more_votes_than_the_quorum(settings):
    settings.QUORUM = 3
    question = make.votes(make.question(), [YES, NO, YES, YES, YES])
    assert (question.first_yes, question.first_no) == (2, 1)


def test_the_probability_does_not_lean_towards_the_model_written_answer(starter):
    """Each question has one vote for the model's answer and one against, from voters who cast two each."""
    questions = list(Question.objects.order_by("pk")[:40])
    for pair in zip(questions[::2], questions[1::2], strict=True):
        for person, agrees in ((make.guest(), True), (make.guest(), False)):
            for question in pair:
                make.vote(question, int(question.answer == agrees), person=person)
    make.fresh(questions[0])
    refitting.refit_consensus()
    assert {make.fresh(question).probability for question in questions} == {0.5}


def test_a_voter_is_compared_with_the_others_alone(settings):
    settings.QUORUM = 1
    person = make.guest()
    make.vote(alone := make.question(), YES, person=person)
    make.vote(shared := make.question(), YES, person=person)
    make.votes(shared, [YES])
    assert make.fresh(alone).status == "settled"
    assert Vote.objects.count() == 3
    record = voters.summarize_votes(person)
    assert (record.compared, record.agreed) == (1, 1)
