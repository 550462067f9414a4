"""Fills a SQLite file by copying rows that the server wrote, which is far quicker than the API."""

import secrets
import sqlite3
import time
from contextlib import closing, contextmanager

# Lets a server start on aged messages and be idle: it prunes neither their traces nor their idempotency keys.
KEEPING_TRACES = ["--retention-days", 36_500, "--idempotency-days", 36_500]
AGE_DAYS = 40


def add_model_user(server, name, tags):
    """Makes a user with one iOS device, to be copied. Returns the device's id."""
    player = {"device_type": 0, "identifier": secrets.token_hex(32), "external_user_id": name, "tags": tags}
    return server.call("POST", "/players", player)["id"]


@contextmanager
def filling(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA cache_size = -200000")
        with connection:
            yield Filler(connection)


def _uuid(number):
    return f"printf('00000000-0000-4000-8000-%012x', {number})"


class Filler:
    """In the SQL that its methods take, `n` is the number of the copy, from 0."""

    def __init__(self, connection):
        self.connection = connection

    def users(self, model_device, count, prefix="user-"):
        """Copies a user as `prefix` and a number, with one of 50 levels. Returns the first copy's device's row."""
        device = self._value("SELECT id FROM subscriptions WHERE uuid = ?", model_device)
        user = self._value("SELECT user_id FROM subscriptions WHERE id = ?", device)
        first_device = self._next_id("subscriptions")
        new_device = f"{first_device} + n"
        new_user = f"{self._next_id('users')} + n"
        self._copy("users", f"id = {user}", count, id=new_user, uuid=_uuid(new_user))
        self._copy("aliases", f"user_id = {user}", count, user_id=new_user, value=f"'{prefix}' || n")
        level = {"value": "iif(key = 'level', n % 50, value)", "number": "iif(key = 'level', n % 50, number)"}
        self._copy("tags", f"user_id = {user}", count, user_id=new_user, **level)
        identity = {"id": new_device, "uuid": _uuid(new_device), "token": f"printf('%064x', {new_device})"}
        self._copy("subscriptions", f"id = {device}", count, user_id=new_user, **identity)
        return first_device

    def messages(self, model, count, device="subscription_id"):
        """Copies a message with its traces, counts and queued work. Returns the range of the copies' rows."""
        message = self._value("SELECT id FROM messages WHERE uuid = ?", model)
        first = self._next_id("messages")
        new = f"{first} + n"
        key = f"iif(idempotency_key IS NULL, NULL, {_uuid(new)})"
        self._copy("messages", f"id = {message}", count, id=new, uuid=_uuid(new), idempotency_key=key)
        self._copy("outcomes", f"message_id = {message}", count, message_id=new, subscription_id=device)
        self._copy("tallies", f"message_id = {message}", count, message_id=new)
        self._copy("chunks", f"message_id = {message}", count, id="NULL", message_id=new)
        return range(first, first + count)

    def queue_for_search(self, rows):
        """The next server to run will index these copies, as it does any new message."""
        self.connection.execute(
            "INSERT INTO unindexed_messages SELECT app_id, id FROM messages WHERE id BETWEEN ? AND ?",
            [rows[0], rows[-1]],
        )

    def age_messages(self):
        """Dates every message so far past the default retention."""
        then = round((time.time() - AGE_DAYS * 86_400) * 1_000)
        self.connection.execute("UPDATE messages SET created_at = ?1, completed_at = ?1", [then])

    def _value(self, select, *values):
        return self.connection.execute(select, values).fetchone()[0]

    def _next_id(self, table):
        return self._value(f"SELECT max(id) + 1 FROM {table}")

    def _copy(self, table, source, count, **changed):
        # Read from the file, so that a new column needs no change here.
        columns = [row[1] for row in self.connection.execute(f"PRAGMA table_info({table})")]
        values = [changed.get(column, column) for column in columns]
        self.connection.execute(
            f"""INSERT INTO {table} ({", ".join(columns)})
            WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {count})
            SELECT {", ".join(values)} FROM numbers CROSS JOIN {table} WHERE {source}"""
        )
