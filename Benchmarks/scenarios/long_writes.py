"""Requests that change very many rows, one after another, and how long another app's sends wait beside them."""

import itertools
import os
import statistics
import time

from durable_postgres import DurablePostgres
from probes import Probes, percentile
from sending import serving, speaking_for
from sink import Sink
from subscribers import import_export, imported, new_app, user_name, write_export

SECONDS = 8
KIOSK = user_name(0)


def run(shop, report):
    quiet = imported(shop, "ios", shop.scaled(1_000))
    with Sink(shop, quiet.count) as sink:
        database = quiet.fresh_copy(shop)
        chain = _app_with_one_user(shop, database, sink, shop.scaled(50_000))
        if shop.engine != "sqlite":
            report.section(f"Long writes for a user with {chain.count:,} devices, on PostgreSQL")
            with DurablePostgres() as postgres:
                _measure(shop, report, sink, postgres.copy_of(database), chain, quiet)
        if shop.engine != "postgres":
            report.section(f"Long writes for a user with {chain.count:,} devices, on SQLite")
            _measure(shop, report, sink, database, chain, quiet)


def _app_with_one_user(shop, database, sink, devices):
    """It is paused, so that only accepting is measured."""
    with serving(shop, database, sink) as server:
        chain = new_app(shop, server, "chain", devices)
        server.call("POST", f"/apps/{chain.app_id}/pause")
    export = shop.folder / "export.csv"
    write_export(export, "ios", devices, owner=KIOSK)
    import_export(export, database, chain)
    return chain


def _requests(chain):
    """Each takes the number of its turn."""
    base = f"/pushwire/v1/apps/{chain.app_id}"
    batch = {"messages": [{"to": {"users": [f"absent-{number}"]}, "body": "Shipped"} for number in range(1_000)]}
    start = {"to": {"users": [KIOSK]}, "attributes_type": "Queue", "attributes": {}, "state": {}}
    start["alert"] = {"title": "Queue", "body": "Open"}
    return {
        "A batch of 1,000": lambda turn: ("POST", f"{base}/messages/batch", batch),
        "A change of language": lambda turn: ("PATCH", f"{base}/users/{KIOSK}", {"language": ["fr", "de"][turn % 2]}),
        "A Live Activity's start": lambda turn: ("POST", f"{base}/live_activities", start | {"activity_id": f"{turn}"}),
    }


def _measure(shop, report, sink, database, chain, quiet):
    with serving(shop, database, sink) as server:
        neighbour = speaking_for(quiet, server)
        os.sync()
        with Probes(neighbour, quiet) as idle:
            time.sleep(SECONDS)
        report.show("The other app's answers, alone: median", percentile(idle.answer_milliseconds(), 0.5), "ms")
        for name, request in _requests(chain).items():
            with Probes(neighbour, quiet) as probes:
                seconds = _repeat(speaking_for(chain, server), request)
            report.show(f"{name}: median", statistics.median(seconds) * 1_000, "ms")
            report.show(
                "  the other app's answers meanwhile: p99", percentile(probes.answer_milliseconds(), 0.99), "ms"
            )


def _repeat(client, request):
    """Returns how long each turn took."""
    end = time.monotonic() + SECONDS
    seconds = []
    for turn in itertools.count():
        start = time.monotonic()
        if start > end:
            break
        client.call(*request(turn))
        seconds.append(time.monotonic() - start)
    return seconds
