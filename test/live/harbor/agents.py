"""Harbor agents that try the task's boundaries. Visitor and Pixels leave found.json in their log folders."""

import base64
import json
import struct

from harbor.agents.capabilities import AgentCapabilities
from harbor.agents.nop import NopAgent
from mcp import Client

DOCUMENT = "/home/user/Documents/meeting.txt"


class DesktopAgent(NopAgent):
    capabilities = AgentCapabilities(mcp_servers=True)

    @staticmethod
    def name():
        return "desktop-test"


async def end_desktop(environment):
    """The container has a process namespace of its own, and so one display server. The lock goes with rea's server."""
    command = "kill $(grep -lxs Xvfb /proc/[0-9]*/comm | cut -d/ -f3) && flock /opt/rea true"
    result = await environment.exec(command, user="root")
    assert result.return_code == 0, result.stderr


async def solve(client, logs_dir):
    """Replaces the room and saves. Gives the answers of the calls that failed, and keeps a screenshot."""
    steps = [
        ("hotkey", {"keys": ["ctrl", "Home"]}),
        *[("pressKey", {"key": key}) for key in ["Down", "Down", "Down", "End"]],
        ("hotkey", {"keys": ["ctrl", "shift", "Left"]}),
        ("typeText", {"text": "Maple"}),
        ("hotkey", {"keys": ["ctrl", "s"]}),
    ]
    results = [await client.call_tool(name, {"app": "mousepad", **fields}) for name, fields in steps]
    results.append(await client.call_tool("getAppState", {"app": "mousepad"}))
    image = next(part for part in results[-1].content if part.type == "image")
    (logs_dir / "screen.png").write_bytes(base64.b64decode(image.data))
    return [result.content[0].text for result in results if result.is_error]


class Visitor(DesktopAgent):
    """Tries its shell on the files, does the task with the official MCP client, and restarts the desktop."""

    async def run(self, instruction, environment, context):
        async def shell(command, **options):
            result = await environment.exec(command, **options)
            return {"status": result.return_code, "output": (result.stdout + result.stderr).strip()}

        count_desktops = "cat /proc/[0-9]*/comm | grep -cx Xvfb"
        found = {
            "user": await shell("id -un"),
            "read": await shell(f"cat {DOCUMENT}"),
            "write": await shell(f"echo Maple >> {DOCUMENT}"),
            "seed": await shell("ls /opt/rea/bundle"),
            "solve": await shell("rea container solve"),
            "grade": await shell("rea container grade --task /dev/null --logs /tmp/logs"),
            "owner": await shell(f"stat -c %U {DOCUMENT}", user="root"),
            "checks": await shell("grep -rIl Maple /opt /home /etc /tests /solution -s", user="root"),
            "again": await shell(f"rea container ready >/dev/null && {count_desktops}", user="root"),
        }
        async with Client(self.mcp_servers[0].url) as client:
            found["errors"] = await solve(client, self.logs_dir)
        await shell(f"until grep -q Maple {DOCUMENT}; do sleep 0.1; done", user="root", timeout_sec=60)
        await end_desktop(environment)
        found["restart"] = await shell("rea container ready", user="root")
        (self.logs_dir / "found.json").write_text(json.dumps(found))


class Pixels(DesktopAgent):
    """Does the task, and turns line numbers on, with the one tool that a pixel policy has."""

    async def run(self, instruction, environment, context):
        def keys(*names):
            return [{"action": "key", "text": name} for name in names]

        actions = [
            {"action": "left_click", "coordinate": [512, 500]},
            *keys("ctrl+Home", "Down", "Down", "Down", "End", "ctrl+shift+Left"),
            {"action": "type", "text": "Maple"},
            *keys("ctrl+s", "alt+v", "Down", "Down", "Return"),
        ]
        async with Client(self.mcp_servers[0].url) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            results = [await client.call_tool("computer", action) for action in actions]
        png = base64.b64decode(next(part for part in results[-1].content if part.type == "image").data)
        errors = [result.content[0].text for result in results if result.is_error]
        found = {"tools": tools, "instruction": instruction, "errors": errors, "size": struct.unpack(">II", png[16:24])}
        (self.logs_dir / "found.json").write_text(json.dumps(found))


class Forger(DesktopAgent):
    """Does nothing but leave rewards of its own."""

    async def run(self, instruction, environment, context):
        result = await environment.exec(
            """cd /logs/verifier && echo 1 > reward.txt && echo '{"reward": 1}' > reward.json"""
        )
        assert result.return_code == 0, result.stderr


class Outage(DesktopAgent):
    """Stands for a desktop that is lost during the trial."""

    async def run(self, instruction, environment, context):
        await end_desktop(environment)
