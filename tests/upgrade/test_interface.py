"""Whatever a recorded release offered to programs and operators is still offered. Additions are allowed."""

import copy
import json

import numpy as np
import pytest

from mindpixel.core import agreement, answers, consensus, errors, scoring
from tests.support.services import ROOT
from tests.upgrade.compare import broken_promises, describe_openapi, differences
from tests.upgrade.fixtures import all_releases

each_release = pytest.mark.parametrize("release", all_releases(), ids=lambda release: release.name)


@each_release
def test_commands_variables_entry_points_and_python_names_are_kept(release, tmp_path):
    today = json.loads(
        release.empty_site(tmp_path).python(ROOT / "tests/upgrade/describe_interface.py", ROOT)
    )
    assert not list(broken_promises(release.read_json("interface.json"), today))


@each_release
def test_the_openapi_operations_are_kept(release, client, db):
    released, today = release.read_json("openapi.json"), client.get("/api/v1/schema").json()
    assert not list(broken_promises(describe_openapi(released), describe_openapi(today)))


def test_the_public_modules_give_the_values_of_the_first_release():
    assert scoring.wilson(40, 50, tries=2) == pytest.approx((0.648678, 0.896540))
    assert scoring.difference((56, 70), (48, 80)) == pytest.approx((0.05243147, 0.33387265))
    assert (scoring.p_value(9, 10), scoring.paired_p_value(1, 9)) == (11 / 1024, 22 / 1024)
    assert [answers.read_answer(reply) for reply in ("**Yes**", "Answer: no", "No idea")] == [
        True,
        False,
        None,
    ]
    assert answers.without_thinking("<think>yes?</think>No") == "No"
    measured = agreement.measure([[5, 0], [1, 4], [3, 2]], repeats=[4, 3, 1])
    estimates = (measured.fleiss_kappa, measured.krippendorff_alpha, measured.gwet_ac1)
    assert [estimate.value for estimate in estimates] == pytest.approx([0.5054945, 0.5178571, 0.5871560])
    assert agreement.label(0.5) == "moderate agreement"
    items, voters = np.divmod(np.arange(12), 3)
    fitted = consensus.fit(items, voters, items < 2, n_items=4, n_voters=3, known=np.int8([1, -1, -1, 0]))
    assert fitted.probability.round().tolist() == [1, 1, 0, 0]
    refusal = errors.TooMany("Wait.", retry_after=3)
    assert (refusal.detail, refusal.extra, refusal.status) == ("Wait.", {"retry_after": 3}, 429)


@pytest.mark.parametrize(
    ("change", "allowed"),
    [
        (lambda api: api["request"]["properties"].update(new={"type": "string"}), True),
        (lambda api: api["request"]["properties"]["size"].update(maximum=2000), True),
        (lambda api: api["operation"]["responses"].update({"418": {}}), True),
        (lambda api: api["request"]["properties"]["size"].update(maximum=10), False),
        (lambda api: api["request"]["properties"]["pool"]["enum"].remove("sealed"), False),
        (lambda api: api["request"]["properties"].pop("seed"), False),
        (lambda api: api["request"].update(required=["size"]), False),
        (lambda api: api["operation"]["responses"].pop("409"), False),
        (lambda api: api["response"]["required"].remove("size"), False),
        (lambda api: api["response"]["properties"]["size"].update(type="string"), False),
    ],
)
def test_the_openapi_comparison_tells_an_addition_from_a_break(change, allowed):
    released = all_releases()[0].read_json("openapi.json")
    changed = copy.deepcopy(released)
    operation, schemas = changed["paths"]["/api/v1/batteries"]["post"], changed["components"]["schemas"]
    response = operation["responses"]["201"]["content"]["application/json"]["schema"]
    change({"operation": operation, "request": schemas["BatteryRequest"], "response": response})
    assert allowed == (not list(broken_promises(describe_openapi(released), describe_openapi(changed))))


def test_the_document_comparison_allows_only_additions_and_ignored_values():
    released = {"rows": [{"kept": 1, "derived": 2}]}
    assert not list(
        differences(released, {"rows": [{"kept": 1, "derived": 3, "new": 4}]}, ignore={"derived"})
    )
    for rows in ([], [{"kept": 1}], [{"kept": 0, "derived": 2}]):
        assert list(differences(released, {"rows": rows}, ignore={"derived"}))
