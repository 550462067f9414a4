"""A disk that a test can fill: it shows no free space, and no database file grows. A real one would need a mount."""

import contextlib
import tempfile
from pathlib import Path

from helpers.preloading import build_library


class FillingDisk:
    def __enter__(self):
        # PostgreSQL's own user cannot enter pytest's folders.
        self._folder = tempfile.TemporaryDirectory(prefix="pushwire-disk.", dir="/tmp")
        folder = Path(self._folder.name)
        folder.chmod(0o755)
        self._flag = folder / "full"
        self.environment = {"LD_PRELOAD": str(build_library("filling_disk", folder)), "DISK_IS_FULL": str(self._flag)}
        return self

    def __exit__(self, *_):
        self._folder.cleanup()

    @contextlib.contextmanager
    def full(self):
        self._flag.touch()
        yield
        self._flag.unlink()
