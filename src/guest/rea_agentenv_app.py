"""A desktop application as an agentenv computer app. Written by `rea export`; its logic is in rea_runtime.py."""

# agentenv ships no types.
# mypy: disable-error-code="import-untyped, misc, untyped-decorator"

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from agentenv_protocol import DataPart, add_data, extension, get_data, reset_data, uploaded_object_path
from agentenv_protocol.computer import (
    AptSource,
    ComputerAppEnvironment,
    Download,
    Launch,
    Packages,
    Ready,
    RunScript,
    computer_app,
    linux,
    ready_check,
)
from agentenv_protocol.computer.app_data import add, get, keep_initial, reset

FOLDER = Path(__file__).resolve().parent
# agentenv may load this file by its path alone.
sys.path.append(str(FOLDER))

from rea_app_processes import marked_command  # noqa: E402
from rea_runtime import Runtime  # noqa: E402

DECLARATION = json.loads(r"""{}""")

OPTIONAL_ARGUMENTS = {
    "sources": [AptSource(**source) for source in DECLARATION["sources"]],
    "downloads": [Download(**download) for download in DECLARATION["downloads"]],
    "run": [RunScript(script=script) for script in DECLARATION["scripts"]],
    "paths": DECLARATION["paths"],
}


@computer_app(supports=[{"os": {"type": "linux", "display": ["x11"]}, "arch": DECLARATION["architectures"]}])
@linux(
    packages=Packages(apt=DECLARATION["apt"]),
    launch=Launch(
        at="boot",
        command=marked_command(DECLARATION["name"], DECLARATION["command"]),
        window={"class": DECLARATION["window"]["class"]},
        ready=Ready(window=True, timeout_s=180),
    ),
    **{name: values for name, values in OPTIONAL_ARGUMENTS.items() if values},
)
class ExportedApplication(ComputerAppEnvironment):
    skill = "SKILL.md"

    def __init__(self) -> None:
        super().__init__()
        self.rea = Runtime(DECLARATION, FOLDER, Path.home())
        if DECLARATION["has_state"]:
            self.rea.seed_once(Path(".agentenv/seeded"))
            keep_initial(self.rea.paths)

    @ready_check
    async def main_window_is_open(self) -> bool:
        return await asyncio.to_thread(self.rea.is_ready)

    # One data hook switches off all of agentenv's defaults, so all three are here. agentenv runs the
    # hooks for add and reset after it has stopped the application, and relaunches that only once they have returned.
    if DECLARATION["has_state"]:

        @get_data
        async def get_state(self, write_namespace: Any = None) -> list[Any]:
            await asyncio.to_thread(self.rea.make_readable)
            files = await get(self.rea.paths, write_namespace)
            return [*files, DataPart(data=await asyncio.to_thread(self.rea.describe))]

        # Both ways the JSON travels as ASCII text, because a file's name need not be UTF-8.
        @extension(
            "urn:rea:verifier-state/v1", description="The application's state, for the verifiers that rea exports."
        )
        async def verifier_state(self, request: str) -> dict[str, str]:
            return {"answer": json.dumps(await asyncio.to_thread(self.rea.answer_verifier, json.loads(request)))}

        @add_data
        async def add_state(self, parts: list[Any]) -> None:
            # agentenv's `add` refuses a data part, and a refusal resets the application.
            files = [part for part in parts if not Runtime.is_description(getattr(part, "data", None))]
            descriptions = [part.data for part in parts if Runtime.is_description(getattr(part, "data", None))]
            await asyncio.to_thread(self.rea.release_files)
            if files:
                await add(files, self.rea.paths)
            await asyncio.to_thread(self.rea.drop_stale_logs, [str(uploaded_object_path(part)) for part in files])
            for description in descriptions:
                await asyncio.to_thread(self.rea.load_keys, description)

        @reset_data
        async def reset_state(self) -> None:
            await asyncio.to_thread(self.rea.release_files)
            await reset(self.rea.paths)
            await asyncio.to_thread(self.rea.reset_keys)
