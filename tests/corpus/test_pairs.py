import pytest

from mindpixel.core.errors import Conflict, NotFound
from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import correcting
from mindpixel.corpus.actions.pairing import link_questions
from mindpixel.corpus.models import Question, name_pair
from mindpixel.corpus.queries.questions import battery_pairs
from tests.support import make

pytestmark = pytest.mark.django_db


def link(first, second):
    link_questions(first_id=first.pk, second_id=second.pk)
    return make.fresh(first), make.fresh(second)


def contributed_pair():
    return link(make.question(answer=True), make.question(answer=False))


def test_linked_halves_point_at_each_other_and_linking_again_changes_nothing():
    yes, no = link(*contributed_pair())
    assert (yes.pair, no.pair) == (no, yes)
    assert name_pair(yes.pk, yes.pair_id) == name_pair(no.pk, no.pair_id) != ""


def test_a_link_that_breaks_a_rule_is_refused_with_the_rule():
    question, withdrawn = make.question(answer=True), make.question(answer=False)
    correcting.withdraw_question(person=withdrawn.author, question_id=withdrawn.pk)
    make.imported({"Is it sealed?": False}, sealed=True)
    make.imported({"Is it unanswered?": None})
    others = {
        "same question": question,
        "same answer": make.question(answer=True),
        "different languages": make.question(answer=False, language="fr"),
        "another pair": contributed_pair()[1],
        "taken down": withdrawn,
        "sealed and the other is not": Question.objects.get(text="Is it sealed?"),
        "no answer": Question.objects.get(text="Is it unanswered?"),
    }
    for reason, other in others.items():
        with pytest.raises(Conflict, match=reason):
            link(question, other)
    with pytest.raises(NotFound):
        link_questions(first_id=question.pk, second_id=0)
    assert make.fresh(question).pair is None


@pytest.mark.parametrize(("votes", "drawable"), [([NO] * 5, True), ([YES] * 5, False), ([NO], False)])
def test_a_battery_may_hold_a_pair_only_while_its_keys_are_opposite(votes, drawable):
    yes, no = contributed_pair()
    make.votes(yes, [YES] * 5)
    make.votes(no, votes)
    assert list(battery_pairs(pool="practice").values_list("pk", "pair")) == [(yes.pk, no.pk)] * drawable
    assert not battery_pairs(pool="sealed").exists()
