"""Tells the application's main window from its splash screens and dialogs."""

import re
import subprocess


def _window_properties(arguments: list[str]) -> dict[str, str]:
    try:
        printed = subprocess.run(["xprop", "-notype", *arguments], capture_output=True, timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(re.findall(r"^(\w+)(?: =|: window id #) (.*)$", printed.decode("latin-1"), re.MULTILINE))


def _is_main_window(window: str, window_class: str, dialog_counts: bool) -> bool:
    # As numbers, because xprop escapes text in a way that depends on the locale.
    wanted = ["-f", "WM_CLASS", "8c", "WM_CLASS", "_NET_WM_WINDOW_TYPE", "_NET_WM_STATE", "WM_TRANSIENT_FOR"]
    properties = _window_properties(["-id", window, *wanted])
    halves = bytes(int(number) & 0xFF for number in re.findall(r"-?\d+", properties.get("WM_CLASS", ""))).split(b"\0")
    if len(halves) < 2 or window_class not in (halves[1].decode(errors="replace"), halves[1].decode("latin-1")):
        return False
    types = properties.get("_NET_WM_WINDOW_TYPE", "")
    if "_TYPE_SPLASH" in types or "_SKIP_TASKBAR" in properties.get("_NET_WM_STATE", ""):
        return False
    return dialog_counts or not ("_TYPE_DIALOG" in types or "WM_TRANSIENT_FOR" in properties)


def main_window_is_open(window_class: str, dialog_counts: bool) -> bool:
    """`dialog_counts` is for an application that has no other kind of window."""
    listed = _window_properties(["-root", "_NET_CLIENT_LIST"]).get("_NET_CLIENT_LIST", "")
    return any(_is_main_window(window, window_class, dialog_counts) for window in re.findall(r"0x[0-9a-f]+", listed))
