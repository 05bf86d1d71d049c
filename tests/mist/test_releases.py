import json
from collections import Counter

import pytest
from scipy.stats import chisquare

from mindpixel.core.batteries import draw_seeded
from mindpixel.core.errors import Conflict
from mindpixel.core.settling import NO
from mindpixel.corpus.models import Question
from mindpixel.mist.actions import releases
from mindpixel.mist.models import Release
from mindpixel.mist.queries.releases import list_releases
from mindpixel.mist.rules.citing import format_bibtex
from tests.support import make
from tests.support.pages import words
from tests.support.services import Site


def test_seeded_draws_are_uniform_in_what_they_take_and_where_they_put_it():
    draws = [draw_seeded(range(7), range(10, 15), size=4, seed=seed) for seed in range(3000)]
    assert all(len(set(drawn)) == 4 and sum(item < 10 for item in drawn) == 2 for drawn in draws)
    for side in (range(7), range(10, 15)):
        cells = Counter((item, at) for drawn in draws for at, item in enumerate(drawn) if item in side)
        assert len(cells) == 4 * len(side)
        assert chisquare(list(cells.values())).pvalue > 0.001


def test_two_installs_give_the_same_battery(tmp_path):
    one, two = Site(tmp_path / "one"), Site(tmp_path / "two", PYTHONHASHSEED="7")
    (one.folder / "q.csv").write_text(
        "question,answer\n" + "".join(f"Is {n} odd?,{n % 2}\n" for n in range(30))
    )
    one.run("import", "questions", "q.csv")
    one.run("release", "cut", "odd-1")
    one.run("release", "save", "odd-1", saved := tmp_path / "odd.jsonl")
    (damaged := tmp_path / "damaged").write_text(saved.read_text().replace("true", "false", 1))
    assert "checksum" in two.run("release", "load", damaged, check=False).stderr
    two.run("release", "load", saved)
    for release in ("starter-1", "odd-1"):
        command = ("mist", "--baseline", "no", "--release", release, "--seed", "7", "--size", "20", "--json")
        first, second = (json.loads(site.run(*command).stdout) for site in (one, two))
        assert first["battery_hash"] == second["battery_hash"]
        assert [item["text"] for item in first["items"]] == [item["text"] for item in second["items"]]


def test_what_published_scores_cite_never_changes(db):
    assert (
        releases.get_or_store_release("starter-1").checksum
        == "2e8c5b4424d5357615b9fb1dfb9533d4fb96d19a348a45916160ef46347462af"
    )
    assert (
        make.result(release="starter-1", seed=1, size=200).battery.checksum
        == "ddab5b6688e1dc6a48508bdc1555a63cbaaca2ac8f4051a1d573c22fc41adcdb"
    )


def test_the_built_in_release_is_listed_once_and_listing_stores_nothing(db):
    (listed,) = list_releases()
    assert not Release.objects.exists()
    stored = releases.get_or_store_release("starter-1")
    assert listed.summary == stored.summary
    assert list_releases() == [stored]


def test_a_release_stays_as_it_was_cut(db):
    make.pool(1, 1)
    releases.cut_release("one")
    make.votes(Question.objects.get(answer=True), [NO] * 5)
    assert {item.answer for item in make.result(release="one", size=2).battery.mindpixels} == {True, False}
    make.settled()
    with pytest.raises(Conflict):
        releases.cut_release("one")


def test_a_result_page_breaks_down_and_cites(client, db):
    result = make.result(lambda _: True, release="starter-1", seed=0, size=100, run={"model": "a_b {50%"})
    page = words(client.get(result.get_absolute_url()))
    assert "Key is yes 50 of 50 Key is no 0 of 50" in page
    assert "By topic" in page
    entry = format_bibtex(result, link="http://x/")
    assert "release starter-1, seed 0, size 100" in entry
    assert "100 model-written (provisional)" in entry
    assert r"a\_b \textbraceleft{}50\%" in entry
    assert entry.count("{") == entry.count("}")
    other = make.result(same_as=result.pk)
    paired = client.get(f"/api/v1/results/{result.pk}/versus/{other.pk}").json()
    assert (paired["only_first"], paired["only_second"], paired["p_value"]) == (0, 50, 2 * 0.5**50)
