"""Databases of made-up subscribers, loaded through `pushwire import`."""

import base64
import csv
import json
import os
import random
import shutil
import subprocess
import time
import uuid
from dataclasses import asdict, dataclass

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from helpers.harness import BINARY, environment
from meters import children_cpu_seconds, peak_megabytes
from sending import serving
from sink import Sink

APNS = {"key_id": "KEY1234567", "team_id": "TEAM123456", "topic": "com.example.shop"}
COLUMNS = ["id", "external_user_id", "language", "tags", "last_active", "device_type", "identifier"]
COLUMNS += ["web_p256", "web_auth"]
NAMES = ["Ann", "Bo", "Chloé", "Dmitri", "Eun-ji"]


@dataclass
class Subscribers:
    name: str
    count: int
    app_id: str
    api_key: str
    # Browsers' endpoints name the sink's port, so a later sink must take the same one.
    sink_port: int
    import_seconds: float = 0
    import_cpu: float = 0
    import_megabytes: float = 0

    def fresh_copy(self, shop):
        """A database that no send has touched, already on disk so that writing it back disturbs no measurement."""
        for old in shop.folder.glob("work.db*"):
            old.unlink()
        path = shutil.copyfile(shop.databases / f"{self.name}.db", shop.folder / "work.db")
        with open(path, "rb") as file:
            os.fsync(file.fileno())
        return path


def user_name(number):
    return f"user-{number}"


def browser_keys():
    point = ec.generate_private_key(ec.SECP256R1()).public_key()
    keys = {"p256dh": point.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint), "auth": os.urandom(16)}
    return {name: base64.urlsafe_b64encode(key).decode().rstrip("=") for name, key in keys.items()}


def new_app(shop, server, name, count):
    """An app that can send to iOS devices, and is yet to be given its `count` users."""
    credential = {"apns_p8": shop.key.read_text(), "apns_key_id": APNS["key_id"], "apns_team_id": APNS["team_id"]}
    app = server.call("POST", "/apps", {"name": name, "apns_bundle_id": APNS["topic"], **credential})
    return Subscribers(name, count, app["id"], app["basic_auth_key"], server.sandbox.port)


def imported(shop, kind, count):
    """`count` users with one "ios" or "web" device each. They are imported unless an earlier import was kept."""
    name = f"{kind}-{count}"
    record, database = shop.databases / f"{name}.json", shop.databases / f"{name}.db"
    if record.exists():
        return Subscribers(**json.loads(record.read_text()))
    for unfinished in shop.databases.glob(f"{name}.db*"):
        unfinished.unlink()
    export = shop.folder / "export.csv"
    with Sink(shop) as sink, serving(shop, database, sink) as server:
        subscribers = new_app(shop, server, name, count)
        write_export(export, kind, count, sink.url)
    import_export(export, database, subscribers)
    export.unlink()
    record.write_text(json.dumps(asdict(subscribers)))
    return subscribers


def write_export(path, kind, count, sink_url=None, owner=None):
    """Each device has a user of its own, unless one `owner` is named for all."""
    chance = random.Random(count)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(COLUMNS)
        for number in range(count):
            token = chance.randbytes(32).hex()
            device = [0, token, "", ""] if kind == "ios" else [5, f"{sink_url}/push/{token}", *browser_keys().values()]
            identity = [uuid.UUID(int=chance.getrandbits(128), version=4), owner or user_name(number)]
            tags = f'{{"level":"{number % 50}","name":"{NAMES[number % len(NAMES)]} {number}"}}'
            rows.writerow([*identity, "en", tags, 1_700_000_000 + number, *device])


def import_export(export, database, subscribers):
    """Notes what it cost."""
    count, cpu_before = subscribers.count, children_cpu_seconds()
    command = [BINARY, "import", export, "--db", database, "--app", subscribers.app_id, "--json"]
    start, megabytes = time.monotonic(), 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) as process:
        # The peak that wait4 reports would start from this Python's own size.
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process.pid))
            time.sleep(0.02)
        seconds, summary = time.monotonic() - start, process.stdout.read()
    if process.returncode != 0 or json.loads(summary)["added"] != count:
        raise RuntimeError(f"The import of {count} rows ended with status {process.returncode}: {summary.decode()}")
    if any(log.stat().st_size for log in database.parent.glob(f"{database.name}-wal")):
        raise RuntimeError("The import left a write-ahead log, so a copy of the database file would lack rows.")
    subscribers.import_seconds = seconds
    subscribers.import_cpu = children_cpu_seconds() - cpu_before
    subscribers.import_megabytes = megabytes
