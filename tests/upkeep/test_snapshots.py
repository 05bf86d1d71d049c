import gzip
import hashlib
import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from mindpixel.upkeep import snapshots
from tests.support import make
from worker import schedule

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path


def fetch(client, path):
    return b"".join(client.get(f"/data/{path}").streaming_content)


def test_anyone_downloads_a_snapshot_whose_checksums_hold(client):
    make.settled("क्या पानी गीला है?")
    name = snapshots.publish_snapshot()
    assert f"/data/{name}/votes.csv.gz" in client.get("/data/").text
    sums = [line.split() for line in fetch(client, f"{name}/SHA256SUMS").decode().splitlines()]
    assert len(sums) == 5
    assert all(
        hashlib.sha256(fetch(client, f"{name}/{file}")).hexdigest() == checksum for checksum, file in sums
    )
    row = json.loads(gzip.decompress(fetch(client, "latest/questions.jsonl.gz")))
    assert (row["question"], row["answer"], row["yes"]) == ("क्या पानी गीला है?", "yes", 5)
    assert "votes: 5 rows" in fetch(client, "latest/README.md").decode()
    assert client.get("/data/../secret").status_code == 404


def test_the_worker_publishes_after_changes_and_thins_to_one_a_month():
    with time_machine.travel(datetime(2030, 1, 30, tzinfo=UTC), tick=False) as clock:
        for day in range(14):
            if day != 12:
                make.fresh(make.question())
            schedule.rebuild_cached_values()
            schedule.rebuild_cached_values()
            clock.shift(timedelta(days=1))
    kept = [(snapshot.taken_at.day, snapshot.permanent) for snapshot in snapshots.list_snapshots()]
    assert kept == [*((day, False) for day in (12, 10, 9, 8, 7, 6)), (1, True), (30, True)]
