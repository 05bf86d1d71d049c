"""An analysis in words, for a terminal."""

from collections.abc import Iterator

from mindpixel.judge.analysis import MIN_SCORES, Analysis
from mindpixel.judge.charts import SIGNIFICANT, text_chart
from mindpixel.judge.conversations import MACHINE
from mindpixel.judge.separation import MIN_CALIBRATION

_MEASURES = {
    "lsa": "LSA cosine between question and answer",
    "model": "The trained judge's probability of a human",
    "cross_validation": "Cross-validated probability of a human",
}


def title(method: str, unit: str) -> str:
    return f"{_MEASURES[method]}, by {unit}"


def report(analysis: Analysis, method: str, unit: str) -> str:
    chart = [f"{title(method, unit)}: mean ± standard error", *text_chart(analysis.agents)]
    sections = chart, _tests(analysis, unit), _ranking(analysis), _separation(analysis, method)
    return "\n\n".join("\n".join(section) for section in sections)


def _tests(analysis: Analysis, unit: str) -> Iterator[str]:
    if anova := analysis.anova:
        yield f"ANOVA: F({anova.df[0]}, {anova.df[1]}) = {anova.f:.2f}, {_p(anova.p)}"
    else:
        yield f"ANOVA: too little data. It needs two agents with {MIN_SCORES} scores each, not all alike."
    yield f"Welch's tests against the humans (* is p < {SIGNIFICANT}):"
    machines = [agent for agent in analysis.agents if agent.witness == MACHINE]
    for agent in machines:
        if test := agent.welch:
            holm = f" (with Holm's correction, {_p(test.p_holm)})" if len(machines) > 1 else ""
            yield f"  {agent.name}: t({test.df:.1f}) = {test.t:.2f}, {_p(test.p)}{holm}"
        else:
            yield f"  {agent.name}: too little data"
    if not machines:
        yield "  too little data: there is no machine"
    if unit == "answer" and any(agent.scores > agent.conversations for agent in analysis.agents):
        yield "These tests take a conversation's answers as independent. --by-conversation does not."


def _ranking(analysis: Analysis) -> Iterator[str]:
    if ranking := analysis.ranking:
        yield "Ranking of the machines, the most human first:"
        yield f"  Artificial judge: {', '.join(map(' = '.join, ranking.artificial))}"
        yield f"  Human judges:     {', '.join(map(' = '.join, ranking.human_judges))}"
        if ranking.kendall_tau is not None:
            yield f"  Kendall's tau: {ranking.kendall_tau:.2f}"
    else:
        ranked = [
            agent.name for agent in analysis.agents if agent.witness == MACHINE and agent.mean is not None
        ]
        if len(ranked) > 1:
            yield f"Ranking of the machines, the most human first: {', '.join(ranked)}"
        yield "A ranking by human judges needs verdicts on two machines."
    if judged := [agent for agent in analysis.agents if agent.verdicts]:
        shares = (f"{agent.name} {agent.judged_human} of {agent.verdicts}" for agent in judged)
        yield f"Verdicts of human: {', '.join(shares)}"


def _separation(analysis: Analysis, method: str) -> Iterator[str]:
    auc = analysis.auc
    figure = "" if auc.value is None else f" {auc.value:.3f}"
    if auc.interval:
        figure += " (95% interval {:.3f} to {:.3f})".format(*auc.interval)
    counts = f"{analysis.human:,} human and {analysis.machine:,} machine witnesses"
    yield f"AUC{figure} on {counts}. {auc.reason or 'Chance is 0.5.'}"
    if found := analysis.calibration:
        yield (
            f"Brier score {found.brier:.3f}, against {found.brier_of_base_rate:.3f} from the share "
            f"of humans alone. Calibration error {found.error:.3f}."
        )
    elif method != "lsa":
        yield f"Calibration: too little data. It needs {MIN_CALIBRATION} conversations."


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
