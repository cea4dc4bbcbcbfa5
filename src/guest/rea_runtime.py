"""What an exported application does on its computer, apart from speaking to agentenv."""

import base64
import functools
import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from rea_app_dconf import DconfTrouble, read_application_keys, replace_application_keys
from rea_app_home import lay_seed, restore_read_access
from rea_app_processes import Process, application_processes, end_processes, instances_of, wait_while_working
from rea_app_windows import dismiss_menus, list_windows, main_window_is_open, request_close, window_ids
from rea_home_spelling import respell_home
from rea_trees import FolderTree
from rea_view_file import printed_view

STATE_FORMAT_VERSION = 1

_XFCONF_FOLDER = Path(".config/xfce4/xfconf")
_DATABASE_COMPANIONS = ("-wal", "-shm", "-journal")


def _without_lone_surrogates(value: dict[str, Any]) -> dict[str, Any]:
    """Names and JSON strings may hold them, and they cannot be sent as UTF-8."""
    cleaned: dict[str, Any] = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
    return cleaned


def _is_gone(window: str) -> bool:
    return window not in window_ids()


class Runtime:
    def __init__(self, declaration: dict[str, Any], folder: Path, home: Path) -> None:
        self.name: str = declaration["name"]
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
        self.release_files()
        lay_seed(self.seed, self.folder / "seed", self.home)
        try:
            self.reset_keys()
        except DconfTrouble as trouble:
            print(f"warning: starting without the captured dconf keys: {trouble}", file=sys.stderr, flush=True)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()

    def is_ready(self) -> bool:
        return main_window_is_open(self.window["class"], self.window["is_dialog"])

    def _processes(self) -> list[Process]:
        owners = {window.pid for window in list_windows() if window.pid and self.window["class"] in window.classes}
        return application_processes(self.name, self.home, self.window["class"], owners)

    def release_files(self) -> None:
        """Ends all that holds the owned files' content in memory, and would write it over their replacements.

        agentenv ends only the process group that it launched. XFCE's session also runs Thunar as a daemon, and xfconfd,
        which writes what is due as it ends and is started again on demand.
        """
        end_processes(self._processes())
        if any(_XFCONF_FOLDER.is_relative_to(path) or Path(path).is_relative_to(_XFCONF_FOLDER) for path in self.paths):
            end_processes(instances_of("xfconfd", self.home))

    def close_application(self) -> None:
        """As `rea run` does: dialogs go first, a question is left unanswered, and what stays open gets signals."""
        processes = self._processes()
        pids = {process.pid for process in processes}
        dismiss_menus()
        for window in reversed(list_windows()):
            if window.pid in pids or self.window["class"] in window.classes:
                request_close(window.id)
                wait_while_working(processes, functools.partial(_is_gone, window.id))
        end_processes(wait_while_working(processes))
        self.release_files()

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
        return _without_lone_surrogates({**described, "dconf": self._describe_keys(), "answers_verifier": True})

    def answer_verifier(self, request: dict[str, Any]) -> dict[str, Any]:
        """The state without views. `contents` has the files within `paths`, by digest, unless the digest is `known`."""
        if request["close"]:
            self.close_application()
        self.make_readable()
        paths, non_files = self._owned_entries()
        tree, known, prefixes = FolderTree(str(self.home)), set(request["known"]), tuple(request["paths"])
        digests: dict[str, str | int | None] = dict.fromkeys(paths)
        contents = {}
        for path in (path for path in paths if path.startswith(prefixes)):
            state, content, _ = tree.read(path)
            if state == "too_large":
                digests[path] = (self.home / path).stat().st_size
            elif state == "file":
                digests[path] = digest = hashlib.sha256(content).hexdigest()
                if digest not in known:
                    contents[digest] = base64.b64encode(content).decode()
        described = {"home": str(self.home), "non_files": non_files, "dconf": self._describe_keys()}
        return {**described, "files": digests, "contents": contents}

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
