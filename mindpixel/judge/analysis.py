"""Analyse a judge's scores as MacInnes et al. do, by comparing each agent with the humans.

An agent is one named machine, or all the humans together. `mindpixel judge evaluate --json` prints the field
names of these classes, so they must not be renamed.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from scipy import stats

from mindpixel.core.agreement import Estimate
from mindpixel.judge.conversations import HUMAN, MACHINE, Conversation
from mindpixel.judge.folds import number_groups
from mindpixel.judge.separation import Calibration, estimate_auc, measure_calibration

# An agent with fewer scores gets no mean, and is left out of the statistical tests.
MIN_SCORES = 3

# A labelled conversation, with either a score for each answer or one score for the whole.
ScoredConversation = tuple[Conversation, Sequence[float]]


class _AgentKey(NamedTuple):
    witness: str
    name: str


_HUMANS = _AgentKey(HUMAN, HUMAN)


@dataclass(frozen=True)
class WelchTest:
    """Welch's t-test of the humans' mean minus a machine's mean."""

    t: float
    df: float
    p: float
    # The p-value after Holm's correction for having tested every machine.
    p_holm: float


@dataclass(frozen=True)
class Anova:
    """A one-way analysis of variance between the agents."""

    f: float
    df: tuple[int, int]
    p: float


@dataclass(frozen=True)
class AgentSummary:
    """One agent's counts and statistics. `judged_human` is how many of its verdicts were "human"."""

    name: str
    witness: str
    conversations: int
    scores: int
    mean: float | None
    standard_error: float | None
    welch: WelchTest | None
    verdicts: int
    judged_human: int


@dataclass(frozen=True)
class Ranking:
    """The machines that both kinds of judge rated, with the most human first. Tied names share a list."""

    artificial: list[list[str]]
    human_judges: list[list[str]]
    kendall_tau: float | None


@dataclass(frozen=True)
class Analysis:
    """The whole analysis. `human` and `machine` count conversations, and None means too little data."""

    human: int
    machine: int
    agents: list[AgentSummary]
    anova: Anova | None
    ranking: Ranking | None
    auc: Estimate
    calibration: Calibration | None


def analyse_scores(scored: Sequence[ScoredConversation], *, probabilities: bool = False) -> Analysis:
    """Analyse the scores of labelled conversations, each of which must have at least one score.

    The AUC uses each conversation's mean. If the scores are probabilities, calibration is measured too.
    """
    by_agent: defaultdict[_AgentKey, list[ScoredConversation]] = defaultdict(list)
    for conversation, scores in scored:
        by_agent[_get_agent_key(conversation)].append((conversation, scores))
    all_scores = {key: [score for _, scores in rows for score in scores] for key, rows in by_agent.items()}
    samples = {key: scores for key, scores in all_scores.items() if len(scores) >= MIN_SCORES}

    tests = _test_machines_against_humans(samples)
    agents = [_summarise_agent(key, rows, samples.get(key), tests.get(key)) for key, rows in by_agent.items()]
    # The humans come first, then the machines from the highest mean down, then those without a mean.
    agents.sort(key=lambda agent: (agent.witness, agent.mean is None, -(agent.mean or 0), agent.name))

    conversations = [conversation for conversation, _ in scored]
    means = np.array([fmean(scores) for _, scores in scored])
    is_human = np.array([conversation.witness == HUMAN for conversation in conversations])
    return Analysis(
        human=int(is_human.sum()),
        machine=int((~is_human).sum()),
        agents=agents,
        anova=_compute_anova(list(samples.values())),
        ranking=_rank_machines(agents),
        auc=estimate_auc(means, is_human, number_groups(conversations)),
        calibration=measure_calibration(means, is_human) if probabilities else None,
    )


def _get_agent_key(conversation: Conversation) -> _AgentKey:
    if conversation.witness == HUMAN:
        return _HUMANS
    return _AgentKey(MACHINE, conversation.agent or MACHINE)


def _summarise_agent(
    key: _AgentKey, scored: list[ScoredConversation], sample: list[float] | None, welch: WelchTest | None
) -> AgentSummary:
    verdicts = [verdict for conversation, _ in scored for verdict in conversation.verdicts]
    return AgentSummary(
        name=key.name,
        witness=key.witness,
        conversations=len(scored),
        scores=sum(len(scores) for _, scores in scored),
        mean=fmean(sample) if sample else None,
        standard_error=stdev(sample) / math.sqrt(len(sample)) if sample else None,
        welch=welch,
        verdicts=len(verdicts),
        judged_human=verdicts.count(HUMAN),
    )


def _test_machines_against_humans(samples: dict[_AgentKey, list[float]]) -> dict[_AgentKey, WelchTest]:
    if _HUMANS not in samples:
        return {}
    results = []
    for key, scores in samples.items():
        if key.witness == MACHINE and (result := _compute_welch(samples[_HUMANS], scores)):
            results.append((result, key))
    # Holm's correction goes from the smallest p-value to the largest, and never decreases on the way.
    tests = {}
    p_holm = 0.0
    for rank, ((p, t, df), key) in enumerate(sorted(results)):
        p_holm = max(p_holm, min(1.0, (len(results) - rank) * p))
        tests[key] = WelchTest(t, df, p, p_holm)
    return tests


def _compute_welch(first: list[float], second: list[float]) -> tuple[float, float, float] | None:
    """Return Welch's two-sided p-value, t and degrees of freedom, or None if neither sample varies.

    SciPy's own test warns when one sample never varies, which can happen to a machine with fixed replies.
    """
    first_variance = stdev(first) ** 2 / len(first)
    second_variance = stdev(second) ** 2 / len(second)
    variance = first_variance + second_variance
    if not variance:
        return None
    t = (fmean(first) - fmean(second)) / math.sqrt(variance)
    first_share, second_share = first_variance / variance, second_variance / variance
    df = 1 / (first_share**2 / (len(first) - 1) + second_share**2 / (len(second) - 1))
    return float(2 * stats.t.sf(abs(t), df)), t, df


def _compute_anova(samples: list[list[float]]) -> Anova | None:
    if len(samples) < 2 or not any(map(stdev, samples)):
        return None
    f, p = stats.f_oneway(*samples)
    df_between = len(samples) - 1
    df_within = sum(map(len, samples)) - len(samples)
    return Anova(float(f), (df_between, df_within), float(p))


def _rank_machines(agents: list[AgentSummary]) -> Ranking | None:
    mean_scores, human_shares = {}, {}
    for agent in agents:
        if agent.witness == MACHINE and agent.verdicts and agent.mean is not None:
            mean_scores[agent.name] = agent.mean
            human_shares[agent.name] = agent.judged_human / agent.verdicts
    if len(mean_scores) < 2:
        return None
    by_score, by_verdicts = _rank_with_ties(mean_scores), _rank_with_ties(human_shares)
    tau = None
    # Kendall's tau needs three machines, and is undefined if either ranking is one long tie.
    if len(mean_scores) > 2 and len(by_score) > 1 and len(by_verdicts) > 1:
        tau = float(stats.kendalltau(list(mean_scores.values()), list(human_shares.values())).statistic)
    return Ranking(by_score, by_verdicts, tau)


def _rank_with_ties(values: dict[str, float]) -> list[list[str]]:
    levels = sorted(set(values.values()), reverse=True)
    return [[name for name, value in values.items() if value == level] for level in levels]
