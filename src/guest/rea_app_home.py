"""Lays a bundle's seed into the computer's home."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

SHIPPED_HOME = "/home/user"

_WHOLE_HOME = re.compile(re.escape(SHIPPED_HOME) + r"(?!\.?[A-Za-z0-9_\-\x80-\U0010ffff])")
_PATH_SO_FAR = re.compile(r"/[\w.-]+\Z", re.ASCII)
_FILE_URL_SO_FAR = re.compile(r"file://[\w.-]+\Z", re.ASCII)


def respell_home(text: str, home: str) -> str:
    """Replaces the shipped home wherever it stands as a whole path, and not as part of a longer one."""

    def replacement(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 64) : match.start()]
        return match.group() if _PATH_SO_FAR.search(before) and not _FILE_URL_SO_FAR.search(before) else home

    return _WHOLE_HOME.sub(replacement, text)


def _lay_file(source: Path, target: Path, home: Path, home_encoding: str | None) -> None:
    target.unlink(missing_ok=True)
    if home_encoding is None or str(home) == SHIPPED_HOME:
        shutil.copyfile(source, target)
        return
    # Both handlers give back exactly the bytes that they could not decode.
    errors = "surrogateescape" if home_encoding == "utf-8" else "surrogatepass"
    text = source.read_bytes().decode(home_encoding, errors)
    target.write_bytes(respell_home(text, str(home)).encode(home_encoding, errors))


def lay_seed(seed: dict[str, Any], seed_folder: Path, home: Path) -> None:
    """Restores what the image lost on the way: empty folders, modes, links and unusual names."""
    for folder in seed["folders"]:
        (home / folder["path"]).mkdir(parents=True, exist_ok=True)
        (home / folder["path"]).chmod(folder["mode"])
    for file in seed["files"]:
        target = home / file["path"]
        _lay_file(seed_folder / file.get("stored_as", file["path"]), target, home, file.get("home_encoding"))
        target.chmod(file["mode"])
    for link in seed["links"]:
        (home / link["path"]).unlink(missing_ok=True)
        os.symlink(link["target"], home / link["path"])
