"""A desktop application as an agentenv computer app. Written by `rea export`; its logic is in rea_runtime.py."""

# agentenv ships no types.
# mypy: disable-error-code="import-untyped, misc, untyped-decorator"

import asyncio
import json
from pathlib import Path
from typing import Any

from agentenv_protocol import DataPart, add_data, get_data, reset_data, uploaded_object_path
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
from rea_runtime import Runtime

DECLARATION = json.loads(r"""{}""")


class StatelessApplication(ComputerAppEnvironment):
    def __init__(self) -> None:
        super().__init__()
        self.rea = Runtime(DECLARATION, Path(__file__).resolve().parent, Path.home())

    @ready_check
    async def main_window_is_open(self) -> bool:
        return await asyncio.to_thread(self.rea.is_ready)


class StatefulApplication(StatelessApplication):
    """Declaring one data hook switches off all of agentenv's defaults, so all three are here."""

    def __init__(self) -> None:
        super().__init__()
        self.rea.seed_once(Path(".agentenv/seeded"))
        keep_initial(self.rea.paths)

    @get_data
    async def get_state(self, write_namespace: Any = None) -> list[Any]:
        files = await get(self.rea.paths, write_namespace)
        return [*files, DataPart(data=await asyncio.to_thread(self.rea.describe))]

    @add_data
    async def add_state(self, parts: list[Any]) -> None:
        # agentenv's `add` refuses a data part, and a refusal resets the application.
        files = [part for part in parts if not Runtime.is_description(getattr(part, "data", None))]
        descriptions = [part.data for part in parts if Runtime.is_description(getattr(part, "data", None))]
        await add(files, self.rea.paths)
        await asyncio.to_thread(self.rea.drop_stale_logs, [str(uploaded_object_path(part)) for part in files])
        for description in descriptions:
            await asyncio.to_thread(self.rea.load_keys, description)

    @reset_data
    async def reset_state(self) -> None:
        await reset(self.rea.paths)
        await asyncio.to_thread(self.rea.reset_keys)


BaseApplication: Any = StatefulApplication if DECLARATION["has_state"] else StatelessApplication


@computer_app(supports=[{"os": {"type": "linux", "display": ["x11"]}, "arch": DECLARATION["architectures"]}])
@linux(
    packages=Packages(apt=DECLARATION["apt"]),
    sources=[AptSource(**source) for source in DECLARATION["sources"]] or None,
    downloads=[Download(**download) for download in DECLARATION["downloads"]] or None,
    run=[RunScript(script=script) for script in DECLARATION["scripts"]] or None,
    launch=Launch(
        at="boot",
        command=DECLARATION["command"],
        window={"class": DECLARATION["window"]["class"]},
        ready=Ready(window=True, timeout_s=180),
    ),
    paths=DECLARATION["paths"] or None,
)
class ExportedApplication(BaseApplication):
    skill = "SKILL.md"
