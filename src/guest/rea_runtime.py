"""What an exported application does on its computer, apart from speaking to agentenv."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from rea_app_dconf import DconfTrouble, read_application_keys, replace_application_keys
from rea_app_home import lay_seed, restore_read_access
from rea_app_windows import main_window_is_open
from rea_home_spelling import respell_home
from rea_trees import FolderTree
from rea_view_file import printed_view

STATE_FORMAT_VERSION = 1

_DATABASE_COMPANIONS = ("-wal", "-shm", "-journal")


def _without_lone_surrogates(value: dict[str, Any]) -> dict[str, Any]:
    """Names and JSON strings may hold them, and they cannot be sent as UTF-8."""
    cleaned: dict[str, Any] = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
    return cleaned


class Runtime:
    def __init__(self, declaration: dict[str, Any], folder: Path, home: Path) -> None:
        self.folder = folder
        self.home = home
        self.paths: list[str] = declaration["paths"]
        self.window: dict[str, Any] = declaration["window"]
        self.seed: dict[str, Any] = json.loads((folder / "seed.json").read_text(encoding="utf-8"))
        self.subtrees: list[str] = self.seed["dconf"]["subtrees"]

    def seed_once(self, marker: Path) -> None:
        """The server may be restarted during an episode, and must then leave the agent's work alone."""
        if marker.exists():
            return
        lay_seed(self.seed, self.folder / "seed", self.home)
        try:
            self.reset_keys()
        except DconfTrouble as trouble:
            print(f"warning: starting without the captured dconf keys: {trouble}", file=sys.stderr, flush=True)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()

    def is_ready(self) -> bool:
        return main_window_is_open(self.window["class"], self.window["is_dialog"])

    def reset_keys(self) -> None:
        if self.subtrees:
            keyfile = respell_home(self.seed["dconf"]["keyfile"], str(self.home))
            replace_application_keys(self.home, self.subtrees, keyfile)

    def make_readable(self) -> None:
        restore_read_access(self.home, [*self.paths, ".config/dconf/user"])

    def _owned_entries(self) -> tuple[list[str], dict[str, str]]:
        """The owned files, and what else is there, which no file part can carry: directory, symlink or other."""
        found: list[Path] = []
        for owned in self.paths:
            found.append(self.home / owned)
            for folder, folders, names in os.walk(self.home / owned):
                found.extend(Path(folder, name) for name in folders + names)
        root, tree = os.path.realpath(self.home), FolderTree(str(self.home))
        files, others = [], {}
        for path in sorted(str(each.relative_to(self.home)) for each in found):
            physical = Path(os.path.realpath(self.home / path))
            if os.path.isfile(physical) and physical.is_relative_to(root):
                files.append(path)
            elif (state := tree.read(path).state) in ("directory", "symlink", "other"):
                others[path] = state
        return files, others

    def _describe_keys(self) -> dict[str, str] | None:
        try:
            return {"keyfile": read_application_keys(self.home, self.subtrees)} if self.subtrees else None
        except (DconfTrouble, OSError) as trouble:
            return {"error": str(trouble)}

    def describe(self) -> dict[str, Any]:
        """The data part of `data/get`: a typed view of each owned file, and the application's dconf keys."""
        paths, non_files = self._owned_entries()
        files = {path: printed_view(self.home, path) for path in paths}
        described = {"rea_state": STATE_FORMAT_VERSION, "home": str(self.home), "files": files, "non_files": non_files}
        return _without_lone_surrogates({**described, "dconf": self._describe_keys()})

    @staticmethod
    def is_description(data: object) -> bool:
        return isinstance(data, dict) and "rea_state" in data

    def load_keys(self, description: dict[str, Any]) -> None:
        """Takes the dconf keys from an earlier `describe`. Its views follow from the files, which come separately."""
        keyfile = (description.get("dconf") or {}).get("keyfile")
        if self.subtrees and keyfile is not None:
            replace_application_keys(self.home, self.subtrees, keyfile)

    def drop_stale_logs(self, added: list[str]) -> None:
        """SQLite would replay the log of a replaced database into the new one."""
        for path in added:
            with (self.home / path).open("rb") as file:
                is_database = file.read(16) == b"SQLite format 3\0"
            for suffix in _DATABASE_COMPANIONS if is_database else ():
                if path + suffix not in added:
                    (self.home / (path + suffix)).unlink(missing_ok=True)
