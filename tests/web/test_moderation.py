"""Decisions from a page that is out of date or is sent twice, and what a decision does to the answer."""

import pytest
from django.test import Client

from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import correcting, flagging, moderating
from mindpixel.corpus.models import Decision, Question
from mindpixel.corpus.queries import exports
from mindpixel.corpus.queries.questions import battery_questions
from mindpixel.mist.actions import approving
from mindpixel.mist.queries import approvals
from mindpixel.upkeep.recompute import recompute
from tests.support import make
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def staff():
    client = Client()
    client.force_login(make.account("mod", operator=True))
    return client


@pytest.fixture
def colleague():
    return make.account("grace", operator=True)


def send(client, page, **fields):
    hidden = {name: field(page, name) for name in ("csrfmiddlewaretoken", "shown")}
    return client.post(page.request["PATH_INFO"], hidden | fields)


def decide(client, question, **fields):
    return send(client, client.get(f"/moderate/{question.pk}/"), **fields)


def flag(question):
    person = make.guest()
    flagging.flag_question(person=person, ticket=make.ticket(person, question), reason="personal")


@pytest.mark.parametrize("action", ["approve", "yes", "no", "reword", "remove"])
def test_a_stale_page_cannot_undo_a_colleagues_removal(staff, colleague, action):
    flag(question := make.question())
    page = staff.get(f"/moderate/{question.pk}/")
    moderating.remove_question(moderator=colleague, question_id=question.pk)
    page = send(staff, page, action=action, text="Is it new?")
    assert "grace removed it. It had been flagged: About a private person." in words(page)
    assert "grace removed it" in words(staff.post(f"/moderate/{question.pk}/", {"action": action}))
    assert (Decision.objects.count(), make.fresh(question).status) == (1, "removed")
    assert "Restore" in words(page)
    assert 'data-key="a"' not in page.text
    send(staff, page, action="approve")
    assert make.fresh(question).status == "open"


def test_an_unread_flag_or_a_reversal_stops_a_decision_but_a_vote_does_not(staff, colleague):
    question = make.question()
    approval = moderating.approve_question(moderator=colleague, question_id=question.pk)
    page = staff.get(f"/moderate/{question.pk}/")
    moderating.reverse_decision(moderator=colleague, decision_id=approval.pk)
    page = send(staff, page, action="approve")
    assert "grace reversed a decision on it" in words(page)
    flag(question)
    page = send(staff, page, action="approve")
    assert "Its flags have changed" in words(page)
    make.votes(question, [YES])
    assert send(staff, page, action="approve").status_code == 302


@pytest.mark.parametrize("action", ["approve", "reword"])
def test_a_second_tap_makes_one_decision(staff, action):
    page = staff.get(f"/moderate/{make.question().pk}/")
    assert [send(staff, page, action=action, text="Is it new?")["Location"] for _ in range(2)] == [
        "/moderate/"
    ] * 2
    assert Decision.objects.count() == 1


def test_a_stale_list_of_accounts_decides_nothing(staff, colleague):
    person = make.account(approved=False)
    approving.request_approval(person=person, note="A lab")
    page = staff.get("/moderate/accounts/")
    approving.approve_account(moderator=colleague, person_id=person.pk)
    assert "ada was approved after" in words(send(staff, page, action="withdraw", person_id=person.pk))
    assert approvals.is_approved(person)
    approving.withdraw_approval(moderator=colleague, person_id=person.pk)
    approving.request_approval(person=person, note="Something else")
    assert "asked again" in words(send(staff, page, action="approve", person_id=person.pk))
    assert not approvals.is_approved(person)


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize(
    ("votes", "fields", "answer"), [([], {}, False), ([YES] * 5, {}, True), ([], {"drop_answer": "on"}, None)]
)
def test_rewording_an_import_keeps_its_answer(staff, sealed, votes, fields, answer):
    make.imported({"Is fire kold?": False}, sealed=sealed)
    decide(staff, make.votes(Question.objects.get(), votes), action="reword", text="Is fire cold?", **fields)
    recompute()
    new = Question.objects.get(text="Is fire cold?")
    assert (new.answer, new.status, new.sealed) == (answer, "open", sealed)


def test_rewording_a_sealed_contribution_keeps_the_answer_that_was_voted(staff):
    old = make.question("Is fire kold?", answer=False)
    Question.objects.update(pool="sealed")
    decide(staff, make.votes(old, [NO] * 5), action="reword", text="Is fire cold?")
    new = battery_questions().get()
    assert (new.text, new.answer, new.author_answer, new.provisional) == ("Is fire cold?", False, False, True)
    assert new.provisional_basis == "carried over"


def test_an_anchor_cannot_contradict_a_settled_answer(staff):
    question = make.settled(answer=True)
    assert "settled this question as yes" in words(decide(staff, question, action="no"))
    assert (Decision.objects.count(), make.fresh(question).marked_answer) == (0, None)


def test_an_anchor_sets_aside_the_provisional_answer_that_it_contradicts(staff):
    make.imported({"Is fire cold?": True}, public=True)
    question = Question.objects.get()
    decide(staff, question, action="no")
    assert (make.fresh(question).answer, question.anchor_answer) == (None, False)
    assert not battery_questions().exists()
    assert [row[2] for row in exports.question_rows(public=True)] == [None]
    make.votes(question, [YES] * 5)
    assert "The votes and the anchor disagree" in words(staff.get(f"/moderate/{question.pk}/"))


def test_no_decision_or_reversal_republishes_what_its_author_withdrew(staff):
    question = make.question("Is www.example.com cheap?")
    page = staff.get(f"/moderate/{question.pk}/")
    correcting.withdraw_question(person=question.author, question_id=question.pk)
    page = send(staff, page, action="approve")
    assert "Its author has withdrawn it." in words(page)
    assert "can only be redacted" in words(send(staff, page, action="approve"))
    assert staff.post("/moderate/reverse/", {"decision_id": Decision.objects.get().pk}).status_code == 409
    assert make.fresh(question).status == "removed"
