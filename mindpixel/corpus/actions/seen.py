"""Recording the questions that a person has met outside a vote."""

from collections.abc import Iterable

from mindpixel.corpus.models import Question, SeenQuestion
from mindpixel.db.bulk import chunks
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person


def mark_seen(*, person: Person, question_ids: Iterable[int], answer_shown: bool = True) -> None:
    """Record that the person met these questions outside a vote, so that none of them is dealt to them."""
    person = get_or_create_guest(person)
    rows = [
        SeenQuestion(person=person, question_id=pk, answer_shown=answer_shown)
        for pk in sorted(set(question_ids))
    ]
    if answer_shown:
        SeenQuestion.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["person", "question"], update_fields=["answer_shown"]
        )
    else:
        SeenQuestion.objects.bulk_create(rows, ignore_conflicts=True)


def exclude_those_who_met(met: Question, other: Question) -> None:
    """Keep the other question from those who wrote, voted on or saw this one."""
    shown = dict(SeenQuestion.objects.filter(question=met).values_list("person", "answer_shown"))
    shown |= dict.fromkeys(met.votes.values_list("person", flat=True), not met.sealed)
    if met.author_id and met.author_id != other.author_id:
        shown[met.author_id] = True
    SeenQuestion.objects.bulk_create(
        (SeenQuestion(person_id=pk, question=other, answer_shown=shown[pk]) for pk in shown),
        ignore_conflicts=True,
    )


def copy_seen(*, guest: Person, account: Person) -> None:
    """Keep out of an account's deals the questions that its owner met as a guest, before signing in."""
    if not (guest.pk and guest.guest_key) or guest == account:
        return
    met = (
        SeenQuestion.objects.filter(person=guest).values_list("question_id", flat=True),
        guest.votes.values_list("question_id", flat=True),
        guest.questions.values_list("pk", flat=True),
    )
    for question_ids in chunks(set().union(*met)):
        mark_seen(person=account, question_ids=question_ids)
