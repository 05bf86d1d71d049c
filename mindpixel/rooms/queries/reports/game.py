"""The report of an imitation game, which follows that of Torrey and others (2016)."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isclose
from statistics import fmean
from typing import NamedTuple

from mindpixel.mist.rules.scores import PartialScore
from mindpixel.rooms.models import Format, Room
from mindpixel.rooms.queries.reports.records import Record
from mindpixel.rooms.queries.rooms import list_students

# Turing (1950) expected that a judge would have no better chance than this after five minutes.
TURING_CRITERION = 0.7


class MeanRank(NamedTuple):
    """How one witness did in a ranking game. The lowest mean is the most human."""

    label: str
    mean: float
    times_ranked: int
    is_machine: bool


class VerdictTable(NamedTuple):
    """How many judges called each witness human, with a row for each group and a column for each witness."""

    columns: list[str]
    rows: dict[str, list[PartialScore | None]]


@dataclass(frozen=True)
class GameReport:
    overall: PartialScore | None  # This is None until a judge has given a verdict.
    accuracy: list[PartialScore]
    accuracy_by_section: list[PartialScore]
    taken_for_human: list[PartialScore]
    table: VerdictTable
    ranking: list[MeanRank]
    suspected: PartialScore | None  # The judges of an unsuspecting test who had suspected a program.
    void: int
    undecided: int

    @property
    def criterion(self) -> str:
        """Whether the machines "met" or "missed" Turing's criterion.

        If the interval includes the criterion, this says only whether the score is "above" or "within" it.
        """
        if self.overall is None:
            return ""
        low, high = self.overall.interval
        if high <= TURING_CRITERION:
            return "met"
        if low > TURING_CRITERION:
            return "missed"
        return "above" if self.overall.score > TURING_CRITERION else "within"

    @property
    def winners(self) -> list[str]:
        """The machines that share the best mean rank."""
        machines = [witness for witness in self.ranking if witness.is_machine]
        return [machine.label for machine in machines if isclose(machine.mean, machines[0].mean)]


def build_game_report(room: Room, records: list[Record]) -> GameReport:
    judged = [record for record in records if record.called_human is not None]
    void = sum(bool(record.void_reason) for record in records)
    # In a three-party game the verdicts on the two sides are one decision, so only the first side counts.
    decisions = [record for record in judged if record.conversation.side == 0]
    overall = _count_right(decisions, lambda _: "Overall")
    by_kind = _count_right(judged, lambda record: "On machines" if record.agent else "On people")
    by_section = _count_right(decisions, lambda record: record.conversation.judge.section)
    taken_for_human = _count_called_human(judged, lambda record: record.agent or "People")
    suspicions = [seat.survey["suspected"] for seat in list_students(room) if seat.survey]
    return GameReport(
        overall=overall[0] if overall else None,
        # The reverse order of the labels puts people before machines.
        accuracy=[*sorted(by_kind, reverse=True), *overall],
        accuracy_by_section=by_section if room.sections else [],
        taken_for_human=sorted(taken_for_human, key=lambda share: -share.score),
        table=_build_verdict_table(judged),
        ranking=_rank_witnesses(judged) if room.format == Format.RANKING else [],
        suspected=PartialScore("", sum(suspicions), len(suspicions)) if suspicions else None,
        void=void,
        undecided=len(records) - void - len(judged),
    )


def _count_right(records: Iterable[Record], get_label: Callable[[Record], str]) -> list[PartialScore]:
    return _count_by_label((get_label(record), record.judged_right) for record in records)


def _count_called_human(records: Iterable[Record], get_label: Callable[[Record], str]) -> list[PartialScore]:
    return _count_by_label((get_label(record), bool(record.called_human)) for record in records)


def _count_by_label(outcomes: Iterable[tuple[str, bool]]) -> list[PartialScore]:
    """Return, for each label, how many of its outcomes are true."""
    by_label: dict[str, list[bool]] = defaultdict(list)
    for label, outcome in outcomes:
        by_label[label].append(outcome)
    return [PartialScore(label, sum(values), len(values)) for label, values in by_label.items()]


def _build_verdict_table(judged: list[Record]) -> VerdictTable:
    people_first = sorted({(bool(record.agent), record.witness) for record in judged})
    columns = [witness for _, witness in people_first]
    by_group: dict[str, list[Record]] = defaultdict(list)
    for record in judged:
        by_group[record.group].append(record)
    rows = {}
    for group, records in by_group.items():
        cells = {share.label: share for share in _count_called_human(records, lambda record: record.witness)}
        rows[group] = [cells.get(witness) for witness in columns]
    return VerdictTable(columns, rows)


def _rank_witnesses(judged: list[Record]) -> list[MeanRank]:
    """Return each witness's mean rank, best first.

    If a judge ranked fewer witnesses than others did, those ranks are stretched to the same scale.
    """
    by_judge: dict[int, list[Record]] = defaultdict(list)
    for record in sorted(judged, key=lambda record: record.conversation.rank or 0):
        by_judge[record.conversation.judge_id].append(record)
    longest = max(map(len, by_judge.values()), default=0)
    by_witness: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for ranked in by_judge.values():
        if len(ranked) == 1:
            continue
        for index, record in enumerate(ranked):
            label = record.agent or f"Group {record.group}, {record.witness.lower()}"
            by_witness[label, bool(record.agent)].append(1 + index * (longest - 1) / (len(ranked) - 1))
    mean_ranks = [
        MeanRank(label, fmean(ranks), len(ranks), is_machine)
        for (label, is_machine), ranks in by_witness.items()
    ]
    return sorted(mean_ranks, key=lambda witness: witness.mean)
