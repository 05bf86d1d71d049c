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
from mindpixel.corpus.actions.importing import (
    ImportReport,
    build_source,
    get_or_create_source,
    invalidate_caches,
)
from mindpixel.corpus.models import PendingRecount, Question, Source, Vote, Voter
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

# An item as the file gives it: its id, and its text if there is one.
ItemKey = tuple[str, str]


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
    name = source_name or _choose_source_name(votes)
    source = build_source(name or "votes", licence=licence, credit=credit)
    with transaction.atomic():
        question_ids = _get_or_create_questions(votes, source, public, report)
        person_ids, answers = _get_or_create_people(votes, namespace=name)
        new_votes, conflicting = [], 0
        for vote in votes:
            question_and_person = (question_ids[vote.item, vote.text], person_ids[vote.voter])
            if question_and_person not in answers:
                answers[question_and_person] = _ANSWERS[vote.answer]
                new_votes.append((*question_and_person, vote))
            conflicting += answers[question_and_person] != _ANSWERS[vote.answer]
        if conflicting:
            report.add_note(
                conflicting,
                "duplicate differs from the same voter's first vote, which was kept. "
                "If this is another person under the same id, give their file its own --source.",
                "duplicates differ from the same voter's first vote, which was kept. "
                "If these are other people under the same ids, give their file its own --source.",
            )
        report.added, report.duplicates = len(new_votes), len(votes) - len(new_votes)
        if dry_run or not new_votes:
            transaction.set_rollback(True)
            return report
        insert_rows(Vote, _COLUMNS, _vote_rows(new_votes, progress))
        update_planner_statistics(Question, Vote, Voter, Person)
        for chunk in chunks(person_ids.values()):
            check_records.rebuild_check_records(chunk)
        PendingRecount.objects.bulk_create(
            (PendingRecount(question_id=pk) for pk in sorted({row[0] for row in new_votes})), batch_size=5000
        )
    settling.recount_pending(seconds=float("inf"))
    invalidate_caches()
    refitting.CACHED_CONSENSUS.rebuild()
    return report


def _choose_source_name(votes: Sequence[VoteRow]) -> str:
    """Name the source of a file whose items have only ids, since an id means something only in one source.

    A file that has the text of every question needs no source, and gets an empty name.
    """
    bare_ids = {vote.item for vote in votes if not vote.text}
    if not bare_ids:
        return ""
    sample = sorted(bare_ids)[:100]
    source_names = Question.objects.filter(source_ref__in=sample, wordless=False).values_list(
        "source", flat=True
    )
    for name in source_names.distinct().order_by("source"):
        if name and bare_ids <= set(
            Question.objects.filter(source=name).values_list("source_ref", flat=True)
        ):
            raise BadFile(
                f"These items could be the questions from {name}. If so, add --source {name}. "
                "If not, name a new source with --source."
            )
    # It is named after its contents, since two crowds' files are often both votes.csv.
    lines = sorted({f"{vote.item}\t{vote.voter}\t{vote.answer}" for vote in votes})
    return f"votes-{hashlib.sha256(clean_line(' '.join(lines)).encode()).hexdigest()[:8]}"


def _get_or_create_questions(
    votes: Sequence[VoteRow], source: Source, public: bool, report: ImportReport
) -> dict[ItemKey, int]:
    """Return the question id of each item, after adding the questions that the site lacks."""
    items = dict.fromkeys((vote.item, vote.text) for vote in votes)
    id_by_ref = dict(Question.objects.filter(source=source.name).values_list("source_ref", "pk"))
    matched_by_ref = {(ref, text): id_by_ref[ref] for ref, text in items if not text and ref in id_by_ref}
    texts = {
        (ref, text): text or _stand_in_text(ref, source.name)
        for ref, text in items
        if (ref, text) not in matched_by_ref
    }
    fingerprints = {item: fingerprint(text) for item, text in texts.items()}
    id_by_fingerprint = ids_by_fingerprint(list(fingerprints.values()))
    # Going backwards makes the first of several wordings the one that is kept.
    missing = {
        fingerprints[item]: item for item in reversed(texts) if fingerprints[item] not in id_by_fingerprint
    }
    if missing:
        get_or_create_source(source, report)
        report.add_note(
            len(missing),
            f"question was new, and belongs to the source {source.name}.",
            f"questions were new, and belong to the source {source.name}.",
        )
    for chunk in chunks(reversed(missing.values())):
        added = Question.objects.bulk_create(
            build_question(
                texts[ref, text], source_id=source.name, source_ref="" if text else ref[:100], public=public
            )
            for ref, text in chunk
        )
        id_by_fingerprint |= {
            fingerprints[item]: question.pk for item, question in zip(chunk, added, strict=True)
        }
    return matched_by_ref | {item: id_by_fingerprint[fingerprints[item]] for item in texts}


def _stand_in_text(ref: str, source: str) -> str:
    """Return a text for an item that has only an id.

    Ids that differ only in case or spacing are different items, while such texts would be one question. So
    an unusual id gets a hash added.
    """
    text = wordless_text(ref, source)
    if len(text) > MAX_LENGTH or not re.fullmatch(r"[a-z0-9_./:-]+", ref):
        text = wordless_text(f"{ref[:100]} #{hashlib.sha256(ref.encode()).hexdigest()[:8]}", source)
    return text


def _get_or_create_people(
    votes: Sequence[VoteRow], *, namespace: str
) -> tuple[dict[str, int], dict[tuple[int, int], int]]:
    """Return each voter's person id, and the answers that they have already, by question and person id."""
    pseudonyms = {
        voter: voter if _OUR_PSEUDONYM.fullmatch(voter) else pseudonym_for(f"import:{namespace}:{voter}")
        for voter in dict.fromkeys(vote.voter for vote in votes)
    }
    id_by_pseudonym: dict[str, int] = {}
    answers: dict[tuple[int, int], int] = {}
    for chunk in chunks(pseudonyms.values()):
        existing = dict(Person.objects.filter(pseudonym__in=chunk).values_list("pseudonym", "pk"))
        earlier_votes = Vote.objects.filter(person_id__in=existing.values())
        for question_id, person_id, answer in earlier_votes.values_list("question", "person", "answer"):
            answers[question_id, person_id] = answer
        added = Person.objects.bulk_create(Person(pseudonym=name) for name in chunk if name not in existing)
        id_by_pseudonym |= existing | {person.pseudonym: person.pk for person in added}
    return {voter: id_by_pseudonym[name] for voter, name in pseudonyms.items()}, answers


def _vote_rows(
    new_votes: Sequence[tuple[int, int, VoteRow]], progress: Progress | None
) -> Iterator[tuple[Any, ...]]:
    """Yield a row of `_COLUMNS` for each vote, and report progress on the way."""
    to_database = connection.ops.adapt_datetimefield_value
    now = to_database(timezone.now())
    for done, (question_id, person_id, vote) in enumerate(new_votes):
        if progress and done % 10_000 == 0:
            progress(done, len(new_votes))
        trust = Vote.Trust.AT_ONCE if vote.counted else Vote.Trust.NEVER
        cast_at = to_database(vote.created_at) if vote.created_at else now
        yield question_id, person_id, _ANSWERS[vote.answer], trust.value, vote.counted, cast_at, "", False
