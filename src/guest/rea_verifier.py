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

from rea_comparing import Check, tree_path_of
from rea_grade import grade_task, names_match
from rea_trees import FolderTree, MemoryTree, Reading
from rea_unchanged import DATABASE_LOG_SUFFIXES, guarded_names
from rea_values import Json

# {"task", "environment", "seed": {path: {"state", "content"?, "reason"?}}}, with content deflated and in base64.
VERIFIER_JSON: str = ""

DCONF_DATABASE = ".config/dconf/user"
DATA_OBJECTS = "urn:agentenv:data-objects/v1"
SECONDS_BETWEEN_READS = 1.0
SECONDS_TO_SETTLE = 60.0
SECONDS_PER_READ = 300
EXIT_STATUSES = {"pass": 0, "fail": 1, "undecided": 3}


class VerifierError(RuntimeError):
    """The environment or the grader is at fault, so the agent must get no score."""


def embedded_seed(stored: dict[str, Json]) -> MemoryTree:
    def reading(entry: Json) -> Reading:
        content = zlib.decompress(base64.b64decode(entry["content"]), -15) if "content" in entry else b""
        return Reading(entry["state"], content, entry.get("reason", ""))

    return MemoryTree({path: reading(entry) for path, entry in stored.items()})


def readings_of(parts: list[Any]) -> dict[str, Reading]:
    """The home in a `data/get` answer. dconf comes as text in the data part, since this host may lack `dconf`."""
    states = [part.data for part in parts if part.kind == "data" and "rea_state" in part.data]
    if len(states) != 1:
        raise VerifierError("data/get was not answered by an environment that rea exported")
    readings = {}
    for part in (part for part in parts if part.kind == "file"):
        path, inline = part.metadata[DATA_OBJECTS]["path"], getattr(part.file, "bytes", None)
        unsent = Reading("unknown", reason="data/get did not send its bytes")
        readings[path] = unsent if inline is None else Reading("file", base64.b64decode(inline))
    dconf = states[0].get("dconf")
    if dconf and "keyfile" in dconf:
        readings[DCONF_DATABASE] = Reading("dconf_dump", dconf["keyfile"].encode())
    elif dconf:
        readings[DCONF_DATABASE] = Reading("unknown", reason=dconf["error"])
    return readings


def is_read_by(check: Check, path: str) -> bool:
    if check.get("kind") == "any_file" and names_match(check["file"], re.sub(r"-(?:wal|journal)\Z", "", path)):
        return True
    if "checks" in check:
        return any(is_read_by(inner, path) for inner in check["checks"])
    file = tree_path_of(check["file"])
    if file == "" or path.startswith(f"{file}/"):
        return bool(guarded_names(check, file, [path]))
    return path.startswith(file) and path.removeprefix(file) in ("", *DATABASE_LOG_SUFFIXES)


async def settled_home(url: str, task: Json) -> MemoryTree:
    """Reads until two answers in a row agree on the files that the task reads. A log that never rests does no harm."""
    # Imported only here, so that grading a folder needs no agentenv and does not wait for asyncio to load.
    client, asyncio = importlib.import_module("agentenv_protocol.client"), importlib.import_module("asyncio")
    deadline = time.monotonic() + float(os.environ.get("REA_VERIFY_SECONDS") or SECONDS_TO_SETTLE)
    previous, reads = None, 0
    while True:
        reads += 1
        try:
            readings = readings_of((await client.get_data(url, timeout=SECONDS_PER_READ)).parts)
        except VerifierError:
            raise
        except Exception as error:
            previous, trouble = None, f"could not be reached: {error!r}"
        else:
            current = {path: reading for path, reading in readings.items() if is_read_by(task, path)}
            if current == previous:
                return MemoryTree(readings)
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
    home = await settled_home(f"{base}/svc/{embedded['environment']}", embedded["task"])
    graded = grade_task(embedded["task"], home, embedded_seed(embedded["seed"]))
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
        embedded = json.loads(VERIFIER_JSON)
        graded = grade_task(embedded["task"], FolderTree(home), embedded_seed(embedded["seed"]))
    except Exception as error:
        # Python's own status for an exception is 1, which would be read as the agent's failure.
        graded = {"verdict": "undecided", "error": repr(error), "checks": []}
    print(json.dumps(graded))
    return EXIT_STATUSES[graded["verdict"]]


if __name__ == "__main__":
    sys.exit(grade_folder())
