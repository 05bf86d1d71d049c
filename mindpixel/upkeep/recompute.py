"""Rebuilding every derived figure from the votes."""

import numpy as np

from mindpixel.corpus.actions import caching, check_records, refitting, settling
from mindpixel.corpus.queries import audit
from mindpixel.corpus.queries import caching as caching_queries
from mindpixel.db import locks
from mindpixel.db.bulk import chunks
from mindpixel.mist.actions import entries


def recompute() -> None:
    """Safe while people vote: it reads without locks, and mends what differs in short transactions."""
    with locks.site_lock(locks.REBUILDING):
        suspects = audit.find_suspects()
        votes = [suspects.sound_votes]
        for people in chunks(suspects.people):
            check_records.rebuild_check_records(people)
        for questions in chunks(suspects.questions):
            settling.recount_questions(questions)
            votes.append(refitting.counted_votes(question_id__in=questions))
        entries.rebuild_entries()
        caching.invalidate(caching_queries.CORPUS, caching_queries.KEY)
        # The worker's copy stays marked as stale, since votes may have come meanwhile.
        refitting.refit_consensus(np.concatenate(votes))
        caching.CACHED_STATISTICS.rebuild()
