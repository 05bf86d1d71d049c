"""Accounts cost nothing, so the sealed pool does not trust them until staff do."""

import importlib

import pytest
from django.apps import apps
from django.test import Client

from mindpixel.core.errors import Forbidden, Refusal
from mindpixel.corpus.models import Question
from mindpixel.mist.actions import approving, machines
from mindpixel.mist.models import Battery, TrialUsage
from mindpixel.mist.queries import approvals, leaderboard
from mindpixel.upkeep.deleting import delete_person
from mindpixel.upkeep.unsealing import unseal
from tests.support import make
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db


def newcomer(name):
    return make.account(f"new{name}", approved=False)


def can_draw(person):
    try:
        return bool(make.draw(person=person, pool="sealed"))
    except Forbidden:
        return False


def call(path, body, key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return Client().post(f"/api/v1/{path}", body, "application/json", headers=headers)


def test_unapproved_accounts_share_one_allowance_that_grows_with_the_pool():
    make.pool(115, 115, sealed=True)
    assert [can_draw(newcomer(n)) for n in range(17)] == [True] * 15 + [False] * 2
    assert can_draw(make.account("approved"))
    make.pool(15, 15, word="more", sealed=True)
    assert [can_draw(newcomer(n)) for n in range(20, 23)] == [True, True, False]


def test_deleting_an_account_gives_no_trial_back_and_a_refused_draw_takes_none():
    make.pool(25, 25, sealed=True)
    with pytest.raises(Refusal, match="too few"):
        make.draw(person=newcomer(0), pool="sealed", size=100)
    person = newcomer(1)
    assert can_draw(person)
    delete_person(person=person, password=make.PASSWORD)
    assert approvals.count_trials_left("en") == 2


@pytest.mark.django_db(transaction=True)
def test_the_allowance_holds_when_accounts_draw_at_once():
    make.pool(25, 25, sealed=True)
    people = [newcomer(n) for n in range(8)]
    assert sum(make.at_once(8, lambda n: can_draw(people[n]))) == 3
    assert Battery.objects.count() == 3


def test_unapproved_draws_unseal_nothing(settings):
    settings.SEALED_EXPOSURE = 1
    make.pool(25, 25, sealed=True)
    Question.objects.update(source=None)
    assert can_draw(newcomer(0))
    unseal()
    assert set(Question.objects.values_list("exposure", "unseal_at")) == {(0, None)}


def test_past_the_allowance_an_account_asks_and_staff_approve_with_one_click(client):
    make.pool(25, 25, sealed=True)
    owner, staff = newcomer("comer"), Client()
    key = machines.register_machine(owner=owner, name="bot", version="1")[1]
    client.force_login(owner)
    staff.force_login(make.account("boss", operator=True, approved=False))
    assert "3 are left" in words(client.get("/machines/"))
    assert all(can_draw(newcomer(n)) for n in range(3))
    refusal = call("batteries", {"pool": "sealed"}, key)
    assert (refusal.status_code, refusal.json()["code"]) == (403, "approval_required")

    for _ in range(2):
        page = client.post("/machines/approval/", {"note": "<b>A lab</b>"}, follow=True)
        assert "You asked for approval" in words(page)
    assert "1 waiting" in words(staff.get("/moderate/"))
    page = staff.get("/moderate/accounts/")
    assert "&lt;b&gt;A lab" in page.text
    decision = {"person_id": field(page, "person_id"), "action": "approve"}
    assert client.post("/moderate/accounts/", decision).status_code == 403
    for _ in range(2):
        assert "now approved" in words(staff.post("/moderate/accounts/", decision, follow=True))
    assert "Your account is approved" in words(client.get("/machines/"))
    assert call("batteries", {"pool": "sealed"}, key).status_code == 201

    staff.post("/moderate/accounts/", {**decision, "action": "withdraw"})
    assert not can_draw(owner)
    assert "no longer waiting" in words(staff.post("/moderate/accounts/", decision))


def test_a_long_note_is_refused():
    with pytest.raises(Refusal, match="at most 300"):
        approving.request_approval(person=newcomer(0), note="x" * 301)


@pytest.mark.parametrize("pool", ["sealed", "practice"])
@pytest.mark.parametrize("change", [machines.revoke_key, machines.issue_key])
def test_a_revoked_keys_open_battery_is_answered_only_with_the_new_key(change, pool):
    make.pool(25, 25, sealed=pool == "sealed")
    bot, old_key = machines.register_machine(owner=(owner := make.account()), name="bot", version="1")
    other_key = machines.register_machine(owner=owner, name="bot", version="2")[1]
    path = f"batteries/{call('batteries', {'pool': pool}, old_key).json()['id']}/answers"
    answers = {"answers": [{"id": n, "answer": "yes"} for n in range(1, 51)]}
    change(owner=owner, machine_id=bot.pk)
    codes = [call(path, answers, key).json()["code"] for key in (None, old_key, other_key)]
    assert codes == ["key_revoked", "invalid_key", "key_revoked"]
    assert not any(row.items for row in leaderboard.list_leaderboard_rows(pool))
    new_key = machines.issue_key(owner=owner, machine_id=bot.pk)[1]
    assert call(path, answers, new_key).json()["correct"] == 25


def test_trials_that_were_counted_under_an_old_language_code_stay_spent():
    spent = {"en": 1, "en-gb": 2, "zh-cn": 3, "cn": 4, "pl": 5}
    TrialUsage.objects.bulk_create(TrialUsage(language=code, batteries=spent[code]) for code in spent)
    migration = importlib.import_module("mindpixel.mist.migrations.0008_merge_trial_languages")
    migration.merge_trial_languages(apps, None)
    assert dict(TrialUsage.objects.values_list()) == {"en": 3, "zh": 7, "pl": 5}
