"""A database that is full, silent or slow shows as such, and callers get a 503."""

import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from helpers import sql
from helpers.cluster import metric, wait_for_health
from helpers.filling_disk import FillingDisk
from helpers.harness import wait_for
from helpers.large_inputs import any_tag_of
from helpers.postgres import Postgres, locked, query
from helpers.rest_support import HELLO, add_player, to

pytest_plugins = ["helpers.postgres_fixtures"]

TO_ANA = HELLO | to("ana")
RECOVERED = "The database works again"


def with_ana(server):
    server.create_app()
    add_player(server, external_user_id="ana", tags={"level": "0"})
    return server


def gauges(server):
    return {name: metric(server, f"database_{name}") for name in ("up", "writable")}


def assert_unavailable(reply):
    assert reply.status == 503, reply.body
    assert int(reply.headers["Retry-After"]) > 0


def assert_recovers(server, complaint):
    wait_for_health(server, 200)
    assert gauges(server) == {"up": 1, "writable": 1}
    assert server.finished(server.send(**TO_ANA))["successful"] == 1
    assert server.log.count(complaint) == 1, server.log
    assert server.log.count(RECOVERED) == 1, server.log


@contextmanager
def full_disk(server):
    """No file may grow past the write-ahead log's size, which leaves room for the server's own log."""
    size = server.database.with_name("serve.db-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def test_a_full_disk_shows_in_the_log_the_health_check_and_a_gauge(own_serve):
    server = with_ana(own_serve())
    complaint = "The database takes no writes"
    with full_disk(server):
        for _ in range(5):
            assert_unavailable(server.request("POST", "/notifications", TO_ANA))
        wait_for(lambda: complaint in server.log, "the log to say so though nobody asks")
        assert_unavailable(server.request("GET", "/healthz"))
        assert gauges(server) == {"up": 1, "writable": 0}
        assert server.call("GET", "/players")["total_count"] == 1
        assert RECOVERED not in server.log
    assert_recovers(server, complaint)


def assert_notices_unasked(server, disk):
    complaint = "The database's disk is full"
    assert server.request("GET", "/healthz").status == 200
    with disk.full():
        wait_for(lambda: complaint in server.log, "the log to say so though nobody writes")
        reply = server.request("GET", "/healthz")
        assert_unavailable(reply)
        assert complaint in reply.json["errors"][0]
        assert gauges(server) == {"up": 1, "writable": 0}
    assert_recovers(server, complaint)


def test_an_idle_node_notices_that_sqlites_disk_is_full(own_serve):
    with FillingDisk() as disk:
        assert_notices_unasked(with_ana(own_serve(env=disk.environment)), disk)


def test_an_idle_node_notices_that_postgresqls_disk_is_full(serve):
    with FillingDisk() as disk, Postgres(env=disk.environment) as postgres:
        url = postgres.new_database()
        assert_notices_unasked(with_ana(serve(database=url)), disk)
        # One that stayed would keep PostgreSQL from freezing old rows, until it refused every write.
        assert query(url, "SELECT count(*) FROM pg_class WHERE relpersistence = 't'") == "0"


def test_a_role_that_may_make_no_temporary_table_is_healthy_and_causes_no_error(serve, own_postgres):
    url = own_postgres.new_database()
    name = url.rpartition("/")[2]
    query(
        url, f"CREATE ROLE plain LOGIN; GRANT ALL ON SCHEMA public TO plain; REVOKE TEMP ON DATABASE {name} FROM PUBLIC"
    )
    query(url, "ALTER ROLE plain SET log_statement = 'all'")
    server = serve(database=url.replace("pushwire@", "plain@"))
    wait_for(lambda: own_postgres.log.count("has_database_privilege") >= 2, "the node to look at the disk twice")
    assert server.request("GET", "/healthz").status == 200
    assert "ERROR" not in own_postgres.log


def test_a_silent_postgres_shows_in_the_log_the_health_check_and_a_gauge(serve, own_postgres):
    server = with_ana(serve(database=own_postgres.new_database()))
    with own_postgres.frozen(), ThreadPoolExecutor() as callers:
        health = callers.submit(server.request, "GET", "/healthz")
        send = callers.submit(server.request, "POST", "/notifications", TO_ANA)
        up = callers.submit(metric, server, "database_up")
        assert_unavailable(health.result())
        assert_unavailable(send.result())
        assert up.result() == 0
        assert RECOVERED not in server.log
    assert_recovers(server, "The database is out of reach")


@contextmanager
def endless_tags(database):
    """Whatever reads the tags goes on until it is stopped, however fast the machine."""
    if sql.is_postgres(database):
        with locked(database, "tags"):
            yield
        return
    endless = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers) SELECT max(n) FROM numbers"
    sql.execute(database, "ALTER TABLE tags RENAME TO kept")
    sql.execute(database, f"CREATE VIEW tags AS SELECT * FROM kept WHERE ({endless}) > 0")
    yield
    sql.execute(database, "DROP VIEW tags; ALTER TABLE kept RENAME TO tags")


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_a_scan_is_stopped_at_its_time_limit(serve, request, tmp_path, engine):
    database = request.getfixturevalue("postgres_url") if engine == "postgres" else tmp_path / "serve.db"
    server = with_ana(serve("--scan-timeout", 1, database=database))
    by_tag = HELLO | {"filters": any_tag_of(2)}
    with endless_tags(database):
        for path in ("/notifications/preview", "/notifications"):
            reply = server.request("POST", path, by_tag)
            assert_unavailable(reply)
            assert "limit of 1 second" in reply.json["errors"][0]
        assert server.request("GET", "/healthz").status == 200
    assert server.call("POST", "/notifications/preview", by_tag)["recipients"] == 1
    assert server.call("GET", "/notifications")["total_count"] == 0
    assert "The database is out of reach" not in server.log
