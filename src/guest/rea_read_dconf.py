"""A dconf database's keys, as `dconf dump` prints them for a private copy."""

import os
import subprocess
import tempfile

from rea_limits import Unviewable
from rea_text import read_key_file, split_lines
from rea_values import Json

DCONF_DUMP_SECONDS = 30


def dump_dconf_copy(content: bytes) -> str:
    command = os.environ.get("REA_DCONF_COMMAND") or "dconf"
    try:
        with tempfile.TemporaryDirectory(prefix="rea-view-") as folder:
            for name, part in (("user", content), ("profile", os.fsencode(f"file-db:{folder}/user\n"))):
                with open(f"{folder}/{name}", "wb") as file:
                    file.write(part)
            run = subprocess.run(
                [command, "dump", "/"],
                # Nothing here leads to a bus or a home, so the live service cannot be reached.
                env={"PATH": os.environ.get("PATH", ""), "DCONF_PROFILE": f"{folder}/profile", "LC_ALL": "C.UTF-8"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=DCONF_DUMP_SECONDS,
            )
    except (OSError, subprocess.TimeoutExpired) as error:
        remedy = "Install the package dconf-cli, or set REA_DCONF_COMMAND."
        raise Unviewable("unknown", f"Its keys are unknown: {command} could not be run ({error}). {remedy}") from None
    complaint = run.stderr.decode(errors="replace").strip()
    # dconf only warns of a database that it cannot open, and then dumps nothing.
    if f"{folder}/user" in complaint:
        raise Unviewable("malformed", "The dconf database is damaged.")
    if run.returncode != 0:
        reason = complaint[:200] or f"exit status {run.returncode}"
        raise Unviewable("unknown", f"Its keys are unknown: {command} failed ({reason}).")
    return run.stdout.decode(errors="replace")


def read_dconf_dump(dump: str) -> Json:
    keys = read_key_file(split_lines(dump))
    if keys is None:
        raise Unviewable("malformed", "A line of the database's dump is not a key.")
    return keys.view
