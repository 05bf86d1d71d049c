"""Who may see a question's answer, and who may change the question."""

from django.conf import settings

from mindpixel.core.settling import Tally
from mindpixel.corpus.models import Moderation, Question
from mindpixel.people.models import Person


def may_see_answer(person: Person, question: Question) -> bool:
    """Return whether a page may show this person the question's answer and tally, once it has them."""
    return person.is_staff or not question.sealed


def why_author_cannot_change(question: Question, tally: Tally) -> str:
    """Return why the author can no longer correct or withdraw the question, or an empty string if they can.

    This reads the tally and not the status, since a held question may have been decided before it was held.
    """
    if question.withdrawn_at:
        return "You have already corrected it." if question.corrected_to_id else "You have withdrawn it."
    if question.moderation == Moderation.REMOVED:
        return "A moderator took it down or reworded it."
    if question.sealed:
        # Only the number of votes is used, which the author sees anyway. No fewer could have decided it.
        too_late = tally.total >= settings.QUORUM
        return "It is sealed, and has had enough votes to be used in tests." if too_late else ""
    if tally.answer(settings.QUORUM) is not None or tally.contested(settings.QUORUM):
        return "The votes have decided it."
    return "" if question.marked_answer is None else "A moderator has confirmed its answer."
