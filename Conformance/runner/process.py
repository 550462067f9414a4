"""Talks to a process, with one line of JSON each way."""

import contextlib
import json
import os
import select
import subprocess

from .errors import Broken, Unusable

# Virtual time costs nothing, so only a process that hangs gets near this.
SECONDS_FOR_AN_ANSWER = 120


class Process:
    def __init__(self, command: list[str], role: str) -> None:
        self.command = command
        self.role = role
        self.start()

    def start(self) -> None:
        try:
            self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise Unusable(f"The {self.role} does not start: {error}") from None
        self.unread = b""

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()

    def exchange(self, message: dict) -> dict:
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
            line = self.read_line()
            answer = json.loads(line)
        except BrokenPipeError:
            raise self.restart(f"The {self.role} has ended.") from None
        except TimeoutError:
            raise self.restart(f"The {self.role} has not answered in {SECONDS_FOR_AN_ANSWER} seconds.") from None
        except ValueError:
            raise self.restart(f"The {self.role} wrote something that is not JSON: {line[:200]!r}") from None
        if not isinstance(answer, dict):
            raise self.restart(f"The {self.role} wrote something that is not an object: {line[:200]!r}")
        return answer

    def read_line(self) -> bytes:
        while b"\n" not in self.unread:
            if not select.select([self.process.stdout], [], [], SECONDS_FOR_AN_ANSWER)[0]:
                raise TimeoutError
            piece = os.read(self.process.stdout.fileno(), 64 << 10)
            if not piece:
                raise BrokenPipeError
            self.unread += piece
        line, _, self.unread = self.unread.partition(b"\n")
        return line

    def restart(self, reason: str) -> Broken:
        """So that one crash costs one scenario."""
        self.stop()
        self.start()
        return Broken(reason)
