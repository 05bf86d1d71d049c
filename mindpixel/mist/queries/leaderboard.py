"""The leaderboard. Only the sealed pool is ranked, by a bound that luck cannot lift."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from mindpixel.core import scoring
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import Pool
from mindpixel.corpus.queries.questions import usable_sealed
from mindpixel.mist.models import MIN_ITEMS, Entry, Machine

MIN_COMPLETION = 0.9


@dataclass
class LeaderboardRow:
    machine: Machine
    pool: str
    items: int
    batteries: int
    completion: float | None
    versions: int
    result_id: str | None
    correct: int | None = None
    score: float | None = None
    interval: tuple[float, float] | None = None
    lower_bound: float | None = None
    rank: int | None = None

    @property
    def above_chance(self) -> bool:
        return (self.lower_bound or 0) > 0.5

    @property
    def unranked(self) -> str:
        """Why it has no rank."""
        if self.items < MIN_ITEMS:
            return f"Needs {MIN_ITEMS - self.items} more distinct questions."
        if self.pool == Pool.PRACTICE:
            return "Unverified: the key is public."
        if (self.completion or 0) < MIN_COMPLETION:
            return f"Finished under {MIN_COMPLETION:.0%} of its batteries."
        return ""


def list_rows(pool: str) -> list[LeaderboardRow]:
    """Ranked entries first, and then the others by the same bound."""
    shown = Q(machine__owner=None) | Q(machine__owner__banned=False, machine__owner__is_active=True)
    entries = list(Entry.objects.filter(shown, pool=pool).select_related("machine__owner").defer("answered"))
    # The baselines are the site's own entries, and are held to the same rule.
    versions = Counter(entry.machine.owner_id for entry in entries)
    rows = [_standing(entry, versions[entry.machine.owner_id]) for entry in entries]
    rows.sort(key=lambda row: (bool(row.unranked), -(row.lower_bound or 0), -row.items, row.machine.pk))
    for place, row in enumerate(row for row in rows if not row.unranked):
        tied = place > 0 and rows[place - 1].lower_bound == row.lower_bound
        row.rank = rows[place - 1].rank if tied else place + 1
    return rows


def lower_bound(correct: int, items: int, *, versions: int, score_updates: int) -> float:
    """Each version is a try at a lucky score, and so is each battery after which its owner could stop."""
    return scoring.wilson(correct, items, tries=versions * max(score_updates, 1))[0]


def missing_questions() -> int:
    """Return how many more questions the sealed pool needs before a machine can meet enough of them.

    It uses only their total, since a count of either answer would tell every visitor about the key.
    """
    return MIN_ITEMS - usable_sealed(DEFAULT_LANGUAGE)[:MIN_ITEMS].count()


def _standing(entry: Entry, versions: int) -> LeaderboardRow:
    # An open battery is not yet a failure to finish.
    ended = entry.drawn - bool(entry.open_until and entry.open_until >= timezone.now())
    completion = entry.graded / ended if ended else None
    row = LeaderboardRow(
        entry.machine, entry.pool, entry.items, entry.graded, completion, versions, entry.latest_id
    )
    if entry.items >= MIN_ITEMS:
        row.correct, row.score = entry.correct, entry.correct / entry.items
        row.interval = scoring.wilson(entry.correct, entry.items)
        row.lower_bound = lower_bound(
            entry.correct, entry.items, versions=versions, score_updates=entry.score_updates
        )
    return row
