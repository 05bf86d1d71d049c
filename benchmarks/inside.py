"""Timings taken inside a site's own process: python -m benchmarks.inside settle|read"""

import sys
import time
from statistics import median

import numpy as np

from mindpixel.cli.common import open_site


def settle() -> float:
    """The worker's seconds for one vote, as a multiple of one primary-key query."""
    from mindpixel.corpus.actions import dealing, settling, voting
    from mindpixel.corpus.models import Question
    from mindpixel.people.actions import guests
    from mindpixel.people.queries.guests import get_guest
    from mindpixel.people.rules import tokens

    settling.recount_pending(seconds=600)
    person, settled, fetched = (
        guests.get_or_create_guest(get_guest(tokens.new_token())),
        [],
        [],
    )
    for _ in range(100):
        deal = dealing.deal_question(person=person)
        voting.cast_vote(person=person, ticket=deal.ticket, answer=2)
        started = time.perf_counter()
        assert settling.recount_pending() == 1
        middle = time.perf_counter()
        Question.objects.get(pk=deal.question.pk)
        settled.append(middle - started)
        fetched.append(time.perf_counter() - middle)
    return median(settled) / median(fetched)


def read() -> float:
    """Seconds to stream every vote's question, voter and answer through the ORM into an array."""
    from mindpixel.corpus.models import Vote

    started = time.perf_counter()
    np.fromiter(Vote.objects.values_list("question_id", "person_id", "answer").iterator(50_000), "i4,i4,i1")
    return time.perf_counter() - started


if __name__ == "__main__":
    open_site()
    print({"settle": settle, "read": read}[sys.argv[1]]())
