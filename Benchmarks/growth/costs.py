"""Measures the CPU seconds of each operation on several databases, which take turns so that the machine's drift
falls on all alike."""

import statistics
import time
from contextlib import ExitStack
from dataclasses import dataclass

from filling import KEEPING_TRACES
from growth import operations
from growth.waiting import wait_until_none
from meters import exact_cpu_seconds
from sending import serving, speaking_for

ROUNDS = 5
LEAST_SECONDS = 0.2


@dataclass
class Costs:
    """By label, with a figure for each estate."""

    large: dict[str, list[float]]
    small: dict[str, list[float]]
    own: dict[str, list[float]]


def measure(shop, sink, estates, postgres):
    """On SQLite if `postgres` is None."""
    databases = [postgres.copy_of(estate.file) if postgres else estate.file for estate in estates]
    database_cpu = postgres.cpu_seconds if postgres else lambda: 0
    with ExitStack() as stack:
        meters = []
        for number, (estate, database) in enumerate(zip(estates, databases, strict=True)):
            server = stack.enter_context(serving(shop, database, sink, name=f"server-{number}", flags=KEEPING_TRACES))
            meters.append(_Meter(estate, server, database_cpu))
        costs = Costs(
            large=_reads(meters, lambda it: (it.large, operations.reads(it.large, it.estate.large)))
            | _reads(meters, lambda it: (it.large, operations.large_reads(it.estate)))
            | _reads(meters, lambda it: (it.server, operations.operator_reads(it.estate))),
            small=_reads(meters, lambda it: (it.small, operations.reads(it.small, it.estate.small))),
            own=_reads(meters, lambda it: (it.large, operations.own_reads(it.estate))),
        )
        costs.large |= _deletes(meters, lambda it: operations.deletes(it.large, it.estate))
        costs.own |= _deletes(meters, lambda it: {"Erase a user": operations.erasures(it.estate)})
    costs.large["Prune every message"] = [_prune(shop, sink, meter) for meter in meters]
    return costs


def _reads(meters, client_and_requests):
    """The median of a few rounds. The least would favour whatever fits into one of a shared machine's fast spells."""
    plans = [(meter, *client_and_requests(meter)) for meter in meters]
    costs = {}
    for label in plans[0][2]:
        rounds = [_round(plans, label) for _ in range(ROUNDS)]
        costs[label] = [statistics.median(figures) for figures in zip(*rounds, strict=True)]
    return costs


def _round(plans, label):
    """The largest goes first, and the others are measured for as long as it was."""
    seconds = LEAST_SECONDS
    figures = []
    for meter, client, requests in reversed(plans):
        start = time.monotonic()
        figures.insert(0, meter.read(client, requests[label], seconds))
        seconds = time.monotonic() - start
    return figures


def _deletes(meters, requests_of):
    plans = [(meter, requests_of(meter)) for meter in meters]
    return {label: [meter.deletes(requests[label]) for meter, requests in plans] for label in plans[0][1]}


def _prune(shop, sink, meter):
    """A server prunes as it starts."""
    before = meter.database_cpu() + meter.start_up
    with serving(shop, meter.server.database, sink) as server:
        last = f"messages WHERE id = {meter.estate.aged[-1]}"
        wait_until_none(server.database, f"{last} AND (is_pruned = 0 OR idempotency_key IS NOT NULL)")
        return exact_cpu_seconds(server.process.pid) + meter.database_cpu() - before


def _ask(client, request):
    reply = client.request(*request)
    if not 200 <= reply.status < 300:
        raise RuntimeError(f"{request[0]} {request[1]} gave {reply.status}: {reply.body!r}")


class _Meter:
    def __init__(self, estate, server, database_cpu):
        self.estate = estate
        self.server = server
        self.database_cpu = database_cpu
        self.start_up = exact_cpu_seconds(server.process.pid)
        self.large = speaking_for(estate.large, server)
        self.small = speaking_for(estate.small, server)

    def cpu(self):
        return exact_cpu_seconds(self.server.process.pid) + self.database_cpu()

    def deletes(self, requests):
        before = self.cpu()
        for request in requests:
            _ask(self.large, request)
        # What is erased in the background is part of the cost.
        wait_until_none(self.server.database, "chores")
        return (self.cpu() - before) / len(requests)

    def read(self, client, request, seconds):
        before = self.cpu()
        deadline = time.monotonic() + seconds
        count = 0
        while time.monotonic() < deadline:
            _ask(client, request)
            count += 1
        return (self.cpu() - before) / count
