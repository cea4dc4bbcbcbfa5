"""The tasks of bundles, read without starting a desktop."""

import json
import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BundlePath = str | os.PathLike[str]

_DEFAULT_SCREEN = "1280x800"


@dataclass(frozen=True)
class Task:
    bundle: Path
    name: str
    prompt: str
    screen: str
    variants: int = 1


def read_tasks(bundle: BundlePath) -> list[Task]:
    folder = Path(bundle).resolve()
    try:
        manifest = json.loads((folder / "rea.json").read_text(encoding="utf-8-sig"))
        screen = manifest.get("screen", _DEFAULT_SCREEN)
        tasks = [
            Task(folder, task["name"], task["definition"]["prompt"], screen, task.get("family", {}).get("variants", 1))
            for task in manifest["tasks"]
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        inner = folder / "bundle"
        remedy = f"Name {inner}." if (inner / "rea.json").exists() else "Name a folder that `rea export` wrote."
        raise ValueError(f"{folder} is not a bundle ({error}). {remedy}") from error
    if not tasks:
        raise ValueError(f"The bundle {folder} holds no task, and so gives no reward. Export it with --task FILE.")
    return tasks


def find_task(tasks: Sequence[Task], wanted: BundlePath | int) -> Task:
    """By its position, by its name, or by its bundle."""
    if not isinstance(wanted, str | os.PathLike):
        position = operator.index(wanted)
        if 0 <= position < len(tasks):
            return tasks[position]
        raise ValueError(f"There is no task {position}: the positions run from 0 to {len(tasks) - 1}.")
    folder = Path(wanted).resolve()
    found = [task for task in tasks if task.name == wanted] or [task for task in tasks if task.bundle == folder]
    if len(set(found)) == 1:
        return found[0]
    if found:
        positions = ", ".join(str(position) for position, task in enumerate(tasks) if task in found)
        raise ValueError(f"The task {wanted!r} could be any of those at {positions}. Give its position.")
    raise ValueError(f"There is no task {wanted!r}. The names begin: {', '.join(task.name for task in tasks[:10])}.")
