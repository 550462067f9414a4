"""One app's sends to single users, first on an idle server and then while another app is abused in every way."""

import os
import shutil
import time
from types import SimpleNamespace

from abuses.catalogue import CLIENTS, REFUSALS
from abuses.crowd import Crowd
from abuses.stage import SOME_DAY_MILLISECONDS, build
from durable_postgres import DurablePostgres
from filling import KEEPING_TRACES
from helpers import sql
from meters import metered, peak_megabytes
from probes import NEVER, Probes, percentile
from sending import serving, to_user
from sink import Sink

SECONDS = 30


def run(shop, report):
    with Sink(shop, shop.scaled(250_000)) as sink:
        stage = build(shop, sink)
        if shop.engine != "postgres":
            report.section("Sends beside an abused app, on SQLite")
            _measure(shop, report, sink, stage, shutil.copyfile(stage.file, shop.folder / "abused.db"), "abuse")
        if shop.engine != "sqlite":
            report.section("Sends beside an abused app, on PostgreSQL")
            with DurablePostgres() as postgres:
                _measure(shop, report, sink, stage, postgres.copy_of(stage.file), "abuse-postgres")


def _measure(shop, report, sink, stage, database, name):
    seconds = shop.scaled(SECONDS, least=6)
    # Or writing the new database back would disturb the idle figures.
    os.sync()
    with serving(shop, database, sink, stage.bystander, flags=KEEPING_TRACES) as server:
        _warm_up(server, stage)
        idle = _probe(server, sink, stage, seconds / 3)
    if "scheduled" in shop.abuses:
        _move_schedule(database, stage.scheduled, time.time() + seconds / 3)
    os.sync()
    # A server prunes as it starts, so the backlog takes a new process.
    flags = [] if "pruning" in shop.abuses else KEEPING_TRACES
    with Crowd(shop, stage) as crowd, serving(shop, database, sink, stage.bystander, flags=flags) as server:
        _warm_up(server, stage)
        with metered(shop, name, [server]) as cost:
            crowd.release(server.port, seconds)
            abused = _probe(server, sink, stage, seconds)
        _report_backlogs(shop, report, stage, database)
        _report_answers(report, crowd.answers())
        if server.process.poll() is not None:
            raise RuntimeError(f"The server ended with status {server.process.returncode}.")
        megabytes = peak_megabytes(server.process.pid)
    report.show("Cores that the server kept busy", cost.cpu / cost.seconds)
    report.check("Peak memory", megabytes, "MB", "under", 300)
    _report_sends(report, idle, abused)


def _warm_up(server, stage):
    """Opens the connection to the gateway."""
    server.finished(server.send(**to_user(stage.bystander, "model")))


def _probe(server, sink, stage, seconds):
    sink.reset()
    with Probes(server, stage.bystander) as probes:
        time.sleep(seconds)
    arrivals = probes.milliseconds(sink)
    return SimpleNamespace(answers=probes.answer_milliseconds(), arrivals=arrivals, refusals=probes.refusals)


def _among(rows):
    return f"BETWEEN {rows[0]} AND {rows[-1]}"


def _move_schedule(database, rows, unix_seconds):
    due = round(unix_seconds * 1_000)
    schedule = f"replace(schedule, '{SOME_DAY_MILLISECONDS}', '{due}')"
    sql.execute(database, f"UPDATE messages SET schedule = {schedule} WHERE id {_among(rows)}")
    sql.execute(database, f"UPDATE chunks SET due_at = {due}, turn_at = {due} WHERE message_id {_among(rows)}")


def _report_backlogs(shop, report, stage, database):
    backlogs = [("pruning", stage.aged, "is_pruned = 1"), ("scheduled", stage.scheduled, "completed_at IS NOT NULL")]
    for name, rows, is_done in backlogs:
        if name in shop.abuses:
            done = sql.number(database, f"SELECT count(*) FROM messages WHERE id {_among(rows)} AND {is_done}")
            report.check(f"{name}: messages done, of {len(rows):,}", done, "", "at least", 1)


def _report_answers(report, answers_by_abuse):
    unexpected = 0
    for name, answers in answers_by_abuse.items():
        expected = CLIENTS[name].expected
        report.check(f"{name}: expected answers", sum(answers[status] for status in expected), "", "at least", 1)
        report.note(", ".join(f"{status}: {count:,}" for status, count in answers.most_common()))
        unexpected += sum(answers[status] for status in answers.keys() - expected - REFUSALS)
    report.check("Answers that were neither expected nor refusals", unexpected, "", "exactly", 0)


def _report_sends(report, idle, abused):
    report.show("The other app's sends under abuse", len(abused.answers))
    refusals = idle.refusals + abused.refusals
    report.check("Sends refused", len(refusals), "", "exactly", 0)
    for refusal in sorted(set(refusals)):
        report.note(refusal)
    report.check("Sends that never arrived", (idle.arrivals + abused.arrivals).count(NEVER), "", "exactly", 0)
    _report_latency(report, "REST answer", idle.answers, abused.answers)
    _report_latency(report, "Arrival", idle.arrivals, abused.arrivals)


def _report_latency(report, label, idle, abused):
    usual = percentile(idle, 0.5)
    slow = percentile(abused, 0.99)
    report.show(f"{label}, idle: median", usual, "ms")
    report.show(f"{label}, idle: p99", percentile(idle, 0.99), "ms")
    report.show(f"{label}, under abuse: median", percentile(abused, 0.5), "ms")
    report.show(f"{label}, under abuse: p99", slow, "ms")
    report.show(f"{label}, under abuse: worst", abused[-1], "ms")
    report.check(f"{label}: that p99 against the idle median", slow / usual, "times", "at most", 10)
