"""Lines and key files."""

import re
from typing import NamedTuple

from rea_values import Json

GROUP_HEADER = re.compile(r"\[([^\[].*?)\][ \t]*(?:[#;].*)?", re.DOTALL)


class KeyFile(NamedTuple):
    view: Json
    # Whether it has both a group header and a key, which little else than a key file has.
    unmistakable: bool


def split_lines(text: str) -> list[str]:
    """Lines end with LF or CRLF, or with CR in a text that has no LF. The last line needs no ending."""
    lines = text.replace("\r\n", "\n").split("\n") if "\n" in text else text.split("\r")
    if lines[-1] == "":
        lines.pop()
    return lines


def text_view(text: str) -> Json:
    lines = split_lines(text)
    return {"lines": lines, "line_count": len(lines), "truncated": False}


def read_key_file(lines: list[str]) -> KeyFile | None:
    """Reads GLib, KDE and Qt key files verbatim. None when there is a line that none of them would have."""
    groups: dict[str, dict[str, str]] = {}
    name = ""
    has_header = has_key = False
    for written in lines:
        line = written.lstrip(" \t")
        if line == "" or line[0] in "#;":
            continue
        header = GROUP_HEADER.fullmatch(line)
        if header:
            name, has_header = header[1], True
            groups.setdefault(name, {})
            continue
        key, equals, value = line.partition("=")
        if not key or not equals:
            return None
        groups.setdefault(name, {})[key.rstrip(" \t")] = value.lstrip(" \t")
        has_key = True
    return KeyFile({"groups": groups}, has_header and has_key)
