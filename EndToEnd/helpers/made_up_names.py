"""A resolver for one server, which knows only the names that a test makes up, and only loopback addresses."""

import contextlib
import ipaddress

from helpers.preloading import build_library


def build_resolver(folder):
    return build_library("made_up_names", folder)


class MadeUpNames:
    def __init__(self, library, folder):
        self.folder = folder / "names"
        self.folder.mkdir()
        self._environment = {"LD_PRELOAD": str(library), "MADE_UP_NAMES": str(self.folder)}

    def start(self, serve, *arguments, **options):
        """Starts a server that has this resolver in place of the system's."""
        server = serve(*arguments, env=self._environment, **options)
        assert self.was_asked("127.0.0.1"), "the server listens without having used the preloaded resolver"
        return server

    def add(self, label, *addresses):
        """Returns the whole name, which the recorder's certificate covers."""
        assert all(ipaddress.ip_address(address).is_loopback for address in addresses)
        name = f"{label}.pushwire.test"
        (self.folder / f"{name}.addresses").write_text("\n".join(addresses))
        return name

    def was_asked(self, name):
        return (self.folder / f"{name}.asked").exists()

    @contextlib.contextmanager
    def holding(self, name):
        """Meanwhile no look-up of the name ends."""
        mark = self.folder / f"{name}.held"
        mark.touch()
        try:
            yield
        finally:
            mark.unlink()
