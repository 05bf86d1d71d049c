"""Who may see a question's answer."""

from mindpixel.corpus.models import Question
from mindpixel.people.models import Person


def may_see_answer(person: Person, question: Question) -> bool:
    """Return whether a page may show this person the question's answer and tally, once it has them."""
    return person.is_staff or not question.sealed
