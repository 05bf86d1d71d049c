"""Finding public questions by their words, through each database's own index."""

from itertools import combinations

from django.db import connection
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL
from rapidfuzz import fuzz

from mindpixel.core.terms import extract_search_terms
from mindpixel.core.text import MAX_LENGTH, clean_line, fold_for_search
from mindpixel.corpus.models import IS_PROVISIONAL, Question
from mindpixel.corpus.queries.questions import public_questions

PROVISIONAL = "provisional"
MAX_TERMS = 12
MAX_KEYWORDS = 4
CANDIDATES_PER_GROUP = 20
MIN_SIMILARITY = 62
# Words that say nothing about what a question is about.
_STOP_WORDS = frozenset(
    extract_search_terms(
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
    """Return a page of the public questions with every word, newest first, and the next page's `before`.

    No question is longer than MAX_LENGTH, so only that much of a search is read.
    """
    matches = public_questions().order_by("-id")
    if words.strip():
        if not (wanted := extract_search_terms(words[:MAX_LENGTH])[:MAX_TERMS]):
            return [], None
        condition, value = _match_condition(wanted)
        if connection.vendor == "sqlite":
            condition = f"corpus_question.id IN (SELECT rowid FROM corpus_search WHERE {condition})"
        matches = matches.filter(RawSQL(condition, [value], BooleanField()))
    if status == PROVISIONAL:
        matches, status = matches.filter(IS_PROVISIONAL), ""
    filters = {
        "status": status,
        "topic": clean_line(topic),
        "language": clean_line(language),
        "pk__lt": before,
    }
    page = list(matches.filter(**{name: value for name, value in filters.items() if value})[: limit + 1])
    return page[:limit], page[limit - 1].pk if len(page) > limit else None


def similar_questions(text: str, *, limit: int = 3) -> list[Question]:
    """Return the public questions that are worded most like this text.

    They are only suggestions, because a question and its negation are also worded alike.
    """
    text = text[:MAX_LENGTH]
    all_terms = extract_search_terms(text, pairs=False)
    # Long words tend to be the rare ones. A candidate has all of these, or all but one.
    content_terms = [term for term in all_terms if term not in _STOP_WORDS] or all_terms
    keywords = sorted(content_terms, key=len, reverse=True)[:MAX_KEYWORDS]
    if not keywords:
        return []
    groups = [keywords, *map(list, filter(None, combinations(keywords, len(keywords) - 1)))]
    conditions, values = zip(*map(_match_condition, groups), strict=True)
    rows = "rowid FROM corpus_search" if connection.vendor == "sqlite" else "id FROM corpus_question"
    ids = " UNION ".join(
        f"SELECT * FROM (SELECT {rows} WHERE {condition} LIMIT {CANDIDATES_PER_GROUP}) AS few"
        for condition in conditions
    )
    folded = fold_for_search(text)
    scored = []
    for question in public_questions().filter(pk__in=RawSQL(ids, values)):
        other = fold_for_search(question.text)
        similarity = (fuzz.token_sort_ratio(folded, other) + fuzz.token_set_ratio(folded, other)) / 2
        if similarity >= MIN_SIMILARITY:
            scored.append((-similarity, question.pk, question))
    return [question for *_, question in sorted(scored)[:limit]]


def _match_condition(wanted: list[str]) -> tuple[str, object]:
    """Return an SQL condition that matches the questions with all these terms, and its parameter."""
    if connection.vendor == "sqlite":
        return "corpus_search MATCH %s", " ".join(f'"{term}"' for term in wanted)
    return "corpus_terms(terms) @> %s::text[]", wanted
