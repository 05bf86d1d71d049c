import random
from collections import Counter

import pytest
from scipy.stats import binomtest, chisquare

from mindpixel.core.settling import NO, YES
from mindpixel.corpus.models import Question
from mindpixel.mist.queries import pools
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def draws(monkeypatch):
    """From a lopsided pool whose ids are sorted by answer."""
    monkeypatch.setattr("mindpixel.mist.queries.pools.SECURE_RANDOM", random.Random(0))
    make.pool(yes=45, no=15)
    return [make.draw(size=10).mindpixels for _ in range(600)]


def test_draws_are_balanced_uniform_and_in_an_order_that_tells_nothing(draws):
    assert {(len(set(items)), sum(item.answer for item in items)) for items in draws} == {(10, 5)}
    for side, size in ((True, 45), (False, 15)):
        times = Counter(item.question_id for items in draws for item in items if item.answer is side)
        assert len(times) == size
        assert chisquare(list(times.values())).pvalue > 0.001
    for position in range(10):
        assert binomtest(sum(items[position].answer for items in draws), len(draws)).pvalue > 0.001
    # After any item, four of the other nine have the same answer.
    repeats = sum(items[0].answer == items[1].answer for items in draws)
    assert binomtest(repeats, len(draws), 4 / 9).pvalue > 0.001


def test_a_question_enters_when_it_settles_and_leaves_when_contested():
    make.imported({"Is ice hot?": False, "Is fire cold?": False})
    question = make.votes(make.question(), [YES] * 4)
    assert pools.count_by_answer(pool="practice", language="en") == (0, 2)
    make.votes(question, [YES])
    make.votes(Question.objects.get(text="Is fire cold?"), [YES, NO] * 10)
    for _ in range(10):
        assert {(item.text, item.basis) for item in make.draw(size=2).mindpixels} == {
            (question.text, "voted"),
            ("Is ice hot?", "imported"),
        }


def test_stale_ids_never_unbalance_a_battery(monkeypatch):
    make.pool(yes=3, no=2)
    make.draw(size=4)
    monkeypatch.setattr(pools, "SMALL_POOL", 0)
    monkeypatch.setattr(pools, "_cache", dict(pools._cache))
    make.votes(Question.objects.filter(answer=True).first(), [NO] * 5)
    assert {sum(item.answer for item in make.draw(size=4).mindpixels) for _ in range(20)} == {2}


def test_later_votes_never_change_a_result():
    make.pool(1, 1)
    result = make.result(size=2)
    make.votes(Question.objects.get(answer=True), [NO] * 5)
    again = make.result(same_as=result.pk)
    assert sorted(again.battery.mindpixels) == sorted(result.battery.mindpixels)
    assert type(result).objects.get(pk=result.pk).graded == result.graded
