"""What each list, count, export, prune and delete costs at its usual size, and at ten times that."""

from contextlib import nullcontext

from durable_postgres import DurablePostgres
from growth.costs import measure
from growth.estate import build
from sink import Sink


def run(shop, report):
    size = shop.scaled(20_000, least=400)
    is_postgres = shop.engine == "postgres"
    engine = "PostgreSQL" if is_postgres else "SQLite"
    with Sink(shop, size * 10) as sink, DurablePostgres() if is_postgres else nullcontext() as postgres:
        costs = measure(shop, sink, [build(shop, sink, size), build(shop, sink, size * 10)], postgres)
    report.section(f"CPU as an app grows from {size:,} to {size * 10:,} users and messages, on {engine}")
    _compare(report, costs.large, most=12)
    report.section(f"The same for pages and erasures of Pushwire's own API, on {engine}")
    _compare(report, costs.own, most=2)
    report.section(f"CPU for an app with one device as its neighbour grows tenfold, on {engine}")
    # Reading all of the neighbour's rows would still be within 12 times.
    _compare(report, costs.small, most=2)


def _compare(report, costs, most):
    for label, (usual, tenfold) in costs.items():
        report.check(label, tenfold / usual, "times", "at most", most)
        report.note(f"{usual * 1_000:,.2f} ms, then {tenfold * 1_000:,.2f} ms")
