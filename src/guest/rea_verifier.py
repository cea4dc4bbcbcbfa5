"""The verifier of one task, written by `rea export`. Keep it away from the solving agent: it holds the checks.

agentenv calls `verify`. `python3 verify.py --home DIR` grades a folder instead: it prints JSON, and exits with 0 for
pass, 1 for fail and 3 for undecided.
"""

import argparse
import base64
import importlib
import json
import os
import re
import sys
import time
import zlib
from typing import Any

from rea_comparing import Check, Views, tree_path_of
from rea_grade import grade_task, names_match
from rea_home_spelling import respell_home_in_bytes, spells_home
from rea_served import ServedViews
from rea_trees import FolderTree, MemoryTree, Reading, Tree
from rea_unchanged import DATABASE_LOG_SUFFIXES, guarded_names
from rea_values import Json

# {"task", "environment", "wait_seconds", "served", "seed": {path: {"state", "content"?, "reason"?, "home_encoding"?}}},
# with content deflated and in base64.
VERIFIER_JSON: str = ""

DCONF_DATABASE = ".config/dconf/user"
DATA_OBJECTS = "urn:agentenv:data-objects/v1"
SECONDS_BETWEEN_READS = 1.0
SECONDS_TO_SETTLE = 60.0
SECONDS_PER_READ = 300
EXIT_STATUSES = {"pass": 0, "fail": 1, "undecided": 3}


class VerifierError(RuntimeError):
    """The environment or the grader is at fault, so the agent must get no score."""


def embedded_seed(stored: dict[str, Json], home: Tree, home_path: str) -> MemoryTree:
    """Each file as it was laid: for `home_path` where the home's own file spells that, and otherwise as shipped."""

    def was_respelled(path: str, encoding: str) -> bool:
        content = home.read(path).content
        if path != DCONF_DATABASE:
            return spells_home(content, home_path, encoding)
        # In the database a value follows its key directly, and so looks like the end of a longer path.
        return any(os.fsencode(home_path + end) in content for end in "/\0'")

    def reading(path: str, entry: Json) -> Reading:
        content = zlib.decompress(base64.b64decode(entry["content"]), -15) if "content" in entry else b""
        encoding = entry.get("home_encoding")
        if encoding and was_respelled(path, encoding):
            content = respell_home_in_bytes(content, home_path, encoding)
        return Reading(entry["state"], content, entry.get("reason", ""))

    return MemoryTree({path: reading(path, entry) for path, entry in stored.items()})


def grade_embedded(embedded: Json, home: Tree, home_path: str) -> dict[str, Json]:
    served, trees = embedded["served"], (home, embedded_seed(embedded["seed"], home, home_path))
    return grade_task(embedded["task"], *(ServedViews(tree, **served) if served else Views(tree) for tree in trees))


def readings_of(parts: list[Any]) -> tuple[dict[str, Reading], str]:
    """The home in a `data/get` answer, and its path. dconf comes as text, since this host may lack `dconf`."""
    states = [part.data for part in parts if part.kind == "data" and "rea_state" in part.data]
    if len(states) != 1:
        raise VerifierError("data/get was not answered by an environment that rea exported")
    readings = {path: Reading(state) for path, state in states[0].get("non_files", {}).items()}
    for part in (part for part in parts if part.kind == "file"):
        path, inline = part.metadata[DATA_OBJECTS]["path"], getattr(part.file, "bytes", None)
        unsent = Reading("unknown", reason="data/get did not send its bytes")
        readings[path] = unsent if inline is None else Reading("file", base64.b64decode(inline))
    dconf = states[0].get("dconf")
    if dconf and "keyfile" in dconf:
        readings[DCONF_DATABASE] = Reading("dconf_dump", dconf["keyfile"].encode())
    elif dconf:
        readings[DCONF_DATABASE] = Reading("unknown", reason=dconf["error"])
    return readings, states[0]["home"]


def is_read_by(check: Check, path: str) -> bool:
    if check.get("kind") == "any_file" and names_match(check["file"], re.sub(r"-(?:wal|journal)\Z", "", path)):
        return True
    if "checks" in check:
        return any(is_read_by(inner, path) for inner in check["checks"])
    file = tree_path_of(check["file"])
    if file == "" or path.startswith(f"{file}/"):
        return bool(guarded_names(check, file, [path]))
    return path.startswith(file) and path.removeprefix(file) in ("", *DATABASE_LOG_SUFFIXES)


async def settled_home(url: str, task: Json, wait_seconds: float) -> tuple[MemoryTree, str]:
    """Reads until two answers in a row agree on the files that the task reads. A log that never rests does no harm."""
    # Imported only here, so that grading a folder needs no agentenv and does not wait for asyncio to load.
    client, asyncio = importlib.import_module("agentenv_protocol.client"), importlib.import_module("asyncio")
    # Two reads agree just as well while the application's save timer is still running.
    await asyncio.sleep(wait_seconds)
    deadline = time.monotonic() + float(os.environ.get("REA_VERIFY_SECONDS") or SECONDS_TO_SETTLE)
    previous, reads = None, 0
    while True:
        reads += 1
        try:
            readings, home_path = readings_of((await client.get_data(url, timeout=SECONDS_PER_READ)).parts)
        except VerifierError:
            raise
        except Exception as error:
            previous, trouble = None, f"could not be reached: {error!r}"
        else:
            current = {path: reading for path, reading in readings.items() if is_read_by(task, path)}
            if current == previous:
                return MemoryTree(readings), home_path
            previous, trouble = current, "kept changing the files that the task reads"
        if reads >= 2 and time.monotonic() >= deadline:
            raise VerifierError(f"The application at {url} {trouble}")
        await asyncio.sleep(SECONDS_BETWEEN_READS)


def describe_result(result: Json) -> str:
    subject = f"{result['file']}: " if "file" in result else ""
    sentence = f"{subject}expected {result['expected']}; found {result['found']}"
    return sentence.encode(errors="backslashreplace").decode()


async def verify(mcp_url: str, env_url: str | None = None) -> list[dict[str, Json]]:
    """One criterion for each check. Raises where the application cannot be read or the verdict is undecided."""
    embedded = json.loads(VERIFIER_JSON)
    base = (env_url or mcp_url.rstrip("/").removesuffix("/mcp")).rstrip("/")
    url = f"{base}/svc/{embedded['environment']}"
    home, home_path = await settled_home(url, embedded["task"], embedded["wait_seconds"])
    graded = grade_embedded(embedded, home, home_path)
    if graded["verdict"] == "undecided":
        undecided = [describe_result(result) for result in graded["checks"] if result["verdict"] == "undecided"]
        raise VerifierError(f"The task could not be decided. {' '.join(undecided)}")
    return [
        {"id": result["id"], "result": result["verdict"] == "pass", "description": describe_result(result)}
        for result in graded["checks"]
    ]


def grade_folder() -> int:
    parser = argparse.ArgumentParser(description="Grade a home folder. Exit status: 0 pass, 1 fail, 3 undecided.")
    parser.add_argument("--home", required=True, metavar="DIR")
    home = parser.parse_args().home
    if not os.path.isdir(home):
        parser.error(f"--home {home} is not a folder")
    try:
        graded = grade_embedded(json.loads(VERIFIER_JSON), FolderTree(home), os.path.abspath(home))
    except Exception as error:
        # Python's own status for an exception is 1, which would be read as the agent's failure.
        graded = {"verdict": "undecided", "error": repr(error), "checks": []}
    print(json.dumps(graded))
    return EXIT_STATUSES[graded["verdict"]]


if __name__ == "__main__":
    sys.exit(grade_folder())
