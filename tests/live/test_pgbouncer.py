"""Behind PgBouncer in transaction mode, nothing may rely on a server connection after a transaction ends."""

import psycopg
import pytest

from tests.support.services import PgBouncer, Site, composed, eventually
from tests.support.traffic import Traffic

ADVISORY_LOCKS = """SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()"""


@pytest.fixture
def pooled(postgres, redis, tmp_path):
    """A site with the smallest pool that the docs allow, on a server with a hosted service's settings."""
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET timezone = 'Asia/Tokyo'")
    with (
        PgBouncer(url, pool_size=4) as pool,
        Site(tmp_path / "pooled", DATABASE_URL=pool.url, REDIS_URL=redis.url) as site,
    ):
        yield site


def test_the_whole_product_works_behind_pgbouncer(pooled):
    pooled.run("migrate")
    assert not pooled.query(ADVISORY_LOCKS)
    pooled.start(*composed("worker"))
    pooled.start(*composed("beat"))
    pooled.serve()
    with Traffic(pooled) as traffic:
        eventually(lambda: pooled.query("SELECT 1 FROM corpus_question WHERE status = 'settled'"), 120)
        pooled.run("backup", "site.zip")
    assert not traffic.refusals
    traffic.check_nothing_was_lost()
    assert len(pooled.run("export", "votes").stdout.splitlines()) == 1 + len(traffic.votes)
    pooled.run("release", "cut", "first")
    pooled.run("release", "save", "first", "first.jsonl")
    assert len(pooled.api("batteries", {"release": "first", "seed": 1, "size": 10})["items"]) == 10
    for process in pooled.processes:
        process.kill()
        assert "Traceback" not in process.log.read_text()
    eventually(lambda: not pooled.query(ADVISORY_LOCKS))
    pooled.run("restore", "site.zip", "--replace")
    assert pooled.query("SELECT name FROM mist_release WHERE name = 'first'") == []
    assert not pooled.query(ADVISORY_LOCKS)


READ_WHILE_WRITING = """
from mindpixel.corpus.models import CachedValue
from mindpixel.db import sql

def open_transactions():
    return sql.fetch_rows(
        "SELECT query FROM pg_stat_activity"
        " WHERE state = 'idle in transaction' AND datname = current_database()"
    )

CachedValue.objects.bulk_create(CachedValue(name=name) for name in "abcdef")
for figure in CachedValue.objects.order_by("name").iterator(2):
    assert open_transactions()[0][0].startswith("FETCH FORWARD 2")
    CachedValue.objects.filter(pk=figure.pk).update(version="seen")
next(CachedValue.objects.iterator(2))
assert not open_transactions()
"""


def test_an_iterator_outside_a_transaction_reads_in_pieces_and_leaves_nothing_open(pooled):
    pooled.run("migrate")
    pooled.shell(READ_WHILE_WRITING)
    assert pooled.query("SELECT count(*) FROM corpus_figure WHERE version = 'seen'") == [(6,)]
