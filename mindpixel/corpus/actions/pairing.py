"""Linking two questions as the halves of a pair."""

from django.db import transaction

from mindpixel.core.errors import Conflict, NotFound
from mindpixel.corpus.actions.caching import invalidate
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries.caching import CORPUS, KEY
from mindpixel.corpus.rules.pairs import why_cannot_pair


@transaction.atomic
def link_questions(*, first_id: int, second_id: int) -> None:
    """Make two questions a pair, or refuse with the rule that they break. Doing it again changes nothing.

    The caller decides who may do this.
    """
    locked = Question.objects.filter(pk__in=(first_id, second_id)).order_by("pk")
    halves = {half.pk: half for half in locked.select_for_update(no_key=True)}
    if halves.keys() != {first_id, second_id}:
        raise NotFound("There is no question with this id.")
    if halves[first_id].pair_id == second_id:
        return
    if reason := why_cannot_pair(halves[first_id], halves[second_id]):
        raise Conflict(f"These questions cannot be a pair. {reason}", code="not_a_pair")
    Question.objects.filter(pk=first_id).update(pair=second_id)
    Question.objects.filter(pk=second_id).update(pair=first_id)
    invalidate(CORPUS, KEY)
