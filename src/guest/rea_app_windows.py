"""The desktop's windows: which is the application's main one, and how to ask them to close."""

import re
import subprocess
import time
from typing import NamedTuple

_MENU_DEPTH = 5


class Window(NamedTuple):
    id: str
    # Its class, read as UTF-8 and as Latin-1.
    classes: tuple[str, ...]
    pid: int | None
    is_dialog: bool
    is_in_taskbar: bool


def _window_properties(arguments: list[str]) -> dict[str, str]:
    try:
        printed = subprocess.run(["xprop", "-notype", *arguments], capture_output=True, timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(re.findall(r"^(\w+)(?: =|: window id #) (.*)$", printed.decode("latin-1"), re.MULTILINE))


def _describe(window: str) -> Window:
    # As numbers, because xprop escapes text in a way that depends on the locale.
    wanted = ["WM_CLASS", "_NET_WM_PID", "_NET_WM_WINDOW_TYPE", "_NET_WM_STATE", "WM_TRANSIENT_FOR"]
    properties = _window_properties(["-id", window, "-f", "WM_CLASS", "8c", *wanted])
    halves = bytes(int(number) & 0xFF for number in re.findall(r"-?\d+", properties.get("WM_CLASS", ""))).split(b"\0")
    types, pid = properties.get("_NET_WM_WINDOW_TYPE", ""), properties.get("_NET_WM_PID", "")
    return Window(
        window,
        classes=(halves[1].decode(errors="replace"), halves[1].decode("latin-1")) if len(halves) > 1 else (),
        pid=int(pid) if pid.isdecimal() else None,
        is_dialog="_TYPE_DIALOG" in types or "WM_TRANSIENT_FOR" in properties,
        is_in_taskbar="_TYPE_SPLASH" not in types and "_SKIP_TASKBAR" not in properties.get("_NET_WM_STATE", ""),
    )


def window_ids() -> list[str]:
    """Oldest first."""
    return re.findall(r"0x[0-9a-f]+", _window_properties(["-root", "_NET_CLIENT_LIST"]).get("_NET_CLIENT_LIST", ""))


def list_windows() -> list[Window]:
    return [_describe(window) for window in window_ids()]


def main_window_is_open(window_class: str, dialog_counts: bool) -> bool:
    """`dialog_counts` is for an application that has no other kind of window."""
    own = [window for window in list_windows() if window_class in window.classes]
    return any(window.is_in_taskbar and (dialog_counts or not window.is_dialog) for window in own)


def _run(*command: str) -> str:
    return subprocess.run(command, capture_output=True, timeout=10).stdout.decode("latin-1")


def dismiss_menus() -> None:
    """An open menu makes its application ignore a close request."""
    for _ in range(_MENU_DEPTH):
        visible = _run("xdotool", "search", "--onlyvisible", "--maxdepth", "1", "--name", "").split()
        types = [_window_properties(["-id", window, "_NET_WM_WINDOW_TYPE"]) for window in visible]
        if not re.search("MENU|COMBO", str(types)):
            return
        _run("xdotool", "key", "Escape")
        time.sleep(0.2)


def request_close(window: str) -> None:
    _run("wmctrl", "-i", "-c", window)
