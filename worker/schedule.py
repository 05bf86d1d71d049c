"""Every task and how often it runs. Each looks in the database for what is owed, so none takes arguments."""

from collections.abc import Callable

from mindpixel.corpus.actions import caching, refitting, settling
from mindpixel.db import locks
from mindpixel.mist.actions.baselines import run_baselines
from mindpixel.rooms.actions import replying
from mindpixel.upkeep import snapshots
from mindpixel.upkeep.sweeping import sweep
from mindpixel.upkeep.unsealing import unseal


def settle() -> None:
    settling.recount_pending()


def reply_in_games() -> None:
    replying.send_replies()


def rebuild_figures() -> None:
    """One worker at a time, so that slow figures never take every worker away from settling."""
    with locks.site_lock(locks.REBUILDING, wait=False) as held:
        if held:
            for figure in (caching.CACHED_STATISTICS, refitting.CACHED_CONSENSUS, snapshots.CACHED_SNAPSHOT):
                figure.rebuild_if_stale()


SECONDS_BETWEEN: dict[Callable[[], None], float] = {
    settle: 1,
    reply_in_games: 1,
    rebuild_figures: 2,
    unseal: 60,
    run_baselines: 300,
    sweep: 600,
}
