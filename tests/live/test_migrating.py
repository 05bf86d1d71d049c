"""Which commands may migrate a database, and when."""

import subprocess
import sys

import pytest

from tests.support.services import ROOT, Process, Site

MANAGE = [sys.executable, ROOT / "manage.py"]
MIGRATIONS = "SELECT app, name FROM django_migrations ORDER BY 1, 2"
# The mark that every version of `mindpixel serve` leaves in the data folder while it runs.
OLDER_SERVER = """
import signal
from mindpixel.db import locks
with locks.mark_as_served("http://127.0.0.1:8000"):
    print("Serving.", flush=True)
    signal.pause()
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_running_older_site_is_backed_up_as_it_is_and_never_migrated(tmp_path, request, database):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    with Site(tmp_path / "older", DATABASE_URL=url) as site:
        (site.folder / "q.csv").write_text("question,answer\nIs ice cold?,yes\n")
        site.run("import", "questions", "q.csv")
        site.shell("from django.core.management import call_command; call_command('migrate', 'mist', '0001')")
        applied = site.query(MIGRATIONS)
        server = Process([*MANAGE, "shell", "-c", OLDER_SERVER], tmp_path / "log", env=site.variables)
        site.processes.append(server)
        server.wait_until(lambda: "Serving." in server.log.read_text())

        site.run("backup", tmp_path / "site.zip")
        assert "Stop th" in site.run("recompute", check=False).stderr
        assert "serving it at http://127.0.0.1:8000" in site.run("migrate", check=False).stderr
        assert subprocess.run([*MANAGE, "migrate"], env=site.variables, capture_output=True).returncode == 1
        assert site.query(MIGRATIONS) == applied

        server.kill()
        site.run("migrate")
        assert len(site.query(MIGRATIONS)) > len(applied)
        copy = Site(tmp_path / "copy")
        copy.run("restore", tmp_path / "site.zip")
        assert copy.query("SELECT text FROM corpus_question") == [("Is ice cold?",)]


def test_backup_creates_no_tables_and_no_command_opens_a_newer_database(tmp_path):
    site = Site(tmp_path)
    assert "is empty" in site.run("backup", "empty.zip").stderr
    assert site.query("SELECT name FROM sqlite_master") == []
    site.run("restore", "empty.zip")
    site.shell(
        "from django.db.migrations.recorder import MigrationRecorder as Recorder;"
        "Recorder.Migration.objects.create(app='corpus', name='9999_later')"
    )
    for command in (["backup", "newer.zip"], ["migrate"]):
        assert "from a newer Mindpixel" in site.run(*command, check=False).stderr
    assert not (tmp_path / "newer.zip").exists()
