"""Finds and ends the processes that hold an application's state in memory, also those that agentenv did not start."""

import contextlib
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_MARKER = "REA_APPLICATION"
# As in src/desktop/quit.ts: a program that rests this long is waiting for an answer, and one that works gets longer.
_PATIENCE_RESTING, _PATIENCE_WORKING = 3.0, 30.0
_SECONDS_BETWEEN_LOOKS = 0.1


class Process(NamedTuple):
    pid: int
    parent: int
    # With the pid, it tells a process from a later one that was given the same pid.
    started: int
    cpu_ticks: int
    program: str
    variables: dict[str, str]


def _read_process(pid: int) -> Process | None:
    """None once it has ended."""
    folder = Path(f"/proc/{pid}")
    try:
        if folder.stat().st_uid != os.getuid():
            return None
        fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
        program = os.path.basename(os.readlink(folder / "exe"))
        variables = os.fsdecode((folder / "environ").read_bytes()).split("\0")
    except OSError:
        return None
    named = dict(variable.split("=", 1) for variable in variables if "=" in variable)
    return Process(pid, int(fields[1]), int(fields[19]), int(fields[11]) + int(fields[12]), program, named)


def own_processes() -> list[Process]:
    """This user's, apart from this server and what started it."""
    found = {each.pid: each for name in os.listdir("/proc") if name.isdigit() and (each := _read_process(int(name)))}
    pid = os.getpid()
    while pid in found:
        pid = found.pop(pid).parent
    return list(found.values())


def instances_of(program: str, home: Path) -> list[Process]:
    wanted = (program.casefold(), str(home))
    return [each for each in own_processes() if (each.program.casefold(), each.variables.get("HOME")) == wanted]


def marked_command(name: str, command: list[str]) -> list[str]:
    """The launch, with a variable that marks its processes.

    agentenv relaunches after a reset only what it finds running. So the shell outlives an application that was closed
    for grading, or that handed its window to a daemon.
    """
    return ["sh", "-c", f'(export {_MARKER}="$0"; exec "$@"); exec sleep infinity', name, *command]


def application_processes(name: str, home: Path, window_class: str, window_owners: set[int]) -> list[Process]:
    """What was launched, what owns a window of the class, a daemon that is named like the class, and all below them."""
    running = own_processes()
    pids = window_owners | {each.pid for each in instances_of(window_class, home)}
    pids |= {
        each.pid for each in running if (each.variables.get(_MARKER), each.variables.get("HOME")) == (name, str(home))
    }
    pids &= {each.pid for each in running}
    while children := {each.pid for each in running if each.parent in pids} - pids:
        pids |= children
    return [each for each in running if each.pid in pids]


def _still_running(processes: list[Process]) -> list[Process]:
    return [now for each in processes if (now := _read_process(each.pid)) and now.started == each.started]


def wait_while_working(processes: list[Process], is_done: Callable[[], bool] = lambda: False) -> list[Process]:
    """Waits until they have ended, or `is_done`, or patience runs out. Gives those that are left."""
    began = resting_since = time.monotonic()
    ticks = 0
    while (processes := _still_running(processes)) and not is_done():
        now, used = time.monotonic(), sum(each.cpu_ticks for each in processes)
        # One tick is a blinking cursor.
        if abs(used - ticks) > 1:
            resting_since = now
        if now - resting_since > _PATIENCE_RESTING or now - began > _PATIENCE_WORKING:
            break
        ticks = used
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return processes


def end_processes(processes: list[Process]) -> None:
    for request in (signal.SIGTERM, signal.SIGKILL):
        for process in _still_running(processes):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, request)
        processes = wait_while_working(processes)
