"""The verifier of one task, written by `rea export`. Keep it away from the solving agent: it holds the checks.

It grades with rea, which it finds through REA_COMMAND or else on PATH. agentenv calls `verify`.
`python3 verify.py --home DIR` grades a folder instead: it prints JSON, and exits with 0 for pass, 1 for fail and 3 for
undecided. `--answer`, `--status` and `--windows` say how the episode ended, as they do for `rea check`.
"""

import argparse
import importlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from typing import Any

Json = Any

# Its member "grading" holds the task and the seed, which only rea reads.
VERIFIER = json.loads(r"""{}""")

DATA_OBJECTS = "urn:agentenv:data-objects/v1"
STATE_EXTENSION = "urn:rea:verifier-state/v1"
# The class's own card is not fetched, because agentenv's client asks for a card without the control token.
STATE_CALL = {"endpoint": "/agentenv/ext/verifier_state", "methods": {"verifier_state": {"method": "POST"}}}
CARD = {"capabilities": {"extensions": [{"uri": STATE_EXTENSION, "params": STATE_CALL}]}}
SECONDS_BETWEEN_READS = 1.0
SECONDS_TO_SETTLE = 60.0
SECONDS_PER_CALL = 300
EXIT_STATUSES = {"pass": 0, "fail": 1, "undecided": 3}


class VerifierError(RuntimeError):
    """The environment or the grader is at fault, so the agent must get no score."""


def rea_check(words: list[str], state: Json = None) -> Json:
    """The result of `rea check`. A rea that is older than the one that wrote this file refuses to give one."""
    named = os.environ.get("REA_COMMAND") or "rea"
    needed = f"This verifier needs rea {VERIFIER['grading']['rea_version']} or later, on PATH or in REA_COMMAND."
    request = json.dumps({**VERIFIER["grading"], "state": state}).encode()
    try:
        program = [named] if shutil.which(named) else shlex.split(named)
        command = [*program, "check", "--from-verifier", "--json", *words]
        done = subprocess.run(command, input=request, capture_output=True, timeout=SECONDS_PER_CALL)
        result = json.loads(done.stdout or "{}")
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise VerifierError(f"{named} gave no verdict: {error}. {needed}") from error
    if not isinstance(result, dict) or EXIT_STATUSES.get(result.get("verdict", "")) != done.returncode:
        said = (done.stdout or done.stderr).decode(errors="replace").strip()[:1000]
        raise VerifierError(f"{named} gave no verdict (exit status {done.returncode}): {said} {needed}")
    return result


def state_of(described: Json, files: list[list[Json]]) -> Json:
    """dconf's keys come as text, since this host may lack `dconf`."""
    non_files = list(described.get("non_files", {}).items())
    return {"home": described["home"], "files": files, "non_files": non_files, "dconf": described.get("dconf")}


async def state_from_class(client: Any, url: str, contents: dict[str, str]) -> Json:
    """Has the application closed if the task asks for that. Only content that is not in `contents` yet is sent."""
    request = json.dumps({"close": VERIFIER["close"], "paths": VERIFIER["reads"], "known": list(contents)})
    sent = await client.invoke_extension(url, CARD, STATE_EXTENSION, {"request": request}, timeout=SECONDS_PER_CALL)
    answer = json.loads(sent["answer"])
    contents.update(answer["contents"])
    return state_of(answer, [[path, contents.get(digest, digest)] for path, digest in answer["files"].items()])


async def read_state(client: Any, url: str, contents: dict[str, str]) -> Json:
    """An environment that serves only `data/get` is graded on that, and must close its application by itself."""
    try:
        return await state_from_class(client, url, contents)
    except Exception:
        parts = (await client.get_data(url, timeout=SECONDS_PER_CALL)).parts
        described = [part.data for part in parts if part.kind == "data" and "rea_state" in part.data]
        if len(described) != 1:
            raise VerifierError("data/get was not answered by an environment that rea exported") from None
        if VERIFIER["close"] and described[0].get("answers_verifier"):
            raise
    files = [part for part in parts if part.kind == "file"]
    return state_of(
        described[0], [[part.metadata[DATA_OBJECTS]["path"], getattr(part.file, "bytes", None)] for part in files]
    )


async def settled_result(url: str) -> Json:
    """Reads until two answers in a row agree on the files that the task reads. A log that never rests does no harm."""
    # Imported only here, so that grading a folder needs no agentenv and does not wait for asyncio to load.
    client, asyncio = importlib.import_module("agentenv_protocol.client"), importlib.import_module("asyncio")
    # Two reads agree just as well while the application's save timer is still running.
    await asyncio.sleep(VERIFIER["wait_seconds"])
    deadline = time.monotonic() + float(os.environ.get("REA_VERIFY_SECONDS") or SECONDS_TO_SETTLE)
    last_state, last_result, reads = None, None, 0
    contents: dict[str, str] = {}
    while True:
        reads += 1
        try:
            state = await read_state(client, url, contents)
        except VerifierError:
            raise
        except Exception as error:
            last_state, last_result, trouble = None, None, f"could not be reached: {error!r}"
        else:
            # A result holds a digest of the files that were read for it.
            result = last_result if state == last_state else await asyncio.to_thread(rea_check, [], state)
            if result == last_result:
                return result
            last_state, last_result, trouble = state, result, "kept changing the files that the task reads"
        if reads >= 2 and time.monotonic() >= deadline:
            raise VerifierError(f"The application at {url} {trouble}")
        await asyncio.sleep(SECONDS_BETWEEN_READS)


def describe(check: Json) -> str:
    subject = f"{check['file']}: " if "file" in check else ""
    return f"{subject}expected {check['expected']}; found {check['found']}".encode(errors="backslashreplace").decode()


def criteria_of(result: Json) -> list[dict[str, Json]]:
    """No average of checks lets a guard gate the goals, so one more criterion carries the score and all the weight."""
    checks = [
        {"id": check["id"], "result": check["verdict"] == "pass", "description": describe(check)}
        for check in result["checks"]
    ]
    if not result["goals"]:
        return checks
    goals = [
        {"id": f"goal:{goal['id']}", "result": goal["verdict"] == "pass", "description": goal["description"]}
        for goal in result["goals"]
    ]
    whole = {"id": "rea:score", "result": result["verdict"] == "pass", "description": "The score of the task"}
    return [*({**each, "weight": 0} for each in checks + goals), {**whole, "score": result["score"], "weight": 1}]


async def verify(mcp_url: str, env_url: str | None = None) -> list[dict[str, Json]]:
    """The task's criteria. Raises where the application cannot be read or rea gives no decided verdict."""
    base = (env_url or mcp_url.rstrip("/").removesuffix("/mcp")).rstrip("/")
    result = await settled_result(f"{base}/svc/{VERIFIER['environment']}")
    if result["verdict"] == "undecided":
        undecided = [describe(check) for check in result["checks"] if check["verdict"] == "undecided"]
        raise VerifierError(f"The task could not be decided. {' '.join(undecided)}")
    return criteria_of(result)


def grade_folder() -> int:
    parser = argparse.ArgumentParser(description="Grade a home folder. Exit status: 0 pass, 1 fail, 3 undecided.")
    parser.add_argument("--home", required=True, metavar="DIR")
    for name in ("answer", "status", "windows"):
        parser.add_argument(f"--{name}", help="as for rea check")
    given = vars(parser.parse_args())
    home = given.pop("home")
    ending = [f"--{name}={value}" for name, value in given.items() if value is not None]
    if not os.path.isdir(home):
        parser.error(f"--home {home} is not a folder")
    try:
        result = rea_check([f"--home={os.path.abspath(home)}", *ending])
    except Exception as error:
        # Python's own status for an exception is 1, which would be read as the agent's failure.
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        result = {"verdict": "undecided", "score": None, "error": str(error), "goals": [], "checks": []}
    print(json.dumps(result))
    return EXIT_STATUSES[result["verdict"]]


if __name__ == "__main__":
    sys.exit(grade_folder())
