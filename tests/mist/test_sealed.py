import gzip
import re
import shutil
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from mindpixel.core.errors import Conflict, Refusal
from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import caching, contributing, refitting
from mindpixel.corpus.actions.settling import recount_questions
from mindpixel.corpus.models import Question
from mindpixel.mist.actions import drawing, grading, machines, releases
from mindpixel.upkeep import snapshots
from mindpixel.upkeep.unsealing import unseal
from tests.support import make
from tests.support.pages import cast, words
from tests.web.test_site import PAGES

pytestmark = pytest.mark.django_db

PLANTED = "Is a zymurgist's kettle wet inside?"


def machine(owner, version="1"):
    return machines.register_machine(owner=owner, name="bot", version=version)[0]


def sealed_question(text=None, **options):
    question = make.question(text, **options)
    Question.objects.filter(pk=question.pk).update(pool="sealed")
    return make.fresh(question)


def body(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).decode()


def test_a_sealed_questions_text_and_answer_reach_no_public_surface(settings, tmp_path):
    settings.HOME = tmp_path
    author, voter, stranger = Client(), Client(), Client()
    author.force_login(writer := make.account("writer"))
    planted = sealed_question(PLANTED, author=writer, topic="zymurgy")
    reply = words(cast(voter))
    assert "sealed" in reply
    assert "zymurg" not in reply
    make.votes(planted, [YES] * 19)
    make.pool(24, 25, sealed=True)
    make.pool(word="plain", public=True)
    result = make.result(machine=machine(make.account("owner")), pool="sealed", size=50)
    assert PLANTED in [item.text for item in result.battery.mindpixels]
    release = releases.cut_release("today")
    assert release.size == 20
    practice = make.result(size=20)

    paths = [
        *PAGES,
        *(
            "/counts/",
            "/account/data/",
            "/vote/?voted=1",
            "/questions/?q=kettle",
            "/contribute/similar/?text=kettle wet inside",
        ),
        *(f"{prefix}/questions/{planted.pk}/" for prefix in ("", "/api/v1")),
        *(f"{prefix}/results/{one.pk}/" for prefix in ("", "/api/v1") for one in (result, practice)),
        *(f"/results/{practice.pk}/?versus={result.pk}", f"/api/v1/results/{result.pk}/versus/{result.pk}"),
        *(f"/api/v1/{name}" for name in ("questions", "topics", "stats", "leaderboard", "releases")),
        *(
            f"/data/latest/{table}.{format}.gz"
            for table in ("questions", "votes")
            for format in ("csv", "jsonl")
        ),
    ]

    def surfaces():
        refitting.refit_consensus()
        caching.CACHED_STATISTICS.rebuild()
        snapshots.publish_snapshot()
        return {
            (name, path): body(client.get(path))
            for name, client in (("author", author), ("voter", voter), ("stranger", stranger))
            for path in paths
        }

    def unmasked(pages):
        return {
            key: re.sub(r'(csrfmiddlewaretoken"\W+(value=")?|data-csrf=")\w{64}', "", page)
            for key, page in pages.items()
        }

    with time_machine.travel(timezone.now(), tick=False):
        surfaces()
        before = surfaces()
        assert {key for key, page in before.items() if "zymurg" in page} == {
            ("author", path) for path in ("/me/", "/account/data/", f"/questions/{planted.pk}/")
        }
        assert "20 votes" in before["author", f"/questions/{planted.pk}/"]
        # Were its answer anywhere, turning every other vote around would show.
        planted.votes.exclude(pk=planted.votes.earliest("pk").pk).update(answer=NO)
        recount_questions([planted.pk])
        assert make.fresh(planted).answer is False
        shutil.rmtree(tmp_path / "snapshots")
        assert unmasked(surfaces()) == unmasked(before)
    with pytest.raises(Refusal):
        make.draw(same_as=result.pk)


def test_a_sealed_result_has_no_items_and_one_retrial_with_consistency_only(client):
    make.pool(30, 30, sealed=True)
    first = make.result(machine=machine(make.account()), pool="sealed")
    retrial = drawing.draw_retrial(battery=first.battery)
    second = grading.grade_battery(battery=retrial, answers=[(n, True) for n in range(1, 51)])
    one, two = (client.get(f"/api/v1/results/{result.pk}").json() for result in (first, second))
    assert "items" not in one
    assert one["score"] == 1
    assert (two["consistency"], two["score"], two["correct"], two["yes_rate"]) == (0.5, None, None, None)
    assert "25 of 50" not in words(client.get(second.get_absolute_url()))
    for battery in (first.battery, retrial):
        with pytest.raises(Conflict, match="one retrial"):
            drawing.draw_retrial(battery=battery)


def test_a_key_opens_the_sealed_pool_one_battery_at_a_time_until_it_is_revoked(client):
    make.pool(30, 30, sealed=True)
    bot, key = machines.register_machine(owner=(owner := make.account()), name="bot", version="1")
    assert key not in str(type(bot).objects.values().get())

    def draw(**body):
        return client.post(
            "/api/v1/batteries", body, "application/json", headers={"Authorization": f"Bearer {key}"}
        )

    assert draw(pool="sealed", size=48).status_code == 400
    first, second = draw(pool="sealed").json(), draw(pool="sealed").json()
    assert (second["code"], second["battery"]) == ("battery_open", first["id"])
    with pytest.raises(Refusal):
        machines.revoke_key(owner=make.account("other"), machine_id=bot.pk)
    machines.revoke_key(owner=owner, machine_id=bot.pk)
    assert draw().status_code == 401


@pytest.mark.django_db(transaction=True)
def test_the_quota_spans_an_accounts_machines_and_holds_in_parallel(settings):
    settings.SEALED_QUOTA = 3
    make.pool(30, 30, sealed=True)
    owner = make.account()
    keys = [machines.register_machine(owner=owner, name="bot", version=str(n))[1] for n in range(10)]

    def draw(n):
        headers = {"Authorization": f"Bearer {keys[n]}"}
        return Client().post("/api/v1/batteries", {"pool": "sealed"}, "application/json", headers=headers)

    replies = make.at_once(10, draw)
    refused = [n for n, reply in enumerate(replies) if reply.status_code == 429]
    assert len(refused) == 7
    assert sum(reply.status_code == 201 for reply in replies) == 3
    assert replies[refused[0]].json()["code"] == "quota_exceeded"
    with time_machine.travel(timezone.now() + timedelta(seconds=int(replies[refused[0]]["Retry-After"]))):
        assert draw(refused[0]).status_code == 201


def test_new_questions_are_sealed_only_on_a_public_site_with_enough_settled(settings, monkeypatch):
    monkeypatch.setattr(contributing, "SETTLED_BEFORE_SEALING", 2)
    settings.SEALED_SHARE = 1
    pools = []
    for _ in range(2):
        make.settled()
        for settings.SITE_URL in ("http://testserver", ""):
            pools.append(make.question().pool)
    settings.SEALED_SHARE, settings.SITE_URL = 0, "http://testserver"
    assert [*pools, make.question().pool] == ["practice", "practice", "sealed", "practice", "practice"]


def test_contributions_unseal_by_exposure_or_age_after_open_batteries_expire_and_imports_never(settings):
    settings.SEALED_EXPOSURE = 2
    make.pool(24, 25, sealed=True)
    used, old = make.votes(sealed_question(), [YES] * 5), sealed_question()
    owner = make.account()
    for exposure in (1, 2):
        make.draw(person=owner, pool="sealed")
        unseal()
        unseal()
        assert (make.fresh(used).pool, used.exposure) == ("sealed", exposure)
    with pytest.raises(Conflict, match="too few"):
        make.draw(person=owner, pool="sealed")
    for days, expected in ((8, "sealed"), (366, "practice")):
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            unseal()
        assert (make.fresh(used).pool, make.fresh(old).pool) == ("practice", expected)
    assert Question.objects.filter(pool="sealed").count() == 49
