import random

import pytest

from mindpixel.core.errors import Conflict, NotFound
from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.actions import dealing, flagging, settling, voting
from mindpixel.corpus.models import PendingRecount, Question, Vote
from mindpixel.people.models import Person
from mindpixel.people.queries import guests
from mindpixel.upkeep.recompute import recompute
from tests.support import make

pytestmark = pytest.mark.django_db


def test_five_agreeing_votes_settle_and_each_gets_its_reply():
    question = make.question(answer=False)
    replies = [make.vote(question, YES) for _ in range(6)]
    assert [reply.first for reply in replies] == [True] + [False] * 5
    assert [reply.settled_it for reply in replies] == [False] * 4 + [True, False]
    assert replies[2].tally == (3, 0, 0)
    question = make.fresh(question)
    assert (question.status, question.answer, question.tally) == ("settled", True, (6, 0, 0))
    assert not PendingRecount.objects.exists()


def test_an_even_split_is_contested_and_leaves_the_queue():
    question = make.votes(make.question(), [YES, NO] * 10)
    assert (question.status, question.answer) == ("contested", None)
    assert dealing.deal_question(person=make.guest()) is None


def test_votes_overturn_a_provisional_answer():
    make.imported({"Is ice hot?": True})
    question = make.votes(Question.objects.get(), [NO] * 4)
    assert question.provisional
    assert question.answer is True
    question = make.votes(question, [NO])
    assert not question.provisional
    assert question.answer is False


def test_undo_reopens_and_allows_no_second_vote():
    question, person = make.votes(make.question(), [YES] * 4), make.guest()
    vote = make.vote(question, person=person).vote
    assert make.fresh(question).status == "settled"
    voting.undo_vote(person=person, vote_id=vote.pk)
    assert make.vote(question, NO, person=person).vote.withdrawn
    assert (make.fresh(question).status, question.tally) == ("open", (4, 0, 0))
    assert dealing.deal_question(person=person) is None


def test_nobody_undoes_another_persons_vote():
    vote = make.vote(make.question()).vote
    for other in (make.guest(), guests.get_guest("unsaved")):
        with pytest.raises(NotFound):
            voting.undo_vote(person=other, vote_id=vote.pk)


def test_a_vote_needs_the_voters_own_ticket():
    question, other, person = make.question(), make.question(), make.guest()
    own = make.ticket(person, question)
    for ticket in (
        make.ticket(make.guest(), question),
        own.replace(f"{question.pk}-", f"{other.pk}-", 1),
        "é",
    ):
        with pytest.raises(Conflict):
            voting.cast_vote(person=person, ticket=ticket, answer=YES)
    assert not Vote.objects.exists()


def test_nobody_is_dealt_what_they_wrote_answered_skipped_or_saw():
    person = make.guest()
    make.pool(1, 1)
    make.result(person=person, by_hand=True, size=2)
    make.question(author=person)
    make.vote(make.question(), UNSURE, person=person)
    flagging.flag_question(person=person, ticket=make.ticket(person, make.question()), reason="spam")
    assert dealing.deal_question(person=person) is None
    new = make.question()
    assert dealing.deal_question(person=person).question == new


def test_a_deal_is_void_once_its_answer_was_seen():
    person = make.guest()
    make.pool(1, 1)
    deal = dealing.deal_question(person=person)
    make.result(person=person, by_hand=True, size=2)
    with pytest.raises(Conflict):
        voting.cast_vote(person=person, ticket=deal.ticket, answer=YES)


def test_crowd_questions_come_first_and_are_finished_in_turn_even_with_no_worker():
    make.pool(3, 3)
    first, second = make.question(), make.question()
    dealt = []
    for _ in range(11):
        deal = dealing.deal_question(person=(person := make.guest()))
        voting.cast_vote(person=person, ticket=deal.ticket, answer=YES)
        dealt.append(deal.question)
    assert dealt[:10] == [first] * 5 + [second] * 5
    assert dealt[10].provisional


def test_a_class_is_spread_over_the_first_questions():
    questions = [make.question() for _ in range(4)]
    assert [dealing.deal_question(person=make.guest()).question for _ in range(15)] == [
        q for q in questions[:3] for _ in range(5)
    ]


def test_a_reload_deals_the_same_question_and_a_deal_keeps_to_its_language():
    make.pool()
    person = make.guest()
    deal = dealing.deal_question(person=person)
    chinese = make.question("水是湿的吗？", language="zh")
    make.question()
    assert dealing.deal_question(person=person) == deal
    assert dealing.deal_question(person=person, language="zh").question == chinese


def test_recompute_rebuilds_what_the_worker_derived():
    dice = random.Random(1)
    make.pool(2, 2)
    questions = [*Question.objects.all(), *(make.question() for _ in range(4))]
    for person in [make.guest() for _ in range(22)]:
        for question in dice.sample(questions, 7):
            make.vote(question, dice.choices([YES, NO, UNSURE], [8, question.pk % 5, 1])[0], person=person)
    settling.recount_pending()
    columns = ("pk", "status", "answer", "yes", "no", "unsure", "first_yes", "first_no", "queue", "needed")
    derived = sorted(Question.objects.values_list(*columns))
    assert len({row[1] for row in derived}) > 1
    Question.objects.update(status="open", answer=None, yes=99, first_no=3, needed=9)
    Vote.objects.update(counted=False)
    recompute()
    assert sorted(Question.objects.values_list(*columns)) == derived
    assert not Vote.objects.filter(counted=False).exists()


@pytest.mark.django_db(transaction=True)
def test_ten_identical_first_votes_at_once_make_one_guest_and_one_row():
    make.question()
    ticket = dealing.deal_question(person=guests.get_guest("token")).ticket
    replies = make.at_once(
        10, lambda _: voting.cast_vote(person=guests.get_guest("token"), ticket=ticket, answer=YES)
    )
    assert {reply.vote.pk for reply in replies} == {Vote.objects.get().pk}
    assert Person.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_share_the_owed_work():
    questions = [make.question() for _ in range(50)]
    for person in [make.guest() for _ in range(9)]:
        for question in questions:
            make.vote(question, person=person)
    assert sum(make.at_once(3, lambda _: settling.recount_pending())) == 500
    assert set(Question.objects.values_list("status", "yes")) == {("settled", 9)}
