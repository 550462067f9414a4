"""A throwaway PostgreSQL on loopback, which a test may stop and start."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

from helpers.harness import ROOT, wait_for


def program(name):
    folder = subprocess.check_output([ROOT / "Scripts/postgres-bin.sh"], text=True).strip()
    return f"{folder}/{name}"


class Postgres:
    def __init__(self, standby_of=None, env=None):
        self._environment = os.environ | (env or {})
        # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
        self.owner = "postgres" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="pushwire-postgres.", dir="/tmp"))
        if self.owner:
            shutil.chown(self.folder, self.owner)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        if standby_of:
            source = f"postgres://pushwire@{standby_of.address}"
            self._run("pg_basebackup", "-d", source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
        else:
            self._run("initdb", "-U", "pushwire", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def _run(self, name, *arguments):
        command = [program(name), "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, user=self.owner, cwd="/", env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        settings = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "-l", self.folder / "log", "-o", settings, "-w", "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "-m", mode, "-w", "stop")

    def promote(self):
        self._run("pg_ctl", "-w", "promote")

    def configure(self, name, value):
        """Changes a setting, for the open connections too."""
        url = f"postgres://pushwire@{self.address}/postgres"
        query(url, f"ALTER SYSTEM SET {name} = '{value}'")
        self._run("pg_ctl", "reload")
        wait_for(lambda: query(url, f"SHOW {name}") == value, f"{name} to change")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @contextlib.contextmanager
    def frozen(self):
        """Stops this server's processes, as a frozen disk would. Its connections stay open, and none is answered."""
        postmaster = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        with contextlib.ExitStack() as thaw:
            # First, so that it starts no backend that the list below lacks.
            _freeze(postmaster, thaw)
            for child in subprocess.check_output(["pgrep", "-P", str(postmaster)]).split():
                _freeze(int(child), thaw)
            yield

    def new_database(self):
        """Makes an empty database, and returns its URL."""
        server, name = f"postgres://pushwire@127.0.0.1:{self.port}", f"test_{uuid.uuid4().hex}"
        query(f"{server}/postgres", f"CREATE DATABASE {name}")
        return f"{server}/{name}"


class Replicated:
    """A primary and its standby, and one database on them."""

    def __init__(self, primary, standby):
        self.primary = primary
        self.standby = standby
        # Otherwise PostgreSQL itself may lose the last commits in a failover.
        primary.configure("synchronous_commit", "remote_apply")
        primary.configure("synchronous_standby_names", "*")
        self._url = primary.new_database()

    def url(self, *hosts):
        return self._url.replace(self.primary.address, ",".join(host.address for host in hosts))


def _freeze(pid, thaw):
    os.kill(pid, signal.SIGSTOP)
    thaw.callback(_continue, pid)


def _continue(pid):
    # A backend that was already ending is gone by now.
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGCONT)


def psql(url):
    return [program("psql"), "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "-v", "ON_ERROR_STOP=1", url]


def query(url, sql):
    return subprocess.check_output([*psql(url), "-c", sql], text=True).strip()


@contextlib.contextmanager
def locked(url, table):
    """Keeps every other connection off a table, which holds a node still in the middle of a transaction."""
    with subprocess.Popen(psql(url), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as session:
        print(f"BEGIN; LOCK {table}; SELECT 'locked';", file=session.stdin, flush=True)
        assert session.stdout.readline() == "locked\n"
        yield


def waiting_for_locks(url):
    waiting = "datname = current_database() AND wait_event_type = 'Lock'"
    return int(query(url, f"SELECT count(*) FROM pg_stat_activity WHERE {waiting}"))
