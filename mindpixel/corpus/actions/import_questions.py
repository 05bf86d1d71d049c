"""Loading questions: the starter set, and other people's files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db import IntegrityError, transaction

from mindpixel.core.errors import Conflict, Refusal
from mindpixel.core.text import DEFAULT_LANGUAGE, clean_line, fingerprint
from mindpixel.corpus.actions import caching
from mindpixel.corpus.models import CROWD, OWN_LICENCE, STARTER, Moderation, Pool, Question, Source
from mindpixel.corpus.queries import caching as caching_queries
from mindpixel.corpus.queries.questions import ids_by_fingerprint
from mindpixel.corpus.rules import starter
from mindpixel.corpus.rules.status import build_question
from mindpixel.db.bulk import chunks, insert_instances, update_planner_statistics
from mindpixel.files.questions import QuestionRow
from mindpixel.files.rows import Progress, Rejected

MAX_SOURCE_NAME = 100


@dataclass
class ImportReport:
    added: int = 0
    duplicates: int = 0
    rejected: list[Rejected] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def load_starter(*, only_if_empty: bool = True) -> int:
    """Returns how many questions were added."""
    if only_if_empty and Question.objects.exists():
        return 0
    added = [
        build_question(item.text, topic=item.topic, imported_answer=item.answer, source_id=STARTER)
        for item in starter.load_mindpixels()
    ]
    known = ids_by_fingerprint([str(question.fingerprint) for question in added])
    added = [question for question in added if question.fingerprint not in known]
    try:
        with transaction.atomic():
            _keep_starter_source()
            insert_instances(Question, added)
    except IntegrityError:
        # Another process started at the same time.
        return 0
    invalidate_caches()
    return len(added)


def import_questions(
    rows: Iterable[QuestionRow | Rejected],
    *,
    source: Source,
    public: bool = False,
    sealed: bool = False,
    language: str = DEFAULT_LANGUAGE,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """Add the rows that are new, all or none. The whole file is read before anything is written."""
    report = ImportReport()
    new, old = _sort_rows(rows, report)
    report.added = len(new)
    if contested := sum(row.contested for row in new.values()):
        report.notes.append(f"{contested:,} are contested in the file itself, so they enter no battery.")
    if sealed and (exposed := sum(question.pool != Pool.SEALED for _, question in old)):
        report.notes.append(f"{exposed:,} are in the practice pool already, and stay unsealed.")
    hidden = [
        question.pk
        for row, question in (old if public else ())
        if row.public
        and (question.public, question.pool, question.source_id)
        == (False, Pool.PRACTICE, _source_for(row, source).name)
    ]
    if hidden:
        report.notes.append(f"{len(hidden):,} from an earlier import of this source become public.")
    if dry_run or not (new or hidden):
        return report
    with transaction.atomic():
        for ids in chunks(hidden):
            Question.objects.filter(pk__in=ids).update(public=True)
        sources = {row.origin: row for row in new.values()}
        names = {
            origin: get_or_create_source(_source_for(row, source), report) for origin, row in sources.items()
        }
        # Another site's starter questions stay starter questions, so that this one has anchors.
        if starters := {item[:2] for item in starter.load_mindpixels() if STARTER in names}:
            _keep_starter_source()

        def question(row: QuestionRow) -> Question:
            is_starter = row.origin == STARTER and (row.text, row.answer) in starters
            return build_question(
                row.text,
                topic=row.topic,
                language=row.language or language,
                pool=Pool.SEALED if sealed else Pool.PRACTICE,
                public=public and row.public,
                source_id=STARTER if is_starter else names[row.origin],
                source_ref=row.ref,
                imported_answer=row.answer,
                imported_contested=row.contested,
                moderation=row.status if row.status in Moderation.values else Moderation.NONE,
            )

        done = 0
        for chunk in chunks(new.values()):
            insert_instances(Question, [question(row) for row in chunk])
            if progress:
                progress(done := done + len(chunk), len(new))
    invalidate_caches()
    return report


def build_source(name: str, *, licence: str = "", credit: str = "") -> Source:
    """An unsaved source."""
    source = Source(name=clean_line(name), licence=clean_line(licence), credit=clean_line(credit))
    if source.name.lower() in ("", CROWD, STARTER) or len(source.name) > MAX_SOURCE_NAME:
        raise Refusal(
            f"Give the source a name of 1 to {MAX_SOURCE_NAME} characters with --source, "
            f"other than {CROWD!r} and {STARTER!r}."
        )
    if len(source.licence) > 200 or len(source.credit) > 1000:
        raise Refusal("A licence has at most 200 characters, and a credit 1,000.")
    return source


def get_or_create_source(source: Source, report: ImportReport) -> str:
    """Store it, or join the one of that name if their terms agree. Returns the name."""
    terms = {"licence": source.licence, "credit": source.credit}
    stored, created = Source.objects.get_or_create(name=source.name, defaults=terms)
    if any(given and given != getattr(stored, name) for name, given in terms.items()):
        raise Conflict(
            f"The source {stored} exists with another licence or credit. Name a new one with --source."
        )
    if not created:
        report.notes.append(f"They join the source {stored} (licence: {stored.licence or 'not stated'}).")
    return stored.name


def _keep_starter_source() -> None:
    Source.objects.get_or_create(name=STARTER, defaults={"licence": OWN_LICENCE, "credit": starter.CREDIT})


def invalidate_caches() -> None:
    """Let batteries and statistics see an import at once, whether or not a worker runs."""
    caching.invalidate(caching_queries.CORPUS, caching_queries.KEY)
    update_planner_statistics()
    caching.CACHED_STATISTICS.rebuild()


def _sort_rows(
    rows: Iterable[QuestionRow | Rejected], report: ImportReport
) -> tuple[dict[str, QuestionRow], list[tuple[QuestionRow, Any]]]:
    """The new rows by fingerprint, and those that the site has, each with some of its question's columns."""
    new: dict[str, QuestionRow] = {}
    old, unused = [], []
    for row in rows:
        if isinstance(row, Rejected):
            report.rejected.append(row)
        elif (first := new.setdefault(fingerprint(row.text), row)) is not row:
            report.duplicates += 1
            if row.answer not in (None, first.answer):
                unused.append(row.line)
    for chunk in chunks(list(new)):
        columns = ("pk", "fingerprint", "imported_answer", "public", "pool", "source_id")
        for question in Question.objects.filter(fingerprint__in=chunk).values_list(*columns, named=True):
            report.duplicates += 1
            old.append((row := new.pop(str(question.fingerprint)), question))
            if row.answer not in (None, question.imported_answer):
                unused.append(row.line)
    if unused:
        lines = ", ".join(map(str, sorted(unused)[:10])) + (", …" if len(unused) > 10 else "")
        report.notes.append(
            f"{len(unused):,} duplicates give an answer that their first copy does not, and it was not used "
            f"(lines {lines})."
        )
    return new, old


def _source_for(row: QuestionRow, source: Source) -> Source:
    """Another site's export holds several sources, each with its own licence and credit."""
    if not row.origin:
        return source
    return Source(
        name=f"{source.name}/{clean_line(row.origin)}"[:200],
        licence=clean_line(row.licence)[:200] or source.licence,
        credit=clean_line(row.credit)[:1000] or source.credit,
    )
