"""Reads and replaces one application's subtrees in the user's dconf database."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from rea_app_processes import instances_of

_USER_DATABASE = ".config/dconf/user"


class DconfTrouble(Exception):
    """dconf is missing, or it refused."""


def _call_dconf(arguments: list[str], environment: dict[str, str], keyfile: str = "") -> str:
    program = os.environ.get("REA_DCONF_COMMAND") or "dconf"
    try:
        done = subprocess.run(
            [program, *arguments],
            env={"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C.UTF-8", **environment},
            input=keyfile.encode(),
            capture_output=True,
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DconfTrouble(f"dconf {arguments[0]} could not be run: {error}") from error
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    # Of a database that it cannot open, dconf only warns.
    if done.returncode != 0 or "unable to open" in complaint:
        raise DconfTrouble(f"dconf {arguments[0]} failed: {complaint}")
    return done.stdout.decode()


def _dump_all_keys(home: Path) -> str:
    if not (home / _USER_DATABASE).exists():
        return ""
    with tempfile.TemporaryDirectory() as scratch:
        # A profile is lines of text, so it names a copy: the home's own path may hold anything.
        Path(scratch, "user").write_bytes((home / _USER_DATABASE).read_bytes())
        Path(scratch, "profile").write_text(f"file-db:{scratch}/user\n")
        return _call_dconf(["dump", "/"], {"DCONF_PROFILE": f"{scratch}/profile"})


def _select_sections(keyfile: str, subtrees: list[str], *, inside: bool) -> str:
    def is_inside(section: str) -> bool:
        group = section.partition("\n")[0].strip()[1:-1]
        return ("/" if group == "/" else f"/{group}/").startswith(tuple(subtrees))

    sections = [section for section in re.split(r"^(?=\[)", keyfile, flags=re.MULTILINE) if section.startswith("[")]
    return "\n".join(section.rstrip("\n") + "\n" for section in sections if is_inside(section) == inside)


def read_application_keys(home: Path, subtrees: list[str]) -> str:
    return _select_sections(_dump_all_keys(home), subtrees, inside=True)


def _bus_of_running_service(home: Path) -> str | None:
    """The session bus of the dconf service that writes this home's database, if one is running."""
    for service in instances_of("dconf-service", home):
        return service.variables.get("DBUS_SESSION_BUS_ADDRESS") or service.variables.get("DBUS_STARTER_ADDRESS")
    return None


def _compile_database(home: Path, other_keys: str, own_keys: str) -> None:
    database = home / _USER_DATABASE
    database.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=database.parent) as scratch:
        keys = Path(scratch, "keys")
        keys.mkdir()
        (keys / "0-others").write_text(other_keys, encoding="utf-8")
        (keys / "1-application").write_text(own_keys, encoding="utf-8")
        _call_dconf(["compile", f"{scratch}/user", str(keys)], {})
        os.replace(f"{scratch}/user", database)


def replace_application_keys(home: Path, subtrees: list[str], keyfile: str) -> None:
    """Leaves exactly the keys of `keyfile` in these subtrees, and all other keys as they are."""
    own_keys = _select_sections(keyfile, subtrees, inside=True)
    bus = _bus_of_running_service(home)
    if bus is None:
        _compile_database(home, _select_sections(_dump_all_keys(home), subtrees, inside=False), own_keys)
        return
    # A running service holds the keys in memory, and would write them back over a replaced file.
    environment = {"HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": bus}
    for subtree in subtrees:
        _call_dconf(["reset", "-f", subtree], environment)
    _call_dconf(["load", "/"], environment, own_keys)
