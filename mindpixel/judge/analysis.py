"""The paper's analysis of a judge's scores: each agent against the humans."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np
from scipy import stats

from mindpixel.core.agreement import Estimate
from mindpixel.judge import separation
from mindpixel.judge.conversations import HUMAN, MACHINE, Conversation
from mindpixel.judge.folds import group_codes

# An agent with fewer scores has no mean, and enters no test.
MIN_SCORES = 3

# A labelled conversation and its scores: one for each answer, or one for the whole.
Scored = tuple[Conversation, Sequence[float]]


@dataclass(frozen=True)
class Welch:
    """The humans' mean less the agent's. `p_holm` allows for having tested every agent."""

    t: float
    df: float
    p: float
    p_holm: float


@dataclass(frozen=True)
class Anova:
    f: float
    df: tuple[int, int]
    p: float


@dataclass(frozen=True)
class Agent:
    name: str
    witness: str
    conversations: int
    scores: int
    mean: float | None
    standard_error: float | None
    welch: Welch | None
    verdicts: int
    judged_human: int


@dataclass(frozen=True)
class Ranking:
    """The machines that both kinds of judge rated, the most human first. Tied names share a list."""

    artificial: list[list[str]]
    human_judges: list[list[str]]
    kendall_tau: float | None


@dataclass(frozen=True)
class Analysis:
    """What has too little data is None."""

    human: int
    machine: int
    agents: list[Agent]
    anova: Anova | None
    ranking: Ranking | None
    auc: Estimate
    calibration: separation.Calibration | None


def analyse(scored: Sequence[Scored], *, probabilities: bool = False) -> Analysis:
    """Every conversation must have a score. The AUC takes each one's mean."""
    by_agent: defaultdict[tuple[str, str], list[Scored]] = defaultdict(list)
    for conversation, scores in scored:
        by_agent[_agent(conversation)].append((conversation, scores))
    pooled = {key: [score for _, scores in rows for score in scores] for key, rows in by_agent.items()}
    samples = {key: scores for key, scores in pooled.items() if len(scores) >= MIN_SCORES}
    tests = _against_humans(samples)
    agents = [_summary(key, rows, samples.get(key), tests.get(key)) for key, rows in by_agent.items()]
    agents.sort(key=lambda agent: (agent.witness, agent.mean is None, -(agent.mean or 0), agent.name))
    means = np.array([fmean(scores) for _, scores in scored])
    human = np.array([conversation.witness == HUMAN for conversation, _ in scored])
    return Analysis(
        human=int(human.sum()),
        machine=int((~human).sum()),
        agents=agents,
        anova=_anova(list(samples.values())),
        ranking=_ranking(agents),
        auc=separation.auc(means, human, group_codes([conversation for conversation, _ in scored])),
        calibration=separation.calibration(means, human) if probabilities else None,
    )


def _agent(conversation: Conversation) -> tuple[str, str]:
    """The humans are one agent, as in the paper."""
    return (HUMAN, HUMAN) if conversation.witness == HUMAN else (MACHINE, conversation.agent or MACHINE)


def _summary(
    key: tuple[str, str], rows: list[Scored], sample: list[float] | None, welch: Welch | None
) -> Agent:
    verdicts = [verdict for conversation, _ in rows for verdict in conversation.verdicts]
    return Agent(
        name=key[1],
        witness=key[0],
        conversations=len(rows),
        scores=sum(len(scores) for _, scores in rows),
        mean=fmean(sample) if sample else None,
        standard_error=stdev(sample) / math.sqrt(len(sample)) if sample else None,
        welch=welch,
        verdicts=len(verdicts),
        judged_human=verdicts.count(HUMAN),
    )


def _against_humans(samples: dict[tuple[str, str], list[float]]) -> dict[tuple[str, str], Welch]:
    if not (humans := samples.get((HUMAN, HUMAN))):
        return {}
    found = []
    for key, scores in samples.items():
        # SciPy's own test warns of a side that never varies, as a canned machine's scores may not.
        errors = [(stdev(side) ** 2 / len(side), len(side) - 1) for side in (humans, scores)]
        variance = sum(error for error, _ in errors)
        if key[0] == MACHINE and variance:
            t = (fmean(humans) - fmean(scores)) / math.sqrt(variance)
            df = 1 / sum((error / variance) ** 2 / freedom for error, freedom in errors)
            found.append((float(2 * stats.t.sf(abs(t), df)), t, df, key))
    tests, adjusted = {}, 0.0
    for place, (p, t, df, key) in enumerate(sorted(found)):
        adjusted = max(adjusted, min(1.0, (len(found) - place) * p))
        tests[key] = Welch(t, df, p, adjusted)
    return tests


def _anova(samples: list[list[float]]) -> Anova | None:
    if len(samples) < 2 or not any(map(stdev, samples)):
        return None
    f, p = stats.f_oneway(*samples)
    return Anova(float(f), (len(samples) - 1, sum(map(len, samples)) - len(samples)), float(p))


def _ranking(agents: list[Agent]) -> Ranking | None:
    rated = [agent for agent in agents if agent.witness == MACHINE and agent.verdicts]
    ours = {agent.name: agent.mean for agent in rated if agent.mean is not None}
    theirs = {agent.name: agent.judged_human / agent.verdicts for agent in rated if agent.name in ours}
    if len(ours) < 2:
        return None
    first, second = _places(ours), _places(theirs)
    comparable = len(ours) > 2 and min(len(first), len(second)) > 1
    tau = stats.kendalltau(list(ours.values()), list(theirs.values())).statistic if comparable else None
    return Ranking(first, second, None if tau is None else float(tau))


def _places(values: dict[str, float]) -> list[list[str]]:
    levels = sorted(set(values.values()), reverse=True)
    return [[name for name, value in values.items() if value == level] for level in levels]
