"""The database's disk really fills, and then has room again."""

import httpx
import pytest

from tests.support.disks import SmallDisk
from tests.support.services import Postgres, Site, eventually


@pytest.fixture
def on_sqlite(embedded):
    (home := embedded.folder / "home").mkdir()
    disk = SmallDisk(home)
    embedded.command = disk.launcher + embedded.command
    return embedded, disk, embedded.serve()


@pytest.fixture
def on_postgresql(tmp_path):
    postgres = Postgres()
    # Only the tables are on the small disk. PostgreSQL stops when its log has no room, as in a crash.
    disk = SmallDisk(postgres.folder / "data" / "base")
    postgres.launcher = disk.launcher
    with postgres, Site(tmp_path, DATABASE_URL=postgres.new_database()) as site:
        site.serve("--workers", 1)
        yield site, disk, postgres.process


@pytest.mark.parametrize("setup", ["on_sqlite", "on_postgresql"])
def test_a_full_disk_is_reported_until_there_is_room(setup, request):
    site, disk, process = request.getfixturevalue(setup)

    def refused_draw():
        reply = httpx.post(f"{site.url}/api/v1/batteries", json={"size": 500}, timeout=60)
        return None if reply.is_success else reply

    battery = site.api("batteries", {"size": 4})
    disk.fill(process)
    # No visitor has to fail first.
    eventually(lambda: not site.healthy())
    health = httpx.get(f"{site.url}/healthz")
    assert (health.status_code, health.json()["database"]) == (503, "disk full")
    refusal = eventually(refused_draw)
    assert refusal.status_code == 503
    assert "disk is full" in refusal.json()["detail"]
    assert site.api("questions")["results"]
    disk.make_room(process)
    eventually(site.healthy)
    answers = [{"id": item["id"], "answer": "yes"} for item in battery["items"]]
    site.api(f"batteries/{battery['id']}/answers", {"answers": answers})
