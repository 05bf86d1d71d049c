"""Finding public questions by their words, through each database's own index."""

from itertools import combinations

from django.db import connection
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL
from rapidfuzz import fuzz

from mindpixel.core.terms import terms
from mindpixel.core.text import MAX_LENGTH, clean_line, fold_for_search
from mindpixel.corpus.models import Question, Status
from mindpixel.corpus.queries.questions import public_questions

PROVISIONAL = "provisional"
MAX_TERMS = 12
KEYWORDS = 4
CANDIDATES_EACH = 20
SIMILAR_ENOUGH = 62
# Words that say nothing about what a question is about.
_FRAME = frozenset(
    terms(
        "a an and any are as at be by can could did do does for from has have if in is it its most not "
        "of on or some than that the their there they this to usually was were when will with would "
        "you your"
    )
)


def search_questions(
    *,
    words: str = "",
    status: str = "",
    topic: str = "",
    language: str = "",
    before: int | None = None,
    limit: int,
) -> tuple[list[Question], int | None]:
    """A page of the public questions that hold every word, newest first, and the next page's `before`.

    No question is longer than MAX_LENGTH, so only that much of a search is read.
    """
    found = public_questions().order_by("-id")
    if words.strip():
        if not (wanted := terms(words[:MAX_LENGTH])[:MAX_TERMS]):
            return [], None
        condition, value = _holding(wanted)
        if connection.vendor == "sqlite":
            condition = f"corpus_question.id IN (SELECT rowid FROM corpus_search WHERE {condition})"
        found = found.filter(RawSQL(condition, [value], BooleanField()))
    if status == PROVISIONAL:
        found, status = found.filter(answer__isnull=False), Status.OPEN
    filters = {
        "status": status,
        "topic": clean_line(topic),
        "language": clean_line(language),
        "pk__lt": before,
    }
    page = list(found.filter(**{name: value for name, value in filters.items() if value})[: limit + 1])
    return page[:limit], page[limit - 1].pk if len(page) > limit else None


def similar_questions(text: str, *, limit: int = 3) -> list[Question]:
    """Public questions worded much like this. Only ever suggestions: a negation is worded alike too."""
    text = text[:MAX_LENGTH]
    found = terms(text, pairs=False)
    # Long words tend to be the rare ones. A candidate has all of these, or all but one.
    keywords = sorted([term for term in found if term not in _FRAME] or found, key=len, reverse=True)[
        :KEYWORDS
    ]
    if not keywords:
        return []
    groups = [keywords, *map(list, filter(None, combinations(keywords, len(keywords) - 1)))]
    conditions, values = zip(*map(_holding, groups), strict=True)
    rows = "rowid FROM corpus_search" if connection.vendor == "sqlite" else "id FROM corpus_question"
    ids = " UNION ".join(
        f"SELECT * FROM (SELECT {rows} WHERE {condition} LIMIT {CANDIDATES_EACH}) AS few"
        for condition in conditions
    )
    folded = fold_for_search(text)
    scored = []
    for question in public_questions().filter(pk__in=RawSQL(ids, values)):
        other = fold_for_search(question.text)
        likeness = (fuzz.token_sort_ratio(folded, other) + fuzz.token_set_ratio(folded, other)) / 2
        if likeness >= SIMILAR_ENOUGH:
            scored.append((-likeness, question.pk, question))
    return [question for *_, question in sorted(scored)[:limit]]


def _holding(wanted: list[str]) -> tuple[str, object]:
    """An SQL condition for holding all these terms, and its parameter."""
    if connection.vendor == "sqlite":
        return "corpus_search MATCH %s", " ".join(f'"{term}"' for term in wanted)
    return "corpus_terms(terms) @> %s::text[]", wanted
