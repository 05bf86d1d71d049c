import pytest

from mindpixel.core.errors import Conflict, Forbidden
from mindpixel.core.settling import YES
from mindpixel.corpus.actions import dealing, flagging, moderating
from mindpixel.corpus.actions.contributing import DuplicateQuestion
from mindpixel.corpus.models import Decision, Flag, Question
from mindpixel.corpus.queries import moderation, questions
from mindpixel.upkeep.recompute import recompute
from tests.support import make
from tests.support.pages import words

pytestmark = pytest.mark.django_db


@pytest.fixture
def moderator():
    return make.account("mod", operator=True)


def flag(question, person=None, address="192.0.2.1"):
    person = person or make.guest()
    flagging.flag_question(
        person=person, ticket=make.ticket(person, question), reason="spam", address=address
    )
    return make.fresh(question).status


def test_one_flag_queues_three_hold_and_approval_withstands_more(moderator):
    question = make.question()
    assert (flag(question), moderation.queue_length()) == ("open", 1)
    assert [flag(question), flag(question)] == ["open", "held"]
    assert dealing.deal_question(person=make.guest()) is None
    assert not questions.public_questions().exists()
    moderating.approve_question(moderator=moderator, question_id=question.pk)
    assert moderation.queue_length() == 0
    assert ([flag(question) for _ in range(3)], moderation.queue_length()) == (["open"] * 3, 1)


def test_on_a_public_site_only_counted_voters_flags_hold(starter, public_site):
    question = make.question()
    assert {flag(question, address=f"192.0.2.{n}") for n in range(5)} == {"open"}
    assert {flag(question, make.careful()) for _ in range(3)} == {"open"}
    assert flag(question, make.careful(), "192.0.2.99") == "held"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Is this SHITTY?", "held"),
        ("Is www.example.com cheap?", "held"),
        ("Is a turnip bad?", "held"),
        ("Does God exist?", "open"),
        ("Are spices, grapes and cocktails sold in Scunthorpe?", "open"),
    ],
)
def test_the_word_filter_holds_whole_words_and_refuses_nothing(settings, text, status):
    settings.HOLD_WORDS = ["Turnip", " ", "scunt"]
    assert make.question(text).status == status


def test_a_setting_holds_all_new_questions(settings):
    settings.HOLD_ALL = True
    assert (make.question().status, moderation.queue_length()) == ("held", 1)


@pytest.mark.parametrize(
    ("action", "extra", "status"),
    [
        (moderating.approve_question, {}, "settled"),
        (moderating.remove_question, {}, "removed"),
        (moderating.mark_anchor, {"answer": True}, "settled"),
        (moderating.reword_question, {"text": "Is rain damp?"}, "removed"),
        (moderating.reword_question, {"text": "Is rain wet?"}, "removed"),
    ],
)
def test_each_action_is_for_moderators_is_logged_and_reverses_exactly(moderator, action, extra, status):
    question = make.settled("is rain wet")
    for _ in range(3):
        flag(question)
    before = Question.objects.values().get(), list(Flag.objects.order_by("pk").values())
    with pytest.raises(Forbidden):
        action(moderator=make.account(), question_id=question.pk, **extra)
    decision = action(moderator=moderator, question_id=question.pk, **extra)
    assert (make.fresh(question).status, moderation.queue_length(), decision.moderator) == (
        status,
        0,
        moderator,
    )
    with pytest.raises(Conflict, match="later decision"):
        moderating.reverse_decision(moderator=moderator, decision_id=Decision.objects.get(action="hold").pk)
    moderating.reverse_decision(moderator=moderator, decision_id=decision.pk)
    assert (
        Question.objects.values().get(pk=question.pk),
        list(Flag.objects.order_by("pk").values()),
    ) == before
    assert not questions.public_questions().exists()


def test_a_rewording_starts_without_votes_and_is_not_dealt_to_earlier_voters(moderator):
    old = make.settled("Is rain wett?")
    new = moderating.reword_question(moderator=moderator, question_id=old.pk, text="Is rain wet?").replacement
    assert (new.status, new.tally.total, new.author, make.fresh(old).text) == (
        "open",
        0,
        old.author,
        "Is rain wett?",
    )
    assert dealing.deal_question(person=old.votes.first().person) is None
    with pytest.raises(DuplicateQuestion):
        make.question("Is rain wett?")


def test_a_marked_anchor_checks_voters_but_settles_nothing(moderator, public_site):
    question = make.question()
    moderating.mark_anchor(moderator=moderator, question_id=question.pk, answer=False)
    assert make.fresh(question).answer is None
    assert make.vote(question, YES).vote.person.voter.wrong == 1


def test_a_ban_uncounts_votes_until_it_is_reversed(moderator):
    question = make.settled()
    person = question.votes.first().person
    decision = moderating.ban_person(moderator=moderator, person_id=person.pk)
    assert (make.fresh(question).status, question.yes) == ("open", 4)
    recompute()
    assert make.fresh(question).yes == 4
    with pytest.raises(Forbidden):
        make.question(author=make.fresh(person))
    moderating.reverse_decision(moderator=moderator, decision_id=decision.pk)
    assert make.fresh(question).status == "settled"


def test_staff_see_the_queues_length_on_every_page_and_others_cannot_enter(client, moderator):
    flag(question := make.question())
    assert client.get("/moderate/").url.startswith("/account/sign-in/")
    client.force_login(make.account())
    assert client.post(f"/moderate/{question.pk}/", {"action": "remove"}).status_code == 403
    assert "Queue" not in client.get("/about/").text
    client.force_login(moderator)
    assert all("Queue 1" in words(client.get(path)) for path in ("/", "/about/", "/moderate/log/", "/admin/"))


def test_a_ban_holds_the_authors_open_questions_until_it_is_reversed(db):
    staff, author = make.account("boss", operator=True), make.guest()
    waiting, junk, approved = (make.question(author=author) for _ in range(3))
    moderating.approve_question(moderator=staff, question_id=approved.pk)
    ban = moderating.ban_person(moderator=staff, person_id=author.pk)
    moderating.remove_question(moderator=staff, question_id=junk.pk)
    assert [make.fresh(one).status for one in (waiting, junk, approved)] == ["held", "removed", "open"]
    moderating.reverse_decision(moderator=staff, decision_id=ban.pk)
    assert [make.fresh(one).status for one in (waiting, junk, approved)] == ["open", "removed", "open"]
