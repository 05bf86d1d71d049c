"""Reading the leaderboard."""

from django.db.models import Q

from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.queries.questions import usable_sealed
from mindpixel.mist.models import Entry
from mindpixel.mist.rules.ranking import MIN_ITEMS, LeaderboardRow, rank_entries


def list_leaderboard_rows(pool: str) -> list[LeaderboardRow]:
    """Return the pool's rows, best first. The machines of banned or closed accounts are left out."""
    is_baseline = Q(machine__owner=None)
    has_active_owner = Q(machine__owner__banned=False, machine__owner__is_active=True)
    entries = Entry.objects.filter(is_baseline | has_active_owner, pool=pool)
    return rank_entries(list(entries.select_related("machine__owner").defer("answered")))


def count_missing_questions() -> int:
    """Return how many more questions the sealed pool needs before a machine can meet enough of them.

    It uses only their total, since a count of either answer would tell every visitor about the key.
    """
    return MIN_ITEMS - usable_sealed(DEFAULT_LANGUAGE)[:MIN_ITEMS].count()
