"""The action spaces, and the way from one of their members to the input of `act`."""

import json
import string
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces

DIALECTS = ("anthropic", "openai", "qwen", "osworld")

_POINTING = ("left_click", "right_click", "middle_click", "double_click", "triple_click", "mouse_move")
ACTIONS = (*_POINTING, "left_click_drag", "scroll", "type", "key", "wait", "finish", "infeasible")
MODIFIERS = ("ctrl", "shift", "alt")
KEYS = (
    *("Return", "Escape", "Tab", "BackSpace", "Delete", "Insert", "space", "Menu"),
    *("Up", "Down", "Left", "Right", "Home", "End", "Page_Up", "Page_Down"),
    *(f"F{number}" for number in range(1, 13)),
    *string.ascii_lowercase,
    *string.digits,
    *("minus", "equal", "comma", "period", "slash", "backslash", "semicolon", "apostrophe", "grave"),
    *("bracketleft", "bracketright"),
)

_TYPABLE = f"{string.ascii_letters}{string.digits}{string.punctuation} \t\n"
_LONGEST_TEXT = 256
_LONGEST_PLAIN_ACTION = 4096
_MOST_NOTCHES = 15
_WAIT_SECONDS = 1


def numeric_space(width: int, height: int) -> spaces.Dict:
    """Every member is a valid action. Each kind of action reads only its own fields."""
    return spaces.Dict(
        {
            "action": spaces.Discrete(len(ACTIONS)),
            "coordinate": spaces.MultiDiscrete([width, height]),
            "start_coordinate": spaces.MultiDiscrete([width, height]),
            "scroll": spaces.Discrete(2 * _MOST_NOTCHES + 1, start=-_MOST_NOTCHES),
            "key": spaces.Discrete(len(KEYS)),
            "modifiers": spaces.MultiBinary(len(MODIFIERS)),
            "text": spaces.Text(_LONGEST_TEXT, min_length=0, charset=_TYPABLE),
        }
    )


def text_space() -> spaces.Text:
    """What a language model writes. A vector environment hands its members on as they are, be they text or not."""
    return spaces.Text(_LONGEST_PLAIN_ACTION, charset=_TYPABLE)


def _row(table: tuple[str, ...], action: Mapping[str, Any], field: str) -> str:
    index = int(action[field])
    if not 0 <= index < len(table):
        raise ValueError(f"The field {field!r} is {index}, and must be from 0 to {len(table) - 1}.")
    return table[index]


def _from_numbers(action: Mapping[str, Any]) -> dict[str, Any]:
    name = _row(ACTIONS, action, "action")
    held = [key for key, is_held in zip(MODIFIERS, action.get("modifiers", ()), strict=False) if is_held]
    if name in ("finish", "infeasible"):
        status = "done" if name == "finish" else name
        return {"action": "finish", "status": status, "answer": action.get("text") or None}
    if name == "wait":
        return {"action": name, "duration": _WAIT_SECONDS}
    if name == "type":
        return {"action": name, "text": action["text"]}
    if name == "key":
        return {"action": name, "text": "+".join([*held, _row(KEYS, action, "key")])}
    pointing = {"action": name, "coordinate": action["coordinate"], "text": "+".join(held)}
    if name == "scroll":
        notches = int(action["scroll"])
        return {**pointing, "scroll_direction": "down" if notches > 0 else "up", "scroll_amount": abs(notches)}
    return {**pointing, "start_coordinate": action["start_coordinate"]} if name == "left_click_drag" else pointing


def _is_numeric(action: Any) -> bool:
    return isinstance(action, Mapping) and isinstance(action.get("action"), Integral | np.ndarray)


def act_input(action: Any, dialect: str | None) -> dict[str, Any]:
    """`action` is a member of either space, a plain action, or a list of plain ones, which rea itself checks."""
    if isinstance(action, str) and action.lstrip().startswith(("{", "[")):
        try:
            action = json.loads(action)
        except (ValueError, RecursionError):
            return {"actions": [action], "dialect": dialect or DIALECTS[0]}
    elif dialect is None and _is_numeric(action):
        action = _from_numbers(action)
    return {
        "actions": list(action) if isinstance(action, list | tuple) else [action],
        "dialect": dialect or DIALECTS[0],
    }
