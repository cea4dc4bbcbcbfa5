"""Starts an environment's services and applications on agentenv's computer, which launches only one command."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rea_app_windows import list_windows

_SECONDS_TO_START = 90
_SECONDS_BETWEEN_LOOKS = 0.1


def _answers(port: int) -> bool:
    try:
        socket.create_connection(("localhost", port), timeout=1).close()
    except OSError:
        return False
    return True


def _count_windows(window_class: str) -> int:
    return sum(window_class in each.classes and each.is_in_taskbar for each in list_windows())


def _has_more_windows(window_class: str, earlier: int) -> bool:
    return _count_windows(window_class) > earlier


def _start(command: list[str], is_ready: Callable[[], bool]) -> None:
    """Its stderr is this program's. A launcher may end in good order before the window is there."""
    process = subprocess.Popen(command, cwd=Path.home())
    deadline = time.monotonic() + _SECONDS_TO_START
    while not is_ready():
        if process.poll() or time.monotonic() > deadline:
            sys.exit(f"{command} was not ready: its exit status is {process.returncode}")
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def start_all(lineup: dict[str, Any]) -> None:
    """The first application starts last, so that it is on top and its window means that all are ready."""
    for service in lineup["services"]:
        _start(service["command"], partial(_answers, service["port"]))
    for other in reversed(lineup["others"]):
        _start(other["command"], partial(_has_more_windows, other["class"], _count_windows(other["class"])))
    os.execvp(lineup["command"][0], lineup["command"])


if __name__ == "__main__":
    start_all(json.loads(sys.argv[1]))
