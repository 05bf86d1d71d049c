"""Record a release for the upgrade tests: python -m tests.upgrade.recording NAME COMMIT"""

import argparse
import json
import lzma
import shutil
import subprocess
import tarfile
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from tests.support.services import ROOT, Postgres, program
from tests.upgrade import answers, fixtures
from tests.upgrade.recording import addresses, filling
from tests.upgrade.sites import DatedSite, Visitor

# A fixed day in the past, so that a test which forgets to set the clock fails at once and not in a week.
STARTED_AT = datetime(2025, 1, 6, 9, tzinfo=UTC).timestamp()
KEPT_FILES = (
    "home/mindpixel.sqlite3*",
    "home/secret",
    "home/*.npz",
    "home/snapshots/2*/*",
    "home/runs/*.jsonl",
)
QUORUM, COUNTS_AT_ONCE = 5, 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the new folder under tests/upgrade/releases, such as 0.2.0")
    parser.add_argument("commit", help="the released commit or its tag")
    options = parser.parse_args()
    if (destination := fixtures.FOLDER / options.name).exists():
        parser.error(f"{destination} exists, and a release is recorded only once.")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        for name in ("code", "recorded"):
            (scratch / name).mkdir()
        subprocess.run(
            ["git", "archive", "--output", scratch / "code.tar", options.commit], cwd=ROOT, check=True
        )
        subprocess.run(["tar", "-xf", "../code.tar"], cwd=scratch / "code", check=True)
        record(scratch / "recorded", code=scratch / "code", scratch=scratch, commit=options.commit)
        shutil.copytree(scratch / "recorded", destination)
    print(f"Recorded {options.commit} in {destination}.")


def record(folder, *, code, scratch, commit):
    """Run the source code in `code`, and write the release's files into `folder`."""
    with DatedSite(scratch / "site", now=STARTED_AT, code=code) as site:
        interface = json.loads(site.python(ROOT / "tests/upgrade/describe_interface.py", code))
        _write_json(folder / "interface.json", interface)
        routes = site.python("-c", addresses.LIST_ROUTES).splitlines()
        notes = {"commit": commit, **filling.fill(site), "ended_at": round(site.now()) + 1}
        notes["pages"] = addresses.pages(site, notes, routes)
        notes["documents"] = addresses.documents(site, notes)
        notes["settled_questions"] = _settled_without_public_votes(site)
        empty = [table for table in site.table_names() if not site.rows(table)]
        assert not empty, f"Nothing fills {empty}. Add that to tests/upgrade/recording."
        _write_json(folder / "notes.json", notes)
        site.run("backup", folder / "backup.zip")
        _pack(site, folder / "site.tar.xz")

    # Asking changes a site, so a copy is asked.
    release = fixtures.Release(folder)
    with release.site(scratch / "copy", code=code) as copy, copy.serving(**copy.public_settings):
        copy.wait_for_worker()
        said = answers.ask_over_http(copy, notes) | answers.ask_on_command_line(copy)
        _write_json(folder / "answers.json.xz", said)
        _write_json(folder / "openapi.json", Visitor(copy).api("schema"))
        for table in ("questions", "votes"):
            copy.run("export", table, "--output", folder / f"{table}.csv.gz")

    with Postgres() as postgres:
        moved = release.empty_site(scratch / "moved", postgres=postgres, code=code)
        moved.run("restore", release.backup)
        _dump(moved.variables["DATABASE_URL"], folder / "postgresql.sql.xz")


def _settled_without_public_votes(site):
    """Return the ids of the questions that private or imported votes settled, by their answer."""
    votes = site.rows("corpus_vote")
    support = Counter(
        (v["question_id"], v["answer"]) for v in votes if v["counted"] and v["trust"] == COUNTS_AT_ONCE
    )
    # Whether a public vote counts may be corrected, so a question with one against it could be reopened.
    public = {(vote["question_id"], vote["answer"]) for vote in votes if vote["address"]}
    return {
        word: [
            row["id"]
            for row in site.rows("corpus_question", status="settled", answer=answer)
            if support[row["id"], answer] >= QUORUM and (row["id"], 1 - answer) not in public
        ]
        for word, answer in (("yes", 1), ("no", 0))
    }


def _pack(site, path):
    def without_owner(member):
        member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", 0
        return member

    with tarfile.open(path, "w:xz") as archive:
        for file in sorted(
            file for pattern in (*KEPT_FILES, "files/*") for file in site.folder.glob(pattern)
        ):
            archive.add(file, file.relative_to(site.folder), filter=without_owner)


def _dump(url, path):
    """Write plain SQL without psql's backslash commands, so that any client can load it."""
    command = [program("pg_dump"), "--no-owner", "--rows-per-insert=500", url]
    lines = subprocess.check_output(command).splitlines(keepends=True)
    path.write_bytes(lzma.compress(b"".join(line for line in lines if not line.startswith(b"\\"))))


def _write_json(path, value):
    if path.suffix == ".xz":
        path.write_bytes(lzma.compress(json.dumps(value).encode()))
    else:
        # One line for each entry keeps the file short and easy to search.
        entries = (f"{json.dumps(key)}: {json.dumps(value[key], ensure_ascii=False)}" for key in value)
        path.write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
