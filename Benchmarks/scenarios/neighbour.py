"""What making way costs a busy app: its sends at full speed, alone and beside another app's few."""

import time
from contextlib import nullcontext

from clients import Clients, Request
from durable_postgres import DurablePostgres
from filling import add_model_user
from probes import Probes, percentile
from sending import serving, speaking_for, to_user
from sink import Sink
from subscribers import imported, new_app, user_name

CLIENTS = 32


def run(shop, report):
    users = imported(shop, "ios", shop.scaled(30_000))
    with Sink(shop, 2 * users.count) as sink:
        if shop.engine != "postgres":
            report.section("A busy app beside a quiet one, on SQLite")
            _measure(shop, report, sink, users, users.fresh_copy(shop), users.count // 2)
        if shop.engine != "sqlite":
            report.section("A busy app beside a quiet one, on PostgreSQL")
            with DurablePostgres() as postgres:
                _measure(shop, report, sink, users, postgres.copy_of(users.fresh_copy(shop)), users.count // 10)


def _measure(shop, report, sink, users, database, count):
    requests = [Request("/notifications", users.api_key, to_user(users, user_name(number))) for number in range(count)]
    clients = Clients(shop, requests)
    with serving(shop, database, sink) as server:
        quiet = new_app(shop, server, "quiet", 1)
        neighbour = speaking_for(quiet, server)
        add_model_user(neighbour, user_name(0), {})
        rates = []
        for is_alone in (True, False):
            with nullcontext() if is_alone else Probes(neighbour, quiet) as probes:
                start = time.monotonic()
                clients.post(server, CLIENTS)
                rates.append(count / (time.monotonic() - start))
    report.show("Messages accepted, alone", rates[0], "/s")
    report.show("Messages accepted, beside the quiet app", rates[1], "/s")
    report.show("The quiet app's answers: p99", percentile(probes.answer_milliseconds(), 0.99), "ms")
