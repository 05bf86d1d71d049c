"""No order, count or id that a visitor can observe depends on a sealed answer."""

import json

import pytest
from django.test import Client

from mindpixel.core.errors import Conflict
from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.actions import refitting
from mindpixel.corpus.models import Question
from mindpixel.mist.queries import leaderboard
from tests.support import make
from tests.support.pages import cast, field, shown_question

pytestmark = pytest.mark.django_db


def vote_yes_on_everything():
    client, dealt = Client(), []
    while 'id="question"' in (page := client.get("/vote/")).text:
        dealt.append(shown_question(page))
        make.fresh(Question.objects.get(text=dealt[-1]))
        cast(client, "yes", page)
    return dealt


def test_votes_against_sealed_answers_do_not_change_the_order_of_dealing():
    make.pool(6, 6, sealed=True)
    assert vote_yes_on_everything() == vote_yes_on_everything()


@pytest.mark.parametrize(
    ("others", "status"),
    [
        ([YES] * 19, "settled"),
        ([NO] * 19, "settled"),
        ([UNSURE] * 3 + [NO] * 16, "settled"),
        ([NO, YES] * 9 + [NO], "contested"),
    ],
)
def test_a_sealed_question_is_dealt_and_counted_alike_whether_or_not_its_votes_agree(others, status):
    make.imported({"Is it secret?": None}, sealed=True)
    question, observed = Question.objects.get(), []
    for answer in [YES, *others]:
        observed.append((question.queue, question.needed, leaderboard.count_missing_questions()))
        make.votes(question, [answer])
    assert observed == [(2 if n < 10 else 4, 20 - n, 200 if n < 5 else 199) for n in range(20)]
    assert (question.status, question.queue) == (status, None)


@pytest.mark.parametrize("no", [29, 30])
def test_a_refused_draw_does_not_count_the_rarer_answer(no):
    make.pool(70 - no, no, sealed=True)
    with pytest.raises(Conflict, match="at most 50"):
        make.draw(person=make.account(), pool="sealed", size=1000)


def test_a_voter_never_learns_a_sealed_questions_place_in_its_file(client):
    make.pool(3, 3, sealed=True)
    ids = set(Question.objects.values_list("pk", flat=True))
    page = client.get("/vote/")
    assert int(field(page, "ticket").partition("-")[0]) not in ids
    assert "That one is sealed" in cast(client, page=page).text
    client.post("/vote/flag/", {"ticket": field(client.get("/vote/"), "ticket"), "reason": "spam"})
    data = json.loads(client.get("/account/data/").getvalue())
    assert [row["question_id"] for row in data["votes"] + data["flags"]] == [None, None]


def test_the_leaderboard_does_not_count_either_answer():
    make.pool(130, 20, sealed=True)
    assert leaderboard.count_missing_questions() == 50


def test_sealed_votes_do_not_reach_the_public_probabilities():
    people, public = [make.guest() for _ in range(3)], make.question()
    for person, answer in zip(people, (YES, YES, NO), strict=True):
        make.vote(public, answer, person=person)
    make.fresh(public)
    refitting.refit_consensus()
    before = make.fresh(public).probability
    make.pool(10, 10, sealed=True)
    for question in Question.objects.filter(pool="sealed"):
        for person, answer in zip(people, (YES, question.answer, question.answer), strict=True):
            make.vote(question, int(answer), person=person)
    make.fresh(public)
    refitting.refit_consensus()
    assert make.fresh(public).probability == before
