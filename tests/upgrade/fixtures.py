"""Read what `recording` saved about each release."""

import json
import lzma
import tarfile
from pathlib import Path

import psycopg

from tests.upgrade.sites import DatedSite

FOLDER = Path(__file__).with_name("releases")


class Release:
    """One folder under `releases/`. docs/developing.md says what each of its files holds."""

    def __init__(self, folder):
        self.folder, self.name, self.backup = folder, folder.name, folder / "backup.zip"
        self.notes = self.read_json("notes.json")

    def read_json(self, name):
        content = (self.folder / name).read_bytes()
        return json.loads(lzma.decompress(content) if name.endswith(".xz") else content)

    def empty_site(self, folder, *, postgres=None, **options):
        """Return a site with no data, whose clock stands where the recording ended."""
        url = postgres.new_database() if postgres else ""
        return DatedSite(folder, now=self.notes["ended_at"], DATABASE_URL=url, **options)

    def site(self, folder, *, postgres=None, **options):
        """Return the site as the release left it. No newer code has touched it yet."""
        site = self.empty_site(folder, postgres=postgres, **options)
        with tarfile.open(self.folder / "site.tar.xz") as archive:
            for member in archive:
                (path := site.folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.extractfile(member).read())
        if postgres:
            (site.home / "mindpixel.sqlite3").unlink()
            with psycopg.connect(site.variables["DATABASE_URL"]) as connection:
                connection.execute(lzma.decompress((self.folder / "postgresql.sql.xz").read_bytes()))
        return site


def all_releases():
    return [Release(folder) for folder in sorted(FOLDER.iterdir()) if folder.is_dir()]
