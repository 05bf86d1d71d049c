"""An author corrects or withdraws a question before it is decided."""

import pytest

from mindpixel.core.errors import Conflict, NotFound, Refusal
from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import correcting, dealing, flagging, moderating
from mindpixel.corpus.actions.contributing import DuplicateQuestion
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries import audit, moderation, search
from mindpixel.upkeep.redacting import redact_question
from tests.support import make

pytestmark = pytest.mark.django_db


def correct(question, **changes):
    fields = {"text": question.text, "answer": True, "language": question.language, **changes}
    return correcting.correct_question(person=question.author, question_id=question.pk, **fields)


def withdraw(question):
    correcting.withdraw_question(person=question.author, question_id=question.pk)


def flag(question):
    person = make.guest()
    flagging.flag_question(person=person, ticket=make.ticket(person, question), reason="spam")


def test_a_new_answer_or_topic_keeps_the_votes():
    question = make.votes(make.question(), [YES, YES])
    same = make.fresh(correct(question, answer=False, topic="food"))
    assert (same.pk, same.author_answer, same.topic, same.yes) == (question.pk, False, "food", 2)


@pytest.mark.parametrize(
    "change", [{"text": "Is water wet?"}, {"text": "is watr wet"}, {"language": "polski"}]
)
def test_new_words_or_another_language_start_again_without_the_earlier_voters(change):
    old, voter, reader = make.question("Is watr wet?"), make.guest(), make.guest()
    make.vote(old, person=voter)
    assert dealing.deal_question(person=reader).question == old
    new = make.fresh(correct(old, **change))
    assert (make.fresh(old).status, old.corrected_to, new.tally.total) == ("removed", new, 0)
    assert search.search_questions(words="wet", limit=5)[0] == [new]
    with pytest.raises(Conflict, match="not recorded"):
        make.vote(old, person=reader)
    assert dealing.deal_question(person=reader, language=new.language).question == new
    back_again = correct(new, text=old.text, language="en")
    assert back_again.status == "open"
    assert dealing.deal_question(person=voter) is None
    make.fresh(back_again)
    assert audit.find_suspects().questions == []


def test_a_correction_that_is_refused_changes_nothing():
    question, other = make.question(), make.question()
    with pytest.raises(DuplicateQuestion):
        correct(question, text=other.text)
    with pytest.raises(Refusal, match="not known"):
        correct(question, language="Elvish")
    with pytest.raises(NotFound):
        correcting.withdraw_question(person=other.author, question_id=question.pk)
    assert (make.fresh(question).status, question.withdrawn_at) == ("open", None)


@pytest.mark.parametrize("change", [withdraw, lambda question: correct(question, answer=False)])
def test_it_is_too_late_once_the_votes_or_a_moderator_have_decided(change):
    settled, held, removed, anchor = make.question(), make.settled(), make.question(), make.question()
    for _ in range(5):
        make.vote(settled)
    moderator = make.account(operator=True)
    moderating.hold_question(question_id=held.pk, reason="Flagged.")
    moderating.remove_question(moderator=moderator, question_id=removed.pk)
    moderating.mark_anchor(moderator=moderator, question_id=anchor.pk, answer=True)
    for question in (settled, held, removed, anchor):
        with pytest.raises(Conflict, match="no longer be changed"):
            change(question)


def test_a_sealed_question_closes_by_its_number_of_votes_and_its_correction_stays_sealed():
    agreed, split, young = (make.question() for _ in range(3))
    Question.objects.update(pool="sealed")
    refusals = []
    for question, answers in ((agreed, [YES] * 5), (split, [YES, NO, YES, NO, YES])):
        with pytest.raises(Conflict) as refusal:
            withdraw(make.votes(question, answers))
        refusals.append(refusal.value.detail)
    assert (agreed.status, split.status, refusals[0]) == ("settled", "open", refusals[1])
    assert correct(make.votes(young, [YES] * 4), text="Is it still secret?").sealed


def test_the_word_filter_reads_a_correction_afresh():
    approved = make.question()
    moderating.approve_question(moderator=make.account(operator=True), question_id=approved.pk)
    rude = correct(approved, text="Is shit brown?")
    assert rude.status == "held"
    polite = correct(rude, text="Is mud brown?")
    assert (polite.status, moderation.queue_length()) == ("open", 0)
    assert correct(polite, topic="shit").status == "held"


def test_flags_and_their_hold_follow_a_question_that_is_corrected_or_added_again():
    question = make.question()
    flag(question)
    flag(question)
    second = correct(question, text="Is it any better?")
    assert second.status == "open"
    flag(second)
    assert make.fresh(second).status == "held"
    withdraw(second)
    withdraw(second)
    assert moderation.queue_length() == 0
    third = make.question("is it any better")
    assert (third.status, third.flags.count()) == ("held", 3)


def test_no_moderator_brings_a_withdrawn_question_back():
    moderator, held = make.account(operator=True), make.question("Is shit brown?")
    withdraw(held)
    with pytest.raises(Conflict, match="withdrawn"):
        moderating.reverse_decision(moderator=moderator, decision_id=held.decisions.get().pk)
    with pytest.raises(Conflict, match="withdrawn"):
        moderating.mark_anchor(moderator=moderator, question_id=held.pk, answer=True)


@pytest.mark.django_db(transaction=True)
def test_corrections_that_come_at_once_make_one_question():
    question = make.question()

    def attempt(number):
        try:
            return correct(question, text=f"Is {number} a better number?")
        except Conflict:
            return None

    assert len(list(filter(None, make.at_once(4, attempt)))) == 1
    assert Question.objects.count() == 2


def test_a_withdrawn_question_that_was_redacted_cannot_be_added_again():
    question = make.question("Does my neighbour snore?")
    withdraw(question)
    redact_question(moderator=make.account(operator=True), question_id=question.pk)
    with pytest.raises(DuplicateQuestion):
        make.question("Does my neighbour snore?")
