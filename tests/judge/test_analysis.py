from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from mindpixel.judge.analysis import Ranking, analyse_scores
from mindpixel.judge.charts import draw_svg_chart, draw_text_chart
from mindpixel.judge.reporting import format_report
from mindpixel.judge.separation import estimate_auc, measure_calibration
from tests.support.chats import make_chat

SCORES = {"human": [0.5, 0.7, 0.6, 0.9], "a": [0.4, 0.5, 0.6], "b": [0.1, 0.3, 0.2], "<c>": [0.0, 0.0, 0.0]}
VERDICTS = {"human": ["human"], "a": ["human", "machine"], "b": ["human"], "<c>": ["machine"]}


def make_scored(scores_by_agent):
    """Return a conversation for each score, paired with that score."""
    conversations = []
    for agent, scores in scores_by_agent.items():
        witness = "human" if agent == "human" else "machine"
        verdicts = VERDICTS.get(agent, ())
        for index, score in enumerate(scores):
            name = f"{agent}{index}"
            conversation = make_chat(name, id=name, witness=witness, agent=agent, verdicts=verdicts)
            conversations.append((conversation, [score]))
    return conversations


@pytest.fixture
def analysis():
    return analyse_scores(make_scored(SCORES))


def test_means_and_tests(analysis):
    human, a, b, c = analysis.agents
    assert (human.mean, a.mean, a.standard_error) == pytest.approx((0.675, 0.5, 0.1 / 3**0.5))
    for agent in (a, b):
        expected = stats.ttest_ind(SCORES["human"], SCORES[agent.name], equal_var=False)
        assert (agent.welch.t, agent.welch.df, agent.welch.p) == pytest.approx(
            (expected.statistic, expected.df, expected.pvalue)
        )
    assert c.welch.df == pytest.approx(3)
    assert [agent.welch.p_holm for agent in (c, b, a)] == pytest.approx(
        [3 * c.welch.p, 3 * c.welch.p, a.welch.p]
    )
    assert analysis.anova.df == (3, 9)
    assert analysis.anova.f == pytest.approx(21.6516, abs=1e-3)


def test_the_ranking_is_compared_with_the_human_judges(analysis):
    assert analysis.ranking == Ranking([["a"], ["b"], ["<c>"]], [["b"], ["a"], ["<c>"]], pytest.approx(1 / 3))
    assert "Human judges:     b, a, <c>" in format_report(analysis, "lsa", "answer")


def test_too_little_data_shows_no_number():
    analysis = analyse_scores(make_scored({"human": [0.5, 0.7], "x": [0.1]}), probabilities=True)
    assert [agent.mean for agent in analysis.agents] == [None, None]
    assert analysis.anova is analysis.ranking is analysis.calibration is analysis.auc.value is None
    assert format_report(analysis, "model", "conversation").lower().count("too little data") == 4


def test_scores_that_never_vary_have_no_test():
    analysis = analyse_scores(make_scored({"human": [0.1] * 3, "x": [0.1] * 3}))
    assert (analysis.anova, analysis.agents[1].welch, analysis.auc.value) == (None, None, 0.5)


def test_charts(analysis):
    assert draw_text_chart(analysis.agents)[::2] == [
        "human  ████████████████████████[████  ]  0.675 ± 0.085 (n = 4)",
        "b      ░░░░░░[░░  ]                      0.200 ± 0.058 (n = 3) *",
    ]
    texts = [node.text for node in ElementTree.fromstring(draw_svg_chart(analysis.agents, "A & B"))]
    assert {"A & B", "<c>", "0.675 ± 0.085 (n = 4)"} <= set(texts)


def test_copies_within_a_group_do_not_narrow_the_interval():
    is_human = np.arange(40) % 2 == 0
    scores, groups = np.random.default_rng(1).normal(is_human * 1.0).round(1), np.arange(40)
    once = estimate_auc(scores, is_human, groups)
    assert once.value == pytest.approx(roc_auc_score(is_human, scores))
    copied = estimate_auc(scores.repeat(9), is_human.repeat(9), groups.repeat(9))
    apart = estimate_auc(scores.repeat(9), is_human.repeat(9), np.arange(360))
    assert copied.interval == pytest.approx(once.interval, abs=0.04)
    assert np.ptp(apart.interval) < np.ptp(copied.interval) / 2


def test_a_perfect_small_sample_is_not_certain():
    is_human = np.arange(10) < 5
    assert estimate_auc(is_human * 1.0, is_human, np.arange(10)).interval == pytest.approx(
        (0.643, 1), abs=1e-3
    )
    assert estimate_auc(is_human * 1.0, is_human, np.zeros(10, int)).interval is None


def test_calibration():
    calibration = measure_calibration(np.full(40, 0.75), np.arange(40) < 20)
    assert (calibration.brier, calibration.brier_of_base_rate, calibration.error) == (0.3125, 0.25, 0.25)
