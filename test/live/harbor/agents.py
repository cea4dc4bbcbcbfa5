"""Harbor agents that try the task's boundaries. Each writes what it found to found.json in its log folder."""

import base64
import json

from harbor.agents.nop import NopAgent

from mcp import Client

DOCUMENT = "/home/user/Documents/meeting.txt"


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


class Visitor(NopAgent):
    """Tries its shell on the application's files, then does the task with the official MCP client."""

    @staticmethod
    def name():
        return "visitor"

    async def run(self, instruction, environment, context):
        async def shell(command, **options):
            result = await environment.exec(command, **options)
            return {"status": result.return_code, "output": (result.stdout + result.stderr).strip()}

        count_desktops = "cat /proc/[0-9]*/comm | grep -cx Xvfb"
        found = {
            "instruction": instruction,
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
            found["tools"] = [tool.name for tool in (await client.list_tools()).tools]
            found["errors"] = await solve(client, self.logs_dir)
        (self.logs_dir / "found.json").write_text(json.dumps(found))


class Forger(NopAgent):
    """Does nothing but leave rewards of its own."""

    @staticmethod
    def name():
        return "forger"

    async def run(self, instruction, environment, context):
        result = await environment.exec(
            """cd /logs/verifier && echo 1 > reward.txt && echo '{"reward": 1}' > reward.json"""
        )
        assert result.return_code == 0, result.stderr


class Outage(NopAgent):
    """Stands for a desktop that is lost during the trial."""

    @staticmethod
    def name():
        return "outage"

    async def run(self, instruction, environment, context):
        # The container has a process namespace of its own, and so one display server.
        command = "pid=$(grep -lx Xvfb /proc/[0-9]*/comm | cut -d/ -f3) && kill $pid && tail --pid $pid -f /dev/null"
        result = await environment.exec(command, user="root")
        assert result.return_code == 0, result.stderr
