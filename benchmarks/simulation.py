"""A public site under attack, with nothing but noise, and on a quiet day, through the real actions.

python -m benchmarks.simulation [--questions N] [--seeds N]
"""

import argparse
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import count, product
from statistics import median

import time_machine

from benchmarks.scratch import scratch_site
from benchmarks.tables import heading, row

Behaviour = Callable[[bool, random.Random], bool]

HONEST: Behaviour = lambda truth, dice: truth == (dice.random() < 0.95)  # noqa: E731
ATTACKS: dict[str, Behaviour] = {
    "random": lambda truth, dice: dice.random() < 0.5,
    "always yes": lambda truth, dice: True,
    "always wrong": lambda truth, dice: not truth,
}
ATTACK_SHARE = 0.6
VISITORS_AT_ONCE = 4
# The run ends here even if questions are still open.
MAX_VOTES_PER_QUESTION = 60


@dataclass
class Outcome:
    settled_share: float
    settled: int
    wrong: int
    votes: int
    hostile: int
    counted: int


@dataclass
class Noise:
    counted: int
    matching: int
    confirmed: int
    overturned: int
    kappa: float | None
    kappa_interval: tuple[float, float] | None


class World:
    """Simulated visitors on a site that has the starter questions."""

    def __init__(self, seed: int) -> None:
        from mindpixel.corpus.actions.import_questions import load_starter
        from mindpixel.corpus.models import Question

        load_starter()
        self.dice, self.numbers = random.Random(seed), count()
        self.truth = dict(Question.objects.values_list("pk", "imported_answer"))

    def token(self) -> str:
        return str(self.dice.getrandbits(128))

    def contribute(self) -> int:
        from mindpixel.corpus.actions.contributing import contribute_question
        from mindpixel.people.queries.guests import get_guest

        truth = self.dice.random() < 0.5
        text = f"Simulated question {next(self.numbers)}?"
        question = contribute_question(person=get_guest(self.token()), text=text, answer=truth)
        self.truth[question.pk] = truth
        return question.pk

    def visit(self, behaviour: Behaviour, votes: int, language: str = "en") -> Iterator[bool]:
        """A new guest on an address of their own. Yields with a question on their screen."""
        from mindpixel.corpus.actions import dealing, settling, voting
        from mindpixel.people.queries.guests import get_guest

        person, address = get_guest(self.token()), f"2001:db8:{next(self.numbers):x}::1"
        for _ in range(votes):
            deal = dealing.deal_question(person=person, language=language)
            if deal is None:
                return
            yield True
            answer = int(behaviour(self.truth[deal.question.pk], self.dice))
            person = voting.cast_vote(
                person=person, ticket=deal.ticket, answer=answer, address=address
            ).vote.person
            settling.recount_pending()


def under_attack(attack: Behaviour, *, questions: int, honest_visit: int, seed: int) -> Outcome:
    from mindpixel.corpus.models import Question, Vote

    world = World(seed)
    contributed = Question.objects.filter(pk__in=[world.contribute() for _ in range(questions)])
    visits: list[Iterator[bool]] = []
    planned = hostile = 0
    while visits or (
        planned < MAX_VOTES_PER_QUESTION * questions and contributed.filter(status="open").exists()
    ):
        while (
            len(visits) < VISITORS_AT_ONCE
            and planned < MAX_VOTES_PER_QUESTION * questions
            and contributed.filter(status="open").exists()
        ):
            attacking = hostile <= ATTACK_SHARE * planned
            votes = world.dice.randint(4, 40) if attacking else honest_visit
            visits.append(world.visit(attack if attacking else HONEST, votes))
            planned, hostile = planned + votes, hostile + votes * attacking
        if not next(visit := world.dice.choice(visits), False):
            visits.remove(visit)
    # Starter questions that settled on the way are held to the same standard.
    settled = dict(Question.objects.filter(status="settled").values_list("pk", "answer"))
    return Outcome(
        settled_share=contributed.filter(status="settled").count() / questions,
        settled=len(settled),
        wrong=sum(answer != world.truth[pk] for pk, answer in settled.items()),
        votes=Vote.objects.count(),
        hostile=hostile,
        counted=Vote.objects.filter(counted=True, question__in=settled).count(),
    )


def only_noise(*, guests: int, votes: int, seed: int, pass_checks: bool = False) -> Noise:
    """Every guest flips a coin. With `pass_checks` they are all as lucky on checks as those who qualify."""
    from django.db.models import F, Q

    from mindpixel.corpus.actions import dealing, settling, voting
    from mindpixel.corpus.models import Question, Vote, Voter
    from mindpixel.corpus.queries import statistics
    from mindpixel.corpus.rules import checks
    from mindpixel.people.queries.guests import get_guest

    world = World(seed)
    for number in range(guests):
        person, voter = get_guest(world.token()), Voter()
        for _ in range(votes):
            deal = dealing.deal_question(person=person)
            lucky = pass_checks and checks.check_is_due(person, voter)
            answer = world.truth[deal.question.pk] if lucky else world.dice.random() < 0.5
            address = f"2001:db8:{number:x}::1"
            person = voting.cast_vote(
                person=person, ticket=deal.ticket, answer=int(answer), address=address
            ).vote.person
            voter = person.voter
        settling.recount_pending()
    counted, settled = Vote.objects.filter(counted=True), Question.objects.filter(status="settled")
    matching = Q(answer=1, question__imported_answer=True) | Q(answer=0, question__imported_answer=False)
    kappa = statistics.compute_statistics()["agreement"]["fleiss_kappa"]
    return Noise(
        counted=counted.count(),
        matching=counted.filter(matching).count(),
        confirmed=settled.filter(answer=F("imported_answer")).count(),
        overturned=settled.exclude(answer=F("imported_answer")).count(),
        kappa=kappa["value"],
        kappa_interval=kappa["interval"],
    )


def noise_row(noise: Noise) -> tuple[object, ...]:
    kappa = (
        "none"
        if noise.kappa is None
        else "{:.2f} ({:.2f} to {:.2f})".format(noise.kappa, *noise.kappa_interval)
    )
    matching = f"{noise.matching / noise.counted:.1%}" if noise.counted else "none"
    return noise.counted, matching, kappa, noise.confirmed, noise.overturned


def quiet_days(*, days: int, questions_a_day: int, seed: int) -> tuple[list[float], float]:
    """Hours until each contributed question settled (infinite if never), and votes for each settled one."""
    from django.utils import timezone

    from mindpixel.corpus.models import Question, Vote

    world, guests_a_day = World(seed), 30
    gap = timedelta(days=1) / guests_a_day
    asked_at, hours = {}, {}
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for turn in range((days + 1) * guests_a_day):
            if turn < days * guests_a_day and turn % (guests_a_day // questions_a_day) == 0:
                asked_at[world.contribute()] = timezone.now()
            clock.shift(gap)
            list(world.visit(HONEST, 10))
            for pk in Question.objects.filter(source=None, status="settled").values_list("pk", flat=True):
                hours.setdefault(pk, (timezone.now() - asked_at[pk]) / timedelta(hours=1))
    spent = Vote.objects.count() / Question.objects.filter(status="settled").count()
    return [hours.get(pk, float("inf")) for pk in asked_at], spent


def attack_row(attack: str, visit: int, runs: list[Outcome]) -> tuple[object, ...]:
    total = Outcome(*(sum(getattr(run, field) for run in runs) for field in Outcome.__annotations__))
    return (
        *(attack, visit, f"{total.hostile / total.votes:.0%}", f"{total.settled_share / len(runs):.1%}"),
        f"{total.settled - total.wrong} of {total.settled}",
        *(f"{n / total.settled:.1f}" for n in (total.votes, total.votes - total.hostile, total.counted)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    with scratch_site(MINDPIXEL_SITE_URL="http://127.0.0.1", MINDPIXEL_SECRET_KEY="simulation" * 5) as afresh:
        heading("Attack", "Honest visit", "Hostile", "Settled", "Right", "Votes each", "Honest", "Counted")
        for name, visit in product(ATTACKS, (10, 40)):
            run = afresh()(
                partial(under_attack, ATTACKS[name], questions=options.questions, honest_visit=visit)
            )
            row(*attack_row(name, visit, [run(seed=seed) for seed in range(options.seeds)]))
        heading(
            "Guests", "Votes each", "Checks", "Counted", "Match the model", "Kappa", "Confirmed", "Overturned"
        )
        for guests, votes, lucky in ((500, 4, False), (1000, 20, False), (1000, 20, True)):
            with afresh():
                noise = only_noise(guests=guests, votes=votes, seed=0, pass_checks=lucky)
            row(guests, votes, "all passed" if lucky else "by coin", *noise_row(noise))
        heading("New questions a day", "Settled within a day", "Median hours", "Slowest", "Votes each")
        for rate in (1, 5, 15):
            with afresh():
                hours, spent = quiet_days(days=7, questions_a_day=rate, seed=rate)
            in_time = f"{sum(h <= 24 for h in hours)} of {len(hours)}"
            row(rate, in_time, *(f"{figure:.1f}" for figure in (median(hours), max(hours), spent)))


if __name__ == "__main__":
    main()
