"""Runs an exported class where agentenv's computer-app API is not to be had.

    app_host.py declare BUNDLE   prints what the class passes to its decorators
    app_host.py serve BUNDLE     seeds $HOME, launches the application, and serves it; prints its URL

Real: the class file, agentenv's hook decorators, parts, JSON-RPC server and file reader. Stand-ins, in this file:
everything that the installed agentenv lacks. So this tests rea's own logic, and confirms nothing about that API.
"""

import asyncio
import base64
import functools
import importlib.util
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import types
from pathlib import Path

import agentenv_protocol as protocol
import tomllib
import uvicorn
from agentenv_protocol import computer
from agentenv_protocol.computer.dataplane import _data_files
from agentenv_protocol.types import FileWithBytes
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

declared = {}
kept = Path(".agentenv/initial")
launched = []


def declaring(**values):
    declared.update(values)
    return lambda cls: cls


def copy_paths(paths, source, target):
    for path in paths:
        shutil.rmtree(target / path, ignore_errors=True)
        (target / path).unlink(missing_ok=True)
        if (source / path).exists():
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(["cp", "-a", source / path, target / path], check=True)


def keep_initial(paths):
    if not kept.exists():
        kept.mkdir(parents=True)
        copy_paths(paths, Path.home(), kept)


async def get(paths, write_namespace):
    return [
        protocol.FilePart(
            file=FileWithBytes(bytes=base64.b64encode(source.read_bytes()).decode()),
            metadata={protocol.DATA_OBJECTS_EXTENSION_URI: {"path": path}},
        )
        for path, source in _data_files(Path.home(), paths)
    ]


async def add(parts, paths):
    for part in parts:
        target = Path.home() / protocol.uploaded_object_path(part)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(base64.b64decode(part.file.bytes))


async def reset(paths):
    copy_paths(paths, kept, Path.home())


def load_class(bundle):
    for name in ("AptSource", "Download", "Launch", "Packages", "Ready", "RunScript"):
        setattr(computer, name, dict)
    computer.computer_app = computer.linux = declaring
    computer.ready_check = lambda method: method
    computer.ComputerAppEnvironment = protocol.AgentEnvEnvironment
    sys.modules["agentenv_protocol.computer.app_data"] = types.SimpleNamespace(
        add=add, get=get, reset=reset, keep_initial=keep_initial
    )
    [folder] = (bundle / "envs").iterdir()
    file, name = tomllib.loads((folder / "env.toml").read_text())["module"].split(":")
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location(Path(file).stem, folder / file)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return folder, getattr(module, name)


def signal_group(process, request):
    """Whether the group still has a process."""
    process.poll()
    try:
        os.killpg(process.pid, request)
    except ProcessLookupError:
        return False
    return True


async def stop_application():
    """Ends the launched process group and nothing else, and says whether that was running."""
    running = [process for process in launched if signal_group(process, signal.SIGTERM)]
    launched.clear()
    for process in running:
        for _ in range(100):
            if signal_group(process, 0):
                await asyncio.sleep(0.1)
        signal_group(process, signal.SIGKILL)
    return bool(running)


def launch_application(folder):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    launched.append(subprocess.Popen(declared["launch"]["command"], cwd=folder, start_new_session=True, **quiet))


def while_stopped(hook, folder):
    """agentenv's order for data/add and data/reset: stop, run the hook, and relaunch if something was stopped."""

    @functools.wraps(hook)
    async def around(*arguments, **named):
        was_running = await stop_application()
        await hook(*arguments, **named)
        if was_running:
            launch_application(folder)

    return around


def serve(folder, application_class):
    for name in {"add_state", "reset_state"} & set(vars(application_class)):
        setattr(application_class, name, while_stopped(getattr(application_class, name), folder))
    application = application_class()

    async def launch(request):
        return JSONResponse(launch_application(folder))

    async def stop(request):
        return JSONResponse(await stop_application())

    async def ready(request):
        return JSONResponse(await application.main_window_is_open())

    served = Starlette()
    card = protocol.EnvironmentCard(name=folder.name)
    protocol.AgentEnvStarletteApplication(card, application).add_routes_to_app(served)
    controls = [Route("/launch", launch), Route("/stop", stop), Route("/ready", ready)]
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    routes = Starlette(routes=[*controls, Mount(f"/svc/{folder.name}", served)])
    uvicorn.Server(uvicorn.Config(routes, log_level="warning")).run([listener])


if __name__ == "__main__":
    folder, application_class = load_class(Path(sys.argv[2]))
    if sys.argv[1] == "declare":
        hooks = sorted(name for name in ("add_state", "get_state", "reset_state") if hasattr(application_class, name))
        print(json.dumps({**declared, "class": application_class.__name__, "hooks": hooks}))
    else:
        serve(folder, application_class)
