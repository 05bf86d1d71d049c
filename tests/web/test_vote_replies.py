"""What the ballot, the end of a round and My page say is true for every kind of voter."""

from unittest import mock

import pytest
from django.test import Client

from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.actions import moderating, settling
from mindpixel.corpus.models import Flag, Question, Vote, Voter
from mindpixel.corpus.rules import checks
from tests.support import make
from tests.support.pages import cast, field, shown_question, words
from tests.support.rooms import phone

pytestmark = pytest.mark.django_db

ADDRESS = "192.0.2.7"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def public(starter, public_site):
    """A public site with the starter questions as its anchors."""


@pytest.fixture(params=[HTMX, {}], ids=["htmx", "plain"])
def post(request, client):
    """Send a form twice, check that both get the same page, and return it."""

    def send_twice(path, **form):
        first, second = (client.post(path, form, headers=request.param, follow=True) for _ in range(2))
        assert (second.status_code, words(second)) == (200, words(first))
        return second

    return send_twice


def reply_to(browser, question, answer=YES, *, check=False, address=None):
    """Vote on this very question, and return the words of the page that follows."""
    with mock.patch.object(checks, "check_is_due", return_value=check):
        make.vote(question, answer, person=browser.person, address=address)
    return words(browser.get("/vote/?voted=1"))


def answer_check(browser, expected, *, right=True):
    return reply_to(browser, make.anchor(browser.person, expected), int(expected == right), check=True)


def fill_address(question):
    for _ in range(2):
        make.vote(question, person=make.careful(), address=ADDRESS)
    return question


def test_only_one_of_three_newcomers_is_the_first(public):
    question = make.question()
    pages = [reply_to(phone(), question) for _ in range(3)]
    assert ["You are the first" in page for page in pages] == [True, False, False]
    assert "Others have answered it too, but no vote counts on it yet" in pages[2]
    assert all("not counted yet. Keep going: after three more right answers" in page for page in pages)


def test_a_vote_over_the_address_limit_is_never_said_to_count(public):
    browser = phone()
    page = reply_to(browser, fill_address(make.question()), address=ADDRESS)
    assert "So far, without yours: 2 yes" in page
    assert "Two votes from your network already count on it" in page
    assert "Keep going" not in page
    page = [answer_check(browser, expected) for expected in (True, False, True)][-1]
    assert "Your votes now count" not in page
    assert "You have passed the checks. 1 of your votes is not counted, because two from" in page
    page = words(browser.get("/me/"))
    assert "You have cast 4 votes. None of them counts." in page
    assert "1 of your votes is not counted, because two from your network" in page


def test_a_missed_check_says_what_happened_and_how_to_recover(public):
    browser = phone()
    reply_to(browser, question := make.question())
    make.careful(browser.person)
    assert make.fresh(question).yes == 1
    page = answer_check(browser, True, right=False)
    assert "the expected answer is yes. A missed check cannot be undone" in page
    assert "your votes have stopped counting for now. Keep going: after two more right answers" in page
    page = words(browser.get("/me/"))
    assert "None of them counts." in page
    assert "1 of your votes is kept, but not counted yet. You have missed one check." in page
    assert "after one more right answer to" in answer_check(browser, False)
    assert "Your votes now count" in answer_check(browser, False)
    assert "1 of them counts." in words(browser.get("/me/"))


def test_a_voter_with_points_to_spare_is_not_told_that_their_votes_stopped(public):
    browser = phone()
    make.careful(make.careful(browser.person))
    page = answer_check(browser, True, right=False)
    assert "You have passed enough others" in page
    assert "stopped" not in page


def test_a_check_offers_no_undo_and_an_undo_sent_anyway_gains_nothing(public, client):
    page = client.get("/vote/")
    page = cast(client, "no" if Question.objects.get(text=shown_question(page)).answer else "yes", page)
    assert "/vote/undo/" not in page.text
    page = client.post("/vote/undo/", {"vote_id": field(page, "vote_id")}, follow=True)
    assert "A missed check cannot be undone. Keep going: after five more right answers" in words(page)
    assert Voter.objects.get().wrong == 1


@pytest.mark.parametrize("path", ["/", "/vote/", "/vote/?voted=1", "/me/"])
def test_a_banned_voter_is_told_so_and_is_asked_nothing(path):
    make.pool()
    browser = phone()
    reply_to(browser, question := make.question())
    make.fresh(question)
    moderating.ban_person(moderator=make.account(operator=True), person_id=browser.person.pk)
    page = browser.get(path)
    assert "A moderator has stopped your votes" in words(page)
    assert 'id="question"' not in page.text
    assert "network" not in words(page)
    assert path != "/me/" or "You have cast 1 vote. It does not count." in words(page)


def test_my_page_counts_votes_before_the_worker_does_and_says_when_it_is_behind(public):
    browser = phone()
    make.careful(browser.person)
    reply_to(browser, make.question())
    before = words(browser.get("/me/"))
    settling.recount_pending()
    after = words(browser.get("/me/"))
    assert all("You have cast 4 votes. 1 of them counts." in page for page in (before, after))
    assert ["still being added up" in page for page in (before, after)] == [True, False]


def test_my_page_and_lists_put_their_counts_in_sentences():
    browser = phone()
    make.votes(make.question("Is ice hot?", author=browser.person), [NO] * 5)
    page = words(browser.get("/me/"))
    assert "You have written 1 question. It is settled, and people gave the other answer." in page
    assert "Is ice hot? No · settled by 5 votes, all no" in page
    make.votes(make.question(author=browser.person), [NO, UNSURE, *[YES] * 6])
    make.votes(make.question(author=browser.person), [YES, NO] * 10)
    page = words(browser.get("/me/"))
    assert "settled 2, and gave your answer on 1 of those. People do not agree on one of your" in page
    assert "settled by 8 votes: 6 said yes and 1 said no, with 1 unsure" in page
    assert "Contested after 20 votes: 10 said yes and 10 said no" in page


def test_each_of_the_two_questions_can_be_flagged_once_and_is_named(client, post):
    make.pool()
    answered = shown_question(page := client.get("/vote/"))
    page = post("/vote/", ticket=field(page, "ticket"), answer="yes")
    dealt, text = shown_question(page), words(page)
    places = [text.index(part) for part in (dealt, "Flag this question", answered, "Flag the question you")]
    assert places == sorted(places)

    page = post("/vote/flag/", vote_id=field(page, "vote_id"), reason="unclear")
    assert "A moderator will look at the question you answered. Undo" in words(page)
    assert shown_question(page) == dealt
    page = post("/vote/flag/", ticket=field(page, "ticket"), reason="spam")
    assert f"You flagged {dealt}" in words(page)
    flags = Flag.objects.order_by("pk").values_list("question__text", "reason")
    assert list(flags) == [(answered, "unclear"), (dealt, "spam")]
    assert not Vote.objects.get().withdrawn


def test_nobody_flags_through_another_persons_vote(client):
    vote = make.vote(make.question()).vote
    assert client.post("/vote/flag/", {"vote_id": vote.pk, "reason": "spam"}).status_code == 404
    assert not Flag.objects.exists()


def test_undoing_or_flagging_the_tenth_vote_keeps_the_round(client, post):
    make.pool(5, 5)
    vote_id = [field(cast(client), "vote_id") for _ in range(10)][-1]
    page = words(post("/vote/undo/", vote_id=vote_id))
    assert all(part in page for part in ("Vote withdrawn", "Round done", "Your 9 answers"))
    assert "Round done" in words(post("/vote/flag/", vote_id=vote_id, reason="spam"))


def test_a_second_tap_still_hears_that_the_votes_began_to_count(public, client, post):
    for _ in range(9):
        page = client.get("/vote/")
        answer = "yes" if Question.objects.get(text=shown_question(page)).answer else "no"
        page = post("/vote/", ticket=field(page, "ticket"), answer=answer)
        if Voter.objects.get().careful:
            break
    assert "Your votes now count" in words(page)


def test_an_old_ballot_changes_nothing_and_says_so(client):
    make.pool()
    old = client.get("/vote/")
    cast(client, "yes", old)
    assert "an answer cannot be changed. You said yes" in words(cast(client, "no", old))
    cast(client)
    page = words(cast(client, "yes", old))
    assert "You had answered that question already" in page
    assert "Undo" not in page


def test_a_ballot_from_before_signing_in_says_why_it_was_not_recorded(client):
    make.pool()
    page = client.get("/vote/")
    client.force_login(make.account())
    assert "before you signed in or out, so the vote was not recorded" in words(cast(client, page=page))


def test_my_page_says_where_a_guests_votes_are_after_signing_in(client):
    make.pool()
    cast(client)
    assert "stay with that guest" not in words(client.get("/me/"))
    client.post("/account/sign-in/", {"username": make.account().username, "password": make.PASSWORD})
    page = words(client.get("/me/"))
    assert "None yet with this account" in page
    assert "Votes cast on this browser as a guest stay with that guest" in page


def test_the_end_of_a_round_is_ahead_of_the_worker_and_repeats_no_hidden_text():
    browser = phone()
    make.imported({"Is it secret?": True}, sealed=True)
    removed, last = make.question("Is Sam rude?"), make.votes(make.question("Is ice hot?"), [NO] * 4)
    for question in (Question.objects.get(pool="sealed"), removed, *(make.question() for _ in range(7))):
        reply_to(browser, question)
    moderating.remove_question(moderator=make.account(operator=True), question_id=removed.pk)
    page = reply_to(browser, last, NO)
    assert "Is ice hot? You said no. People settled on no." in page
    assert "secret" not in page
    assert "Sam" not in page


def test_the_end_of_a_round_says_which_votes_do_not_count(public):
    browser = phone()
    answer_check(browser, False)
    reply_to(browser, fill_address(make.question()), address=ADDRESS)
    page = [reply_to(browser, make.question()) for _ in range(8)][-1]
    assert "It was a check, and expected no." in page
    assert page.count("Your vote is not counted, because two from your network") == 1
    assert page.count("Your vote is not counted yet.") == 8


@pytest.mark.parametrize("path", ["/", "/vote/"])
def test_the_language_is_named_and_remembered_and_an_empty_queue_offers_the_others(path):
    make.question("Czy lód jest zimny?", language="pl")
    make.question("Is ice cold?")
    client = Client(headers={"Accept-Language": "pl"})
    assert shown_question(client.get(path)) == "Czy lód jest zimny?"
    page = words(cast(client))
    assert "No question in Polish" in page
    assert "Vote in English" in page
    assert "Questions in: English Polish" in words(client.get(path, {"language": "en"}))
    assert shown_question(client.get(path)) == "Is ice cold?"
