"""The typed view of a file, for `data/get`. No check reads it."""

import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rea_decode import decode_text, may_be_text
from rea_limits import Allowance, Unviewable
from rea_printed import cut_view
from rea_read_dconf import dump_dconf_copy, read_dconf_dump
from rea_read_json import read_json
from rea_read_sqlite import read_sqlite
from rea_read_xml import XML_SPACE, read_xml
from rea_text import read_key_file, text_view
from rea_trees import FolderTree, Reading
from rea_unpack import gunzip, list_zip, unzip_member
from rea_values import Json

# An archive inside this many archives is left as bytes.
MAX_ARCHIVE_DEPTH = 3
KEY_FILE_ENDINGS = (".ini", ".conf", ".cfg", ".desktop", ".directory", ".properties", "rc")
# Enough for the deepest view that the limits allow.
RECURSION_LIMIT = 12_000


class Document:
    """What a file holds: its whole view, or the `error` that tells why there is none."""

    def __init__(self, format_name: str = "binary", view: Json = None, error: Unviewable | None = None) -> None:
        self.format = format_name
        self.view = view
        self.error = error.as_json() if error else None


class Surroundings(NamedTuple):
    read_beside: Callable[[str], Reading]
    allowance: Allowance
    archive_depth: int


def read_zip(archive: bytes, around: Surroundings) -> Json:
    inside = Surroundings(lambda _: Reading("absent"), around.allowance, around.archive_depth + 1)
    entries = []
    for member in list_zip(archive, around.allowance):
        try:
            content = unzip_member(archive, member)
        except Unviewable as error:
            digest, document = None, Document(error=error)
        else:
            digest, document = hashlib.sha256(content).hexdigest(), read_document(content, member.name, inside)
            # An entry that used up the allowance ends the whole archive.
            around.allowance.refuse_if_overdrawn()
        typed = {"format": document.format, "view": document.view, "error": document.error}
        entries.append({"name": member.name, "size": member.size, "sha256": digest, **typed})
    return {"entries": entries, "entry_count": len(entries), "truncated": False}


def read_textual(text: str, name: str, document: Document) -> Json:
    """Tells XML, JSON, key files and plain text apart. The name decides only where the content could be either."""
    opening = text.lstrip(XML_SPACE)[:5]
    if opening.startswith("<"):
        document.format = "xml"
        try:
            if view := read_xml(text):
                return view
        except Unviewable as error:
            if opening == "<?xml" or name.endswith((".xml", ".svg")) or error.code != "malformed":
                raise
    elif opening.startswith(("{", "[")) or name.endswith(".json"):
        document.format = "json"
        try:
            return read_json(text)
        except ValueError:
            pass
    view = text_view(text)
    keys = None if opening.startswith("<") else read_key_file(view["lines"])
    if keys and (keys.unmistakable or name.endswith(KEY_FILE_ENDINGS)):
        document.format = "keyfile"
        return keys.view
    document.format = "text"
    return view


def read_content(content: bytes, name: str, around: Surroundings, document: Document) -> Json:
    """Gives the view. `document.format` is set on the way, so that it still holds if a reader gives up."""
    if content.startswith(b"SQLite format 3\0"):
        document.format = "sqlite"
        return read_sqlite(content, around.read_beside, around.allowance)
    if content.startswith(b"GVariant\0\0\0\0") and not name.endswith((".gresource", ".compiled")):
        document.format = "dconf"
        return read_dconf_dump(dump_dconf_copy(content))
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if around.archive_depth >= MAX_ARCHIVE_DEPTH:
            return None
        document.format = "zip"
        return read_zip(content, around)
    if may_be_text(content):
        around.allowance.spend_parts(content)
    text = decode_text(content)
    return None if text is None else read_textual(text, name.lower(), document)


def read_document(content: bytes, name: str, around: Surroundings) -> Document:
    document = Document()
    try:
        if content.startswith(b"\x1f\x8b\x08"):
            content, name = gunzip(content, around.allowance), re.sub(r"(?i)\.gz\Z", "", name)
        document.view = read_content(content, name, around, document)
    except Unviewable as error:
        document.error = error.as_json()
    return document


def view_file(tree: FolderTree, path: str) -> Document | str:
    """A file's document, or else what is there instead: absent, directory, symlink or other."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    state, content, reason = tree.read(path)
    if state == "unknown":
        return Document(error=Unviewable("unknown", reason))
    if state == "too_large":
        return Document(error=Unviewable("limit_exceeded", "It is larger than 64 MiB."))
    if state != "file":
        return state
    return read_document(content, path, Surroundings(lambda suffix: tree.read(path + suffix), Allowance(), 0))


def printed_view(home: Path, path: str) -> dict[str, Json]:
    """The `format`, `view` and `error` of a file, cut down as `rea view` cuts them."""
    document = view_file(FolderTree(str(home)), path)
    if isinstance(document, str):
        document = Document(error=Unviewable("unknown", f"It is not a file in the home ({document})."))
    return {"format": document.format, "view": cut_view(document.format, document.view), "error": document.error}
