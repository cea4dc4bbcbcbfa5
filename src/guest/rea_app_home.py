"""Lays a bundle's seed into the computer's home, and keeps that home readable."""

import contextlib
import os
import shutil
import stat
from pathlib import Path
from typing import Any

from rea_home_spelling import SHIPPED_HOME, respell_home_in_bytes


def _lay_file(source: Path, target: Path, home: Path, home_encoding: str | None) -> None:
    target.unlink(missing_ok=True)
    if home_encoding is None or str(home) == SHIPPED_HOME:
        shutil.copyfile(source, target)
        return
    target.write_bytes(respell_home_in_bytes(source.read_bytes(), str(home), home_encoding))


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


def _let_owner_read(path: Path) -> bool:
    """Whether it is a folder. What has gone, or stays unreadable, is left for the read to report."""
    with contextlib.suppress(OSError):
        mode = path.lstat().st_mode
        needed = 0o500 if stat.S_ISDIR(mode) else 0o400 if stat.S_ISREG(mode) else 0
        if mode & needed != needed:
            path.chmod(stat.S_IMODE(mode) | needed)
        return stat.S_ISDIR(mode)
    return False


def restore_read_access(home: Path, paths: list[str]) -> None:
    """Unreadable files would earn an agent no score instead of 0. It follows src/desktop/read-access.ts."""
    for path in paths:
        for above in reversed(Path(path).parents):
            _let_owner_read(home / above)
    pending = [home / path for path in paths]
    while pending:
        if _let_owner_read(entry := pending.pop()):
            with contextlib.suppress(OSError):
                pending.extend(entry.iterdir())
