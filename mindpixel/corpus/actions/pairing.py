"""Linking two questions as the halves of a pair, and keeping the link right when one of them changes."""

from collections.abc import Iterable

from django.db import transaction

from mindpixel.core.errors import Conflict, NotFound
from mindpixel.corpus.actions.caching import invalidate
from mindpixel.corpus.actions.seen import exclude_those_who_met
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries.caching import CORPUS, KEY
from mindpixel.corpus.rules.pairs import Half, why_cannot_pair
from mindpixel.db.bulk import update_rows


@transaction.atomic
def link_questions(*, first_id: int, second_id: int) -> None:
    """Make two questions a pair, or refuse with the rule that they break. Doing it again changes nothing.

    The caller decides who may do this.
    """
    locked = Question.objects.filter(pk__in=(first_id, second_id)).order_by("pk")
    halves = {question.pk: Half.of(question) for question in locked.select_for_update(no_key=True)}
    if halves.keys() != {first_id, second_id}:
        raise NotFound("There is no question with this id.")
    if halves[first_id].other_half_id == second_id:
        return
    if reason := why_cannot_pair(halves[first_id], halves[second_id]):
        raise Conflict(f"These questions cannot be a pair. {reason}", code="not_a_pair")
    save_links([(first_id, second_id)])
    invalidate(CORPUS, KEY)


def save_links(pairs: Iterable[tuple[int, int]]) -> None:
    """Store pairs of ids that have passed the rules. A half that was due to be unsealed is scheduled anew."""
    rows = ((other, None, pk) for pair in pairs for pk, other in (pair, pair[::-1]))
    update_rows(Question, ["pair_id", "unseal_at"], rows)


def move_link(old: Question, new: Question) -> None:
    """Let a question take the place of the one that it replaces in a pair, and in that pair's pool.

    The caller has locked both halves.
    """
    if old.pair_id is None:
        return
    other_half = Question.objects.get(pk=old.pair_id)
    exclude_those_who_met(old, other_half)
    Question.objects.filter(pk=old.pk).update(pair=None)
    Question.objects.filter(pk=new.pk).update(pair=other_half, pool=old.pool, unseal_at=old.unseal_at)
    Question.objects.filter(pk=other_half.pk).update(pair=new)
    invalidate(CORPUS, KEY)


def unlink(question: Question) -> None:
    """End the question's pair, if it has one. Those who have met one half are still not dealt the other.

    The caller has locked both halves.
    """
    if question.pair_id is None:
        return
    other_half = Question.objects.get(pk=question.pair_id)
    exclude_those_who_met(question, other_half)
    exclude_those_who_met(other_half, question)
    Question.objects.filter(pk__in=(question.pk, other_half.pk)).update(pair=None)
    invalidate(CORPUS, KEY)


def unlink_if_broken(question: Question) -> None:
    """End the question's pair if a change to the question has broken one of the rules."""
    # A moderator's removal of the other half can be reversed, so it ends nothing.
    if question.pair and why_cannot_pair(Half.of(question), Half.of(question.pair)._replace(removed=False)):
        unlink(question)
