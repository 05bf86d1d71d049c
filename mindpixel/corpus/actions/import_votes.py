"""Loading votes that were cast elsewhere."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from mindpixel.core.errors import BadFile
from mindpixel.core.text import MAX_LENGTH, clean_line, fingerprint
from mindpixel.corpus.actions import check_records, refitting, settling
from mindpixel.corpus.actions.import_questions import (
    ImportReport,
    build_source,
    get_or_create_source,
    invalidate_caches,
)
from mindpixel.corpus.models import PendingRecount, Question, Source, Vote
from mindpixel.corpus.queries.questions import ids_by_fingerprint
from mindpixel.corpus.rules.status import build_question, wordless_text
from mindpixel.db.bulk import chunks, insert_rows, update_planner_statistics
from mindpixel.files.rows import Progress, Rejected
from mindpixel.files.votes import VoteRow
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import pseudonym_for

_ANSWERS = {answer.label: answer.value for answer in Vote.Answer}
_COLUMNS = ("question_id", "person_id", "answer", "trust", "counted", "created_at", "address", "withdrawn")
_OUR_PSEUDONYM = re.compile(r"p[0-9a-f]{19}")


def import_votes(
    rows: Iterable[VoteRow | Rejected],
    *,
    source_name: str = "",
    licence: str = "",
    credit: str = "",
    public: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """Add the votes that are new, all or none, with the questions and voters that they need."""
    report = ImportReport()
    votes: list[VoteRow] = []
    for row in rows:
        if isinstance(row, Rejected):
            report.rejected.append(row)
        else:
            votes.append(row)
    name = source_name or _source_of(votes)
    source = build_source(name or "votes", licence=licence, credit=credit)
    with transaction.atomic():
        questions = _questions(votes, source, public, report)
        people, cast = _people(votes, namespace=name)
        new, differing = [], 0
        for vote in votes:
            if (pair := (questions[vote.item, vote.text], people[vote.voter])) not in cast:
                cast[pair] = _ANSWERS[vote.answer]
                new.append((*pair, vote))
            differing += cast[pair] != _ANSWERS[vote.answer]
        if differing:
            report.notes.append(
                f"{differing:,} duplicates differ from the same voter's first vote, which was kept. "
                "If these are other people under the same ids, give their file its own --source."
            )
        report.added, report.duplicates = len(new), len(votes) - len(new)
        if dry_run or not new:
            transaction.set_rollback(True)
            return report
        insert_rows(Vote, _COLUMNS, _vote_rows(new, progress))
        update_planner_statistics()
        for chunk in chunks(people.values()):
            check_records.rebuild_check_records(chunk)
        PendingRecount.objects.bulk_create(
            (PendingRecount(question_id=pk) for pk in sorted({row[0] for row in new})), batch_size=5000
        )
    settling.recount_pending(seconds=float("inf"))
    invalidate_caches()
    refitting.CACHED_CONSENSUS.rebuild()
    return report


def _source_of(votes: Sequence[VoteRow]) -> str:
    """Bare ids mean something only within one source. A file whose questions are spelled out needs none."""
    bare = {vote.item for vote in votes if not vote.text}
    if not bare:
        return ""
    sample = sorted(bare)[:100]
    holders = Question.objects.filter(source_ref__in=sample, wordless=False).values_list("source", flat=True)
    for name in holders.distinct().order_by("source"):
        if name and bare <= set(Question.objects.filter(source=name).values_list("source_ref", flat=True)):
            raise BadFile(
                f"These items could be the questions from {name}. If so, add --source {name}. "
                "If not, name a new source with --source."
            )
    # Named after its contents, since two crowds' files are often both votes.csv.
    lines = sorted({f"{vote.item}\t{vote.voter}\t{vote.answer}" for vote in votes})
    return f"votes-{hashlib.sha256(clean_line(' '.join(lines)).encode()).hexdigest()[:8]}"


def _questions(
    votes: Sequence[VoteRow], source: Source, public: bool, report: ImportReport
) -> dict[tuple[str, str], int]:
    """The question id for each (item, text), adding the questions that the site lacks."""
    items = dict.fromkeys((vote.item, vote.text) for vote in votes)
    by_ref = dict(Question.objects.filter(source=source.name).values_list("source_ref", "pk"))
    ids = {(item, text): by_ref[item] for item, text in items if not text and item in by_ref}
    texts = {key: key[1] or _stand_in(key[0], source.name) for key in items if key not in ids}
    keys = {key: fingerprint(text) for key, text in texts.items()}
    known = ids_by_fingerprint(list(keys.values()))
    missing = {keys[key]: key for key in reversed(texts) if keys[key] not in known}
    if missing:
        get_or_create_source(source, report)
        report.notes.append(f"{len(missing):,} questions were new, and belong to the source {source.name}.")
    for chunk in chunks(reversed(missing.values())):
        added = Question.objects.bulk_create(
            build_question(
                texts[key], source_id=source.name, source_ref="" if key[1] else key[0][:100], public=public
            )
            for key in chunk
        )
        known |= {keys[key]: question.pk for key, question in zip(chunk, added, strict=True)}
    return ids | {key: known[mark] for key, mark in keys.items()}


def _stand_in(item: str, source: str) -> str:
    """Ids that differ only in case or spacing are different items, though such questions would not be."""
    text = wordless_text(item, source)
    if len(text) > MAX_LENGTH or not re.fullmatch(r"[a-z0-9_./:-]+", item):
        text = wordless_text(f"{item[:100]} #{hashlib.sha256(item.encode()).hexdigest()[:8]}", source)
    return text


def _people(votes: Sequence[VoteRow], *, namespace: str) -> tuple[dict[str, int], dict[tuple[int, int], int]]:
    """Each voter's person id, and the votes that they have already, by (question, person)."""
    pseudonyms = {
        voter: voter if _OUR_PSEUDONYM.fullmatch(voter) else pseudonym_for(f"import:{namespace}:{voter}")
        for voter in dict.fromkeys(vote.voter for vote in votes)
    }
    ids: dict[str, int] = {}
    cast: dict[tuple[int, int], int] = {}
    for chunk in chunks(pseudonyms.values()):
        found = dict(Person.objects.filter(pseudonym__in=chunk).values_list("pseudonym", "pk"))
        earlier = Vote.objects.filter(person_id__in=found.values()).values_list(
            "question", "person", "answer"
        )
        cast |= {(question, person): answer for question, person, answer in earlier}
        added = Person.objects.bulk_create(Person(pseudonym=name) for name in chunk if name not in found)
        ids |= found | {person.pseudonym: person.pk for person in added}
    return {voter: ids[name] for voter, name in pseudonyms.items()}, cast


def _vote_rows(
    new: Sequence[tuple[int, int, VoteRow]], progress: Progress | None
) -> Iterator[tuple[Any, ...]]:
    moment = connection.ops.adapt_datetimefield_value
    now = moment(timezone.now())
    for done, (question_id, person_id, vote) in enumerate(new):
        if progress and done % 10_000 == 0:
            progress(done, len(new))
        trust = Vote.Trust.AT_ONCE if vote.counted else Vote.Trust.NEVER
        cast_at = moment(vote.created_at) if vote.created_at else now
        yield question_id, person_id, _ANSWERS[vote.answer], trust.value, vote.counted, cast_at, "", False
