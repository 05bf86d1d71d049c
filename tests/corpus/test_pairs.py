from datetime import timedelta

import pytest
from django.test import Client

from mindpixel.core.errors import Conflict, NotFound
from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import correcting, dealing, flagging, moderating, seen
from mindpixel.corpus.actions.pairing import link_questions
from mindpixel.corpus.models import Question, Vote, name_pair
from mindpixel.corpus.queries.dealing import find_votable, has_anchors_left
from mindpixel.corpus.queries.questions import battery_pairs
from mindpixel.corpus.queries.voters import knows_any_answer
from mindpixel.upkeep.redacting import redact_question
from mindpixel.upkeep.unsealing import unseal
from tests.support import make, pages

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


def sealed_pair():
    yes, no = contributed_pair()
    Question.objects.filter(pk__in=(yes.pk, no.pk)).update(pool="sealed")
    return make.fresh(yes), make.fresh(no)


def imported_pair(**options):
    make.imported({"Is ice cold?": True, "Is ice hot?": False}, **options)
    return link(*Question.objects.filter(text__startswith="Is ice").order_by("pk"))


def pools(*questions):
    return {make.fresh(question).pool for question in questions}


def correct(question, **changes):
    fields = {"text": question.text, "answer": question.author_answer, **changes}
    return correcting.correct_question(person=question.author, question_id=question.pk, **fields)


@pytest.mark.parametrize("way", ["voted", "wrote", "flagged", "shown"])
def test_whoever_has_met_one_half_is_not_dealt_the_other(way):
    yes, no = contributed_pair()
    person = yes.author if way == "wrote" else make.guest()
    if way == "voted":
        make.vote(yes, person=person)
    elif way == "flagged":
        flagging.flag_question(person=person, ticket=make.ticket(person, yes), reason="unclear")
    elif way == "shown":
        seen.mark_seen(person=person, question_ids=[yes.pk])
    assert dealing.deal_question(person=person) is None
    assert knows_any_answer(person, [no.pk]) == (way != "flagged")
    assert find_votable(make.guest(), no.pk) == no


def test_the_other_half_is_no_check_and_no_recheck(public_site):
    yes, no = imported_pair()
    moderating.mark_anchor(moderator=make.account(operator=True), question_id=no.pk, answer=False)
    person = make.guest()
    assert has_anchors_left(person, "en")
    make.vote(yes, person=person)
    assert not has_anchors_left(person, "en")
    assert dealing.deal_question(person=person) is None


@pytest.mark.django_db(transaction=True)
def test_of_two_tabs_with_a_half_each_only_one_can_vote():
    halves, person = contributed_pair(), make.guest()

    def vote(tab):
        try:
            return make.vote(
                halves[tab], person=type(person).objects.get(pk=person.pk)
            ).vote.get_answer_display()
        except Conflict as refusal:
            return refusal.code

    assert sorted(make.at_once(2, vote)) == ["not_votable", "yes"]
    assert Vote.objects.count() == 1


def test_an_answer_that_only_the_cookie_remembers_keeps_the_other_half_away(client):
    yes, no = imported_pair(public=True)
    dealt = pages.shown_question(Client().get("/vote/"))
    client.get("/questions/", {"q": "hot" if dealt == yes.text else "cold"})
    page = client.get("/vote/").text
    assert yes.text not in page
    assert no.text not in page


@pytest.mark.parametrize("keep_answer", [True, False])
def test_a_rewording_takes_its_place_in_the_pair_until_it_is_reversed(keep_answer):
    (old, other), moderator, reader = imported_pair(), make.account(operator=True), make.guest()
    seen.mark_seen(person=reader, question_ids=[old.pk])
    decision = moderating.reword_question(
        moderator=moderator, question_id=old.pk, text="Is ice chilly?", keep_answer=keep_answer
    )
    new = make.fresh(decision.replacement)
    assert (make.fresh(old).pair, new.pair, make.fresh(other).pair) == (None, other, new)
    assert battery_pairs(pool="practice").exists() == keep_answer
    assert dealing.deal_question(person=reader) is None
    moderating.reverse_decision(moderator=moderator, decision_id=decision.pk)
    assert (make.fresh(old).pair, make.fresh(new).pair, make.fresh(other).pair) == (other, None, old)


def test_a_removed_half_leaves_pair_batteries_until_it_is_restored():
    (yes, no), moderator = imported_pair(), make.account(operator=True)
    decision = moderating.remove_question(moderator=moderator, question_id=no.pk)
    assert not battery_pairs(pool="practice").exists()
    assert make.fresh(yes).answer is True
    moderating.reverse_decision(moderator=moderator, decision_id=decision.pk)
    assert list(battery_pairs(pool="practice")) == [yes]


@pytest.mark.parametrize(
    ("changes", "stays"),
    [
        ({"text": "Is it worded anew?"}, True),
        ({"topic": "nature"}, True),
        ({"answer": False}, False),
        ({"text": "Is it worded anew?", "answer": False}, False),
        ({"language": "fr"}, False),
    ],
)
def test_a_corrected_half_stays_in_its_pair_if_the_rules_still_hold(changes, stays):
    (yes, no), voter = contributed_pair(), make.guest()
    make.vote(yes, person=voter)
    corrected = make.fresh(correct(yes, **changes))
    assert (corrected.pair, make.fresh(no).pair) == ((no, corrected) if stays else (None, None))
    assert find_votable(voter, no.pk) is None


@pytest.mark.parametrize("way", ["withdrawn", "redacted"])
def test_a_half_that_is_gone_for_good_frees_the_other_but_not_for_its_voters(way, site_home):
    (yes, no), voter = contributed_pair(), make.guest()
    make.vote(yes, person=voter)
    if way == "withdrawn":
        correcting.withdraw_question(person=yes.author, question_id=yes.pk)
    else:
        redact_question(moderator=make.account(operator=True), question_id=yes.pk)
    assert (make.fresh(yes).pair, make.fresh(no).pair) == (None, None)
    assert find_votable(voter, no.pk) is find_votable(yes.author, no.pk) is None
    assert link(no, make.question(answer=True))[0].pair


def test_a_sealed_half_cannot_be_corrected_to_a_wording_that_has_been_public():
    yes, no = sealed_pair()
    public = make.question("Was this public?")
    correcting.withdraw_question(person=public.author, question_id=public.pk)
    with pytest.raises(Conflict, match="has been public"):
        correct(yes, text=public.text)
    assert (make.fresh(yes).pair, yes.withdrawn_at, pools(yes, no)) == (no, None, {"sealed"})


def test_a_refusal_to_link_does_not_depend_on_a_sealed_key():
    first, second = make.question(answer=True), make.question(answer=False)
    Question.objects.update(pool="sealed")
    make.votes(make.fresh(first), [NO] * 5)
    assert link(first, second)[0].pair == second


def test_halves_are_unsealed_together_when_either_is_due(settings):
    (yes, no), untouched = sealed_pair(), sealed_pair()
    Question.objects.filter(pk=no.pk).update(exposure=settings.SEALED_EXPOSURE)
    unseal()
    assert (pools(yes, no), pools(*untouched)) == ({"practice"}, {"sealed"})


def test_a_contribution_stays_sealed_with_its_imported_half(settings, clock):
    contributed = make.question(answer=True)
    Question.objects.update(pool="sealed")
    make.imported({"Is it imported?": False}, sealed=True)
    halves = link(contributed, Question.objects.get(text="Is it imported?"))
    clock.shift(timedelta(days=settings.SEALED_DAYS + 1))
    unseal()
    assert pools(*halves) == {"sealed"}


def test_reversing_a_rewording_puts_the_old_wording_in_the_pool_of_its_pair(settings):
    (old, other), moderator = sealed_pair(), make.account(operator=True)
    decision = moderating.reword_question(moderator=moderator, question_id=old.pk, text="Is it worded anew?")
    Question.objects.filter(pk=other.pk).update(exposure=settings.SEALED_EXPOSURE)
    unseal()
    moderating.reverse_decision(moderator=moderator, decision_id=decision.pk)
    assert pools(old, other) == {"practice"}


def shows_link(client, question):
    return "Its other half" in client.get(f"/questions/{question.pk}/").text


def names_in_api(client):
    return [question["pair"] for question in client.get("/api/v1/questions").json()["results"]]


def test_the_link_is_shown_only_once_both_answers_are(client):
    yes, no = contributed_pair()
    make.votes(yes, [YES] * 5)
    assert not shows_link(client, yes)
    assert not shows_link(client, no)
    assert names_in_api(client) == [None, None]
    make.votes(no, [NO] * 5)
    assert shows_link(client, yes)
    assert f'href="/questions/{yes.pk}/"' in client.get(f"/questions/{no.pk}/").text
    name = name_pair(yes.pk, no.pk)
    assert names_in_api(client) == [name, name]
    assert client.get(f"/api/v1/questions/{no.pk}").json()["pair"] == name


def test_a_private_half_is_not_shown_beside_a_public_one(client):
    yes, no = imported_pair(public=True)
    Question.objects.filter(pk=no.pk).update(public=False)
    assert no.text not in client.get(f"/questions/{yes.pk}/").text
    assert names_in_api(client) == [None]


def test_an_author_sees_the_link_of_a_sealed_pair_only_if_they_wrote_both_halves(client):
    (yes, no), author = sealed_pair(), make.account()
    make.votes(yes, [YES] * 5)
    make.votes(no, [NO] * 5)
    client.force_login(author)
    for half, shown in ((yes, False), (no, True)):
        Question.objects.filter(pk=half.pk).update(author=author)
        assert shows_link(client, yes) == shown
