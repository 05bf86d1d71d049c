"""Bad settings stop every entry point, and `manage.py check` reports what `serve` does."""

import sqlite3
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.checks import run_checks

from mindpixel.core.environment import SettingsReader
from tests.support.services import ROOT, Site, free_port

MANAGE = str(ROOT / "manage.py")
BAD_SETTINGS = {
    "MINDPIXEL_QUORUM": "five",
    "MINDPIXEL_HOLD_ALL": "maybe",
    "MINDPIXEL_SECRET_KEY": "short",
    "MINDPIXEL_SITE_URL": "example.org",
    "MINDPIXEL_WITNESS_KEY": "clé",
    "MINDPIXEL_WITNESS_MODEL": "alone",
    "DATABASE_URL": "mysql://user:hunter2@127.0.0.1/site",
    "REDIS_URL": "x",
}


def python(site, *arguments):
    # The limit only ends a server that should never have started.
    options = {"env": site.variables, "cwd": site.folder, "timeout": 120}
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", **options)


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "mindpixel", "serve", "--port", "PORT"],
        ["-m", "mindpixel", "worker"],
        ["-m", "mindpixel", "backup", "site.zip"],
        ["-m", "celery", "-A", "worker", "worker"],
        [MANAGE, "migrate", "--skip-checks"],
        [MANAGE, "check"],
        ["-c", "import mindpixel.wsgi"],
    ],
    ids=["serve", "worker", "backup", "celery", "migrate", "check", "wsgi"],
)
def test_every_entry_point_stops_and_names_all_bad_settings(tmp_path, arguments):
    site = Site(tmp_path, **BAD_SETTINGS)
    done = python(site, *(str(free_port()) if word == "PORT" else word for word in arguments))
    assert done.returncode == 1
    assert [name for name in BAD_SETTINGS if name not in done.stderr] == []
    assert "unset it to use 5" in done.stderr
    assert "hunter2" not in done.stderr
    # A WSGI server needs an exception, or it would start the process again and again.
    assert ("Traceback" in done.stderr) == (arguments[0] == "-c")
    assert done.stderr.count("HINT") == (len(BAD_SETTINGS) if "check" in arguments else 0)
    assert not (tmp_path / "home" / "mindpixel.sqlite3").exists()


def test_check_reports_a_data_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "home").write_text("A file is in the way.")
    report = python(Site(tmp_path), MANAGE, "check").stderr
    assert "HINT: Set MINDPIXEL_HOME" in report
    assert "1 issue " in report


def test_check_and_serve_give_the_same_warnings(tmp_path):
    with Site(tmp_path, MINDPIXEL_SITE_URL="https://mist.example.org") as site:
        assert "1 issue " in python(site, MANAGE, "check").stderr
        assert not (tmp_path / "home" / "mindpixel.sqlite3").exists()
        server = site.start("serve", "--no-starter", "--port", site.port)
        server.wait_until(lambda: "Mindpixel is at" in server.log.read_text())
        report = python(site, MANAGE, "check")
        assert report.returncode == 0
        for text in ("share the proxy's address", "MINDPIXEL_PROXIES=1", "no anchors", "under Moderate"):
            assert text in report.stderr
            assert text in server.log.read_text()


def test_check_warns_of_a_database_that_refuses_the_site(tmp_path, postgres):
    report = python(Site(tmp_path, DATABASE_URL=postgres.url("missing")), MANAGE, "check")
    assert report.returncode == 0
    assert '"missing" does not exist' in report.stderr


@pytest.mark.django_db
def test_an_old_sqlite_is_an_error_only_where_it_is_used(monkeypatch, settings):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    expected = ["mindpixel.E002"] if "sqlite" in settings.DATABASES["default"]["ENGINE"] else []
    assert [message.id for message in run_checks(tags=["mindpixel"])] == expected


@pytest.mark.parametrize(
    ("query", "mode", "error"),
    [
        ("", "required", None),
        ("?ssl_cert_reqs=none", "none", None),
        ("?ssl_cert_reqs=requierd", "requierd", "ssl_cert_reqs"),
        ("?ssl_ca_certs=/no/such.pem", "required", "/no/such.pem"),
    ],
)
def test_redis_certificates_are_verified_unless_the_url_opts_out(monkeypatch, query, mode, error):
    monkeypatch.setenv("REDIS_URL", f"rediss://:p%40ss@localhost/0{query}")
    reader = SettingsReader()
    url = urlsplit(reader.redis_url("REDIS_URL"))
    assert url.netloc == ":p%40ss@localhost"
    assert dict(parse_qsl(url.query))["ssl_cert_reqs"] == mode
    assert [error in bad.problem for bad in reader.errors] == ([True] if error else [])
