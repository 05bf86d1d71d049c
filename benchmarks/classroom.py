"""A class on one address plays a whole imitation game on the embedded server.

python -m benchmarks.classroom [--students 78] [--seconds 60]

It is played twice: once undisturbed, and once with the server killed and restarted in the second round.
"""

import argparse
import random
import tempfile
import time
from datetime import datetime
from statistics import median

import numpy as np

from benchmarks.tables import heading, row
from tests.support.classroom import Classroom
from tests.support.services import Site

ROUNDS = 5


def play_game(students: int, seconds: int, *, restart: bool) -> list[object]:
    """Play one game, check that no message was lost, and return its row of the table."""
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        server = site.serve()
        # The students type several times faster than the published class, who had six exchanges in five
        # minutes.
        with Classroom(site, students, typing=lambda: random.uniform(1, 6), confederates=3, elizas=2) as room:
            for number in range(1, ROUNDS + 1):
                room.press("start", number=number)
                for second in range(0, seconds, 2):
                    time.sleep(2)
                    room.figure("messages")
                    if restart and number == 2 and second == seconds // 4 * 2:
                        server.kill()
                        server = site.serve()
                room.end_round()
            assert not room.figure("rounds to go")
            room.press("reveal")
        stored = room.check_nothing_was_lost()
        sent = {key: sent_at for student in room.students for key, (_, sent_at) in student.sent.items()}
        # No student sends a program's message, so its delay counts from the time when it was due to appear.
        delays = [
            seen_at - sent.get(key, datetime.fromisoformat(stored[key]["time"]).timestamp())
            for student in room.students
            for key, seen_at in student.seen.items()
        ]
        return [
            len(room.table("verdicts")),
            f"{len(stored):,}",
            f"{median(delays):.2f}",
            f"{np.percentile(delays, 95):.2f}",
            f"{np.mean(np.array(delays) <= 2):.1%}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=78)
    parser.add_argument("--seconds", type=int, default=60, help="of each round")
    options = parser.parse_args()
    heading("Game", "Verdicts", "Messages", "Median delay, s", "95th percentile, s", "Within 2 s")
    for title, restart in (("Undisturbed", False), ("Server killed once", True)):
        row(title, *play_game(options.students, options.seconds, restart=restart))


if __name__ == "__main__":
    main()
