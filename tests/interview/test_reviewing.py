import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from mindpixel.core.errors import Forbidden
from mindpixel.corpus.actions import moderating
from mindpixel.interview.actions import judging, reviewing, taking
from mindpixel.interview.models import Review
from mindpixel.interview.queries import flags, interviews
from mindpixel.upkeep.deleting import delete_person
from tests.support import make
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def interview():
    return make.interview(
        lambda step: "<b>Rude</b> words", by_hand=True, person=make.account("author"), offer=True
    )


@pytest.fixture
def moderator(client):
    client.force_login(person := make.account("mod", operator=True))
    return person


def flag(person=None):
    """Flag whatever is dealt, and return the arguments that would do so again."""
    person = person or make.guest()
    arguments = {"person": person, "ticket": interviews.choose_next_case(person).ticket, "flagged": True}
    judging.skip_case(**arguments)
    return arguments


def path_of(interview):
    return f"/interview/flags/{interview.pk}/"


def decide(client, interview, action, page=None):
    last_review_id = field(page or client.get(path_of(interview)), "last_review_id")
    return client.post(path_of(interview), {"action": action, "last_review_id": last_review_id}, follow=True)


def is_dealt():
    return interviews.choose_next_case(make.guest()) is not None


def test_a_moderator_reads_the_words_and_the_flags_and_unblocks_it(client, moderator, interview):
    assert "No interview has been flagged" in client.get("/interview/flags/").text
    assert client.get(path_of(interview)).status_code == 404
    flag(make.account("ann"))
    flag()
    assert (is_dealt(), flags.count_waiting_interviews()) == (False, 1)
    assert "Blocked by flags · waiting for a decision" in words(client.get("/interview/flags/"))
    page = client.get(path_of(interview))
    assert "<b>Rude</b> words" in words(page)
    assert "ann flagged it" in words(page)
    assert not any(secret in page.text for secret in ("author", interview.slug, interview.key))
    assert "is allowed" in decide(client, interview, "allow").text
    assert (is_dealt(), flags.count_waiting_interviews()) == (True, 0)
    assert "mod allowed it" in words(client.get(path_of(interview)))


def test_judges_cannot_block_what_a_moderator_has_allowed(client, moderator, interview):
    old_flags = [flag(), flag(make.account("strict", operator=True))]
    decide(client, interview, "allow")
    for arguments in old_flags:
        judging.skip_case(**arguments)
    assert (is_dealt(), flags.count_waiting_interviews()) == (True, 0)
    flag()
    flag()
    assert (is_dealt(), flags.count_waiting_interviews()) == (True, 1)
    flag(moderator)
    assert "Blocked by flags" in client.get(path_of(interview)).text


def test_only_a_moderator_can_undo_a_block_for_good(client, moderator, interview):
    flag()
    assert (is_dealt(), flags.count_waiting_interviews()) == (True, 1)
    decide(client, interview, "block")
    (owner := Client()).force_login(interview.person)
    for offered in (False, True):
        taking.set_offered(interview=interview, person=interview.person, offered=offered)
        page = owner.get(interview.get_absolute_url())
        assert "A moderator has blocked it" in page.text
        assert "Offer it for judging" not in page.text
    assert "blocked from judging" in owner.get("/interview/").text
    with pytest.raises(Forbidden):
        reviewing.review_interview(moderator=interview.person, interview_id=interview.pk, blocked=False)
    assert (is_dealt(), flags.count_waiting_interviews()) == (False, 0)
    decide(client, interview, "allow")
    assert is_dealt()


def test_a_stale_page_does_not_overrule_a_decision_and_a_second_tap_is_one(client, moderator, interview):
    flag()
    page = client.get(path_of(interview))
    for _ in range(2):
        assert "is blocked for good" in decide(client, interview, "block", page).text
    assert (
        "mod decided on this interview after you opened it" in decide(client, interview, "allow", page).text
    )
    assert list(Review.objects.values_list("blocked", flat=True)) == [True]
    delete_person(person=interview.person, password=make.PASSWORD)
    reply = decide(client, interview, "allow", page)
    assert (reply.status_code, "may have deleted it" in reply.text) == (200, True)
    assert not Review.objects.exists()


def test_a_withdrawn_interview_is_private_again_even_if_it_was_flagged(client, moderator, interview):
    flag()
    for offered in (False, True):
        taking.set_offered(interview=interview, person=interview.person, offered=offered)
        assert ("Rude" in client.get(path_of(interview)).text) == offered
        assert flags.count_waiting_interviews() == offered


@pytest.mark.parametrize(("flaggers", "waiting"), [(1, 0), (2, 1)])
def test_flags_of_banned_people_wait_only_if_they_blocked_it(moderator, interview, flaggers, waiting):
    for person in [flag()["person"] for _ in range(flaggers)]:
        moderating.ban_person(moderator=moderator, person_id=person.pk)
    assert flags.count_waiting_interviews() == waiting


def test_the_list_costs_the_same_for_one_interview_and_for_three(
    client, moderator, django_assert_num_queries
):
    make.interview(offer=True)
    flag(moderator)
    with CaptureQueriesContext(connection) as for_one:
        client.get("/interview/flags/")
    expected = len(for_one)
    for _ in range(2):
        make.interview(offer=True)
        flag(moderator)
    with django_assert_num_queries(expected):
        assert client.get("/interview/flags/").text.count("Blocked by flags") == 3


def test_banning_a_flagger_returns_to_the_interview(client, moderator, interview):
    flagger = flag()["person"]
    form = {"person_id": flagger.pk, "interview_id": field(client.get(path_of(interview)), "interview_id")}
    assert client.post("/moderate/ban/", form)["Location"] == path_of(interview)
