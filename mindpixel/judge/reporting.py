"""Write an analysis as text for a terminal."""

from collections.abc import Iterator

from mindpixel.judge.analysis import MIN_SCORES, Analysis
from mindpixel.judge.charts import SIGNIFICANCE_LEVEL, draw_text_chart
from mindpixel.judge.conversations import MACHINE
from mindpixel.judge.separation import MIN_CONVERSATIONS_FOR_CALIBRATION

_SCORE_NAMES = {
    "lsa": "LSA cosine between question and answer",
    "model": "The trained judge's probability of a human",
    "cross_validation": "Cross-validated probability of a human",
}


def format_title(method: str, unit: str) -> str:
    """Return the chart's title.

    `method` is "lsa", "model" or "cross_validation". `unit` is what got a score: "answer" or "conversation".
    """
    return f"{_SCORE_NAMES[method]}, by {unit}"


def format_report(analysis: Analysis, method: str, unit: str) -> str:
    """Return the chart, the statistical tests, the ranking, the AUC and the calibration."""
    sections = (
        [f"{format_title(method, unit)}: mean ± standard error", *draw_text_chart(analysis.agents)],
        _describe_tests(analysis, unit),
        _describe_ranking(analysis),
        _describe_separation(analysis, method),
    )
    return "\n\n".join("\n".join(lines) for lines in sections)


def _describe_tests(analysis: Analysis, unit: str) -> Iterator[str]:
    if anova := analysis.anova:
        yield f"ANOVA: F({anova.df[0]}, {anova.df[1]}) = {anova.f:.2f}, {_format_p(anova.p)}"
    else:
        yield f"ANOVA: too little data. It needs two agents with {MIN_SCORES} scores each, not all alike."
    yield f"Welch's tests against the humans (* is p < {SIGNIFICANCE_LEVEL}):"
    machines = [agent for agent in analysis.agents if agent.witness == MACHINE]
    for agent in machines:
        if test := agent.welch:
            holm = f" (with Holm's correction, {_format_p(test.p_holm)})" if len(machines) > 1 else ""
            yield f"  {agent.name}: t({test.df:.1f}) = {test.t:.2f}, {_format_p(test.p)}{holm}"
        else:
            yield f"  {agent.name}: too little data"
    if not machines:
        yield "  too little data: there is no machine"
    if unit == "answer" and any(agent.scores > agent.conversations for agent in analysis.agents):
        yield "These tests take a conversation's answers as independent. --by-conversation does not."


def _describe_ranking(analysis: Analysis) -> Iterator[str]:
    if ranking := analysis.ranking:
        yield "Ranking of the machines, the most human first:"
        yield f"  Artificial judge: {_format_ranks(ranking.artificial)}"
        yield f"  Human judges:     {_format_ranks(ranking.human_judges)}"
        if ranking.kendall_tau is not None:
            yield f"  Kendall's tau: {ranking.kendall_tau:.2f}"
    else:
        names = [
            agent.name for agent in analysis.agents if agent.witness == MACHINE and agent.mean is not None
        ]
        if len(names) > 1:
            yield f"Ranking of the machines, the most human first: {', '.join(names)}"
        yield "A ranking by human judges needs verdicts on two machines."
    if judged_agents := [agent for agent in analysis.agents if agent.verdicts]:
        shares = (f"{agent.name} {agent.judged_human} of {agent.verdicts}" for agent in judged_agents)
        yield f"Verdicts of human: {', '.join(shares)}"


def _describe_separation(analysis: Analysis, method: str) -> Iterator[str]:
    auc = analysis.auc
    auc_text = "AUC" if auc.value is None else f"AUC {auc.value:.3f}"
    if auc.interval:
        low, high = auc.interval
        auc_text += f" (95% interval {low:.3f} to {high:.3f})"
    witnesses = f"{analysis.human:,} human and {analysis.machine:,} machine witnesses"
    yield f"{auc_text} on {witnesses}. {auc.reason or 'Chance is 0.5.'}"
    if calibration := analysis.calibration:
        yield (
            f"Brier score {calibration.brier:.3f}, against {calibration.brier_of_base_rate:.3f} "
            f"from the share of humans alone. Calibration error {calibration.error:.3f}."
        )
    elif method != "lsa":
        yield f"Calibration: too little data. It needs {MIN_CONVERSATIONS_FOR_CALIBRATION} conversations."


def _format_ranks(ranks: list[list[str]]) -> str:
    return ", ".join(" = ".join(tied_names) for tied_names in ranks)


def _format_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
