"""Adding a question."""

from django.conf import settings
from django.db import IntegrityError, transaction

from mindpixel.core.errors import Conflict
from mindpixel.core.languages import is_known_language
from mindpixel.core.randomness import SECURE_RANDOM
from mindpixel.core.text import DEFAULT_LANGUAGE, DEFAULT_TOPIC, clean_language, clean_question, clean_topic
from mindpixel.core.word_filter import find_suspect_word
from mindpixel.corpus.actions import moderating
from mindpixel.corpus.models import PendingRecount, Pool, Question, Status
from mindpixel.corpus.queries import statistics
from mindpixel.corpus.rules.status import build_question
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.models import Person
from mindpixel.people.rules.permissions import require_not_banned

# Until this many contributions have settled, every question goes to the practice pool.
SETTLED_BEFORE_SEALING = 500

_DEFAULT_LABELS = (DEFAULT_TOPIC, DEFAULT_LANGUAGE)


class DuplicateQuestion(Conflict):
    """The site has this question already."""

    code = "duplicate"

    def __init__(self, existing: Question) -> None:
        super().__init__("Good question! Someone thought of it before you, so we have it already.")
        self.existing = existing


def contribute_question(
    *, person: Person, text: str, answer: bool, topic: str = "", language: str = ""
) -> Question:
    """Save a person's new question with their own answer, and hold it for a moderator if need be."""
    require_not_banned(person)
    question = build_question(
        clean_question(text),
        author_answer=answer,
        pool=_choose_pool(),
        topic=clean_topic(topic),
        language=clean_language(language),
    )
    reasons = _reasons_to_hold(question)
    try:
        with transaction.atomic():
            question.author = get_or_create_guest(person)
            question.save()
            PendingRecount.objects.create(question=question)
            if reasons:
                moderating.hold_question(question_id=question.pk, reason=" ".join(reasons))
                question.refresh_from_db()
    except IntegrityError:
        raise DuplicateQuestion(Question.objects.get(fingerprint=question.fingerprint)) from None
    return question


def _reasons_to_hold(question: Question) -> list[str]:
    """Return the reasons for a moderator to see the question first. Any of its fields is shown to others."""
    reasons = ["All new questions are held."] if settings.HOLD_ALL else []
    labels = [label for label in (question.topic, question.language) if label not in _DEFAULT_LABELS]
    # A label has hyphens where a listed phrase has spaces.
    fields = [question.text, *labels, *(label.replace("-", " ") for label in labels)]
    if word := next(
        filter(None, (find_suspect_word(field, also=settings.HOLD_WORDS) for field in fields)), ""
    ):
        reasons.append(f"The word filter matched “{word[:60]}”.")
    # A code that the site already lists was imported, or approved by a moderator.
    if not (
        is_known_language(question.language) or question.language in statistics.get_statistics()["languages"]
    ):
        reasons.append(f"The language code “{question.language}” is not a known one.")
    return reasons


def _choose_pool() -> str:
    """Seal a share of a public site's new questions, once it has enough settled ones."""
    if settings.SITE_URL and SECURE_RANDOM.random() < settings.SEALED_SHARE:
        settled = Question.objects.filter(source=None, status=Status.SETTLED)
        if settled[SETTLED_BEFORE_SEALING - 1 :].exists():
            return Pool.SEALED
    return Pool.PRACTICE
