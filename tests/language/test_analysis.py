from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from mindpixel.judge.analysis import Ranking, analyse
from mindpixel.judge.charts import svg_chart, text_chart
from mindpixel.judge.reporting import report
from mindpixel.judge.separation import auc, calibration
from tests.language.chats import chat

SCORES = {"human": [0.5, 0.7, 0.6, 0.9], "a": [0.4, 0.5, 0.6], "b": [0.1, 0.3, 0.2], "<c>": [0.0, 0.0, 0.0]}
VERDICTS = {"human": ["human"], "a": ["human", "machine"], "b": ["human"], "<c>": ["machine"]}


def scored(scores):
    return [
        (
            chat(
                id := f"{name}{place}",
                id=id,
                witness="human" if name == "human" else "machine",
                agent=name,
                verdicts=VERDICTS.get(name, ()),
            ),
            [score],
        )
        for name, values in scores.items()
        for place, score in enumerate(values)
    ]


@pytest.fixture
def analysis():
    return analyse(scored(SCORES))


def test_means_and_tests(analysis):
    human, a, b, c = analysis.agents
    assert (human.mean, a.mean, a.standard_error) == pytest.approx((0.675, 0.5, 0.1 / 3**0.5))
    for agent in (a, b):
        expected = stats.ttest_ind(SCORES["human"], SCORES[agent.name], equal_var=False)
        assert (agent.welch.t, agent.welch.df, agent.welch.p) == pytest.approx(
            (expected.statistic, expected.df, expected.pvalue)
        )
    assert c.welch.df == pytest.approx(3)
    assert [each.welch.p_holm for each in (c, b, a)] == pytest.approx(
        [3 * c.welch.p, 3 * c.welch.p, a.welch.p]
    )
    assert analysis.anova.df == (3, 9)
    assert analysis.anova.f == pytest.approx(21.6516, abs=1e-3)


def test_the_ranking_stands_beside_the_verdicts(analysis):
    assert analysis.ranking == Ranking([["a"], ["b"], ["<c>"]], [["b"], ["a"], ["<c>"]], pytest.approx(1 / 3))
    assert "Human judges:     b, a, <c>" in report(analysis, "lsa", "answer")


def test_too_little_data_shows_no_number():
    analysis = analyse(scored({"human": [0.5, 0.7], "x": [0.1]}), probabilities=True)
    assert [agent.mean for agent in analysis.agents] == [None, None]
    assert analysis.anova is analysis.ranking is analysis.calibration is analysis.auc.value is None
    assert report(analysis, "model", "conversation").lower().count("too little data") == 4


def test_scores_that_never_vary_have_no_test():
    analysis = analyse(scored({"human": [0.1] * 3, "x": [0.1] * 3}))
    assert (analysis.anova, analysis.agents[1].welch, analysis.auc.value) == (None, None, 0.5)


def test_charts(analysis):
    assert text_chart(analysis.agents)[::2] == [
        "human  ████████████████████████[████  ]  0.675 ± 0.085 (n = 4)",
        "b      ░░░░░░[░░  ]                      0.200 ± 0.058 (n = 3) *",
    ]
    texts = [node.text for node in ElementTree.fromstring(svg_chart(analysis.agents, "A & B"))]
    assert {"A & B", "<c>", "0.675 ± 0.085 (n = 4)"} <= set(texts)


def test_copies_within_a_group_do_not_narrow_the_interval():
    human = np.arange(40) % 2 == 0
    scores, groups = np.random.default_rng(1).normal(human * 1.0).round(1), np.arange(40)
    once = auc(scores, human, groups)
    assert once.value == pytest.approx(roc_auc_score(human, scores))
    copied = auc(scores.repeat(9), human.repeat(9), groups.repeat(9))
    apart = auc(scores.repeat(9), human.repeat(9), np.arange(360))
    assert copied.interval == pytest.approx(once.interval, abs=0.04)
    assert np.ptp(apart.interval) < np.ptp(copied.interval) / 2


def test_a_perfect_small_sample_is_not_certain():
    human = np.arange(10) < 5
    assert auc(human * 1.0, human, np.arange(10)).interval == pytest.approx((0.643, 1), abs=1e-3)
    assert auc(human * 1.0, human, np.zeros(10, int)).interval is None


def test_calibration():
    found = calibration(np.full(40, 0.75), np.arange(40) < 20)
    assert (found.brier, found.brier_of_base_rate, found.error) == (0.3125, 0.25, 0.25)
