import re

import pytest

from mindpixel.core.errors import Refusal
from mindpixel.interview.actions import judging, taking
from mindpixel.interview.models import SCALES, Judgment
from mindpixel.interview.queries import interviews, judgments
from tests.support import make
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db


def persons_interview(**options):
    return make.interview(lambda step: "A private memory", by_hand=True, person=make.guest(), **options)


def test_answers_reach_others_only_while_they_are_offered(client):
    interview, staff = persons_interview(), make.account(operator=True)
    client.force_login(staff)

    def exposed():
        paths = (
            "/interview/",
            "/interview/judge/",
            interview.get_absolute_url(),
            f"/api/v1/interviews/{interview.key}",
        )
        return [path for path in paths if "private memory" in client.get(path).text]

    assert exposed() == []
    taking.set_offered(interview=interview, person=interview.person, offered=True)
    assert exposed() == ["/interview/judge/"]
    assert interviews.choose_next_case(interview.person) is None
    ticket = interviews.choose_next_case(staff).ticket
    taking.set_offered(interview=interview, person=interview.person, offered=False)
    assert exposed() == []
    with pytest.raises(Refusal, match="withdrawn"):
        judging.skip_case(person=staff, ticket=ticket, flagged=False)


def test_a_judge_is_blind_and_judges_once(client):
    interview = make.interview(run={"model": "give-away"}, offer=True)
    page = client.get("/interview/judge/")
    assert not re.search(f"give-away|{interview.slug}|{interview.key}|&nbsp;s", page.text)
    form = {"ticket": field(page, "ticket"), "guess": "human", **dict.fromkeys(SCALES, 4)}
    assert client.post("/interview/judge/", form | {"senses": 6}).status_code == 400
    assert "came from a machine" in client.post("/interview/judge/", form, follow=True).text
    assert (
        "No interview is waiting"
        in client.post("/interview/judge/", form | {"guess": "machine"}, follow=True).text
    )
    assert list(Judgment.objects.values_list("guessed_human", flat=True)) == [True]


def test_the_mix_on_offer_is_no_clue():
    persons_interview(offer=True)
    for _ in range(9):
        make.interview(offer=True)
    make.interview(offer=True, form="full")
    judges = [make.guest() for _ in range(100)]
    assert 25 < sum("private" in interviews.choose_next_case(judge).exchanges[0][1] for judge in judges) < 75
    assert {len(interviews.choose_next_case(judge).exchanges) for judge in judges[:30]} == {5}
    assert interviews.choose_next_case(judges[0]) == interviews.choose_next_case(judges[0])


def test_the_report_shows_the_scores_and_how_far_judges_agree(client):
    interviews = [make.interview(offer=True) for _ in range(5)]
    for score in (1, 2, 5):
        make.judgment(score, human=score == 5)
    page = words(client.get(interviews[0].get_absolute_url()))
    assert all(
        part in page
        for part in ("Sensory detail 2.7 (1–5)", "1 of 3 guessed", "within a point 33%", "So far: 1")
    )
    for score in (1, 2, 4, 5):
        for _ in range(3):
            make.judgment(score, human=score > 3)
    statistics = judgments.measure_judges()
    # Of 15 guesses 7 are "human", and one interview has four of the 30 pairs in disagreement.
    assert statistics.alphas["Person or machine"].value == pytest.approx(
        1 - (2 / 15) / (2 * 7 * 8 / (15 * 14))
    )
    assert statistics.accuracy == [("Right about machines", 8, 15)]


def test_two_flags_from_people_whose_votes_count_take_an_interview_from_the_judges(starter, public_site):
    interview = persons_interview(offer=True)
    for judge in (make.guest(), make.guest(), make.careful(), make.careful()):
        judging.skip_case(person=judge, ticket=interviews.choose_next_case(judge).ticket, flagged=True)
    taking.set_offered(interview=interview, person=interview.person, offered=True)
    assert interviews.choose_next_case(make.guest()) is None
