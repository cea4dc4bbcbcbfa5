"""One `rea run --serve` process."""

import contextlib
import json
import os
import select
import subprocess
import tempfile
import time
import weakref
from collections.abc import Sequence
from typing import Any

from rea_gym.errors import ReaError

_CLOSING_SECONDS = 30
_QUOTED_STDERR_BYTES = 1500

# rea ends with its input, but only after the action under way, which may be a long wait. This shell ends it at once
# when its own input closes, which also happens when Python is killed.
_LIFELINE = 'read -r _; kill "$1"'

_running: "weakref.WeakSet[Server]" = weakref.WeakSet()


def _plain(value: Any) -> Any:
    """Policies put NumPy's numbers and arrays into their actions."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"An action cannot hold a {type(value).__name__}.")


class Server:
    """Starts rea, and returns once its desktop is ready. After the error `rea_lost`, it is closed."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._timeout = timeout
        self._received = bytearray()
        self._requests = 0
        self.closed = True
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        pipe = subprocess.PIPE
        try:
            # In a session of its own, so that a Ctrl-C which the training loop survives does not end the desktop.
            self._rea = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=self._stderr, bufsize=0, start_new_session=True
            )
        except OSError as error:
            self._stderr.close()
            remedy = "Put rea on PATH, or name it in REA_COMMAND."
            raise ReaError(f"{command[0]} cannot be run: {error.strerror}. {remedy}", "rea_missing") from error
        self._lifeline = subprocess.Popen(
            ["/bin/sh", "-c", _LIFELINE, "rea-lifeline", str(self._rea.pid)],
            stdin=pipe,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._rea.stdin and self._rea.stdout and self._lifeline.stdin
        self._input, self._output, self._alive = self._rea.stdin, self._rea.stdout, self._lifeline.stdin
        self.closed = False
        _running.add(self)
        try:
            first = self._read()
            if "error" in first:
                raise ReaError.from_json(first["error"])
            self.handshake = first
        except BaseException:
            self.close()
            raise

    def ask(self, operation: str, given: dict[str, Any]) -> dict[str, Any]:
        if self.closed:
            raise ReaError("rea has ended. Reset the environment.", "rea_lost")
        self._requests += 1
        request = {"type": "request", "requestId": self._requests, "operation": operation, "input": given}
        unsent = memoryview(f"{json.dumps(request, default=_plain)}\n".encode())
        # If rea has ended, reading tells how.
        with contextlib.suppress(BrokenPipeError):
            while unsent:
                unsent = unsent[self._input.write(unsent) :]
        response = self._read()
        # An interrupted request leaves its answer behind. One that rea could not read is answered without an id.
        while response.get("requestId") not in (self._requests, None):
            response = self._read()
        if "error" in response:
            raise ReaError.from_json(response["error"])
        return dict(response["result"])

    def close(self) -> None:
        """Returns when the desktop has gone."""
        if self.closed:
            return
        self._let_go()
        # The shell goes first: until rea is waited for, its process id cannot pass to another program.
        self._lifeline.wait()
        try:
            self._rea.wait(_CLOSING_SECONDS)
        except subprocess.TimeoutExpired:
            self._rea.kill()
            self._rea.wait()

    def __del__(self) -> None:
        self.close()

    def _let_go(self) -> None:
        self.closed = True
        for file in (self._alive, self._input, self._output, self._stderr):
            file.close()

    def _read(self) -> dict[str, Any]:
        deadline = time.monotonic() + self._timeout
        readable = select.poll()
        readable.register(self._output, select.POLLIN)
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            searched = len(self._received)
            if not readable.poll(max(0, deadline - time.monotonic()) * 1000):
                raise self._lost(f"gave no answer in {self._timeout:g} s")
            chunk = os.read(self._output.fileno(), 1 << 16)
            if not chunk:
                raise self._lost("has ended")
            self._received += chunk
        line = self._received[:end]
        del self._received[: end + 1]
        return dict(json.loads(line))

    def _lost(self, what: str) -> ReaError:
        descriptor = self._stderr.fileno()
        start = max(0, os.fstat(descriptor).st_size - _QUOTED_STDERR_BYTES)
        said = os.pread(descriptor, _QUOTED_STDERR_BYTES, start).decode(errors="replace").strip()
        self.close()
        return ReaError(f"rea {what}.{said and f' Its stderr ends: {said}'}", "rea_lost")


def _leave_to_the_parent() -> None:
    """A forked child that kept the pipes open would keep the desktops alive after their owner's death."""
    for server in list(_running):
        server._let_go()


os.register_at_fork(after_in_child=_leave_to_the_parent)
