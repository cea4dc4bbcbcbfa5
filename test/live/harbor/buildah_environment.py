"""A Harbor back end for machines without a container engine: `harbor run --env buildah_environment:Buildah`."""

import asyncio
import os
import shutil
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult

CONFINED = ["--isolation", "chroot"]
LIMITS = ["--ulimit", "nofile=1024:1024", "--ulimit", "nproc=4096:4096"]


async def call(*command, timeout=None):
    child = await asyncio.create_subprocess_exec(
        *map(str, command),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    stdout, stderr = await asyncio.wait_for(child.communicate(), timeout)
    return ExecResult(stdout=stdout.decode(), stderr=stderr.decode(), return_code=child.returncode)


async def buildah(*words):
    result = await call("buildah", *words)
    if result.return_code != 0:
        raise RuntimeError(f"buildah {words[0]} failed:\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}")
    return result.stdout.strip()


class Buildah(BaseEnvironment):
    """Keeps one `buildah run` alive in a process namespace of its own, and enters that for every command."""

    keeper = None

    @staticmethod
    def type():
        return "buildah"

    def _validate_definition(self):
        assert self.task_env_config.docker_image or (self.environment_dir / "Dockerfile").is_file()

    async def start(self, force_build):
        image = self.task_env_config.docker_image
        if not image:
            image = f"localhost/{self.environment_name.replace('/', '-')}"
            await buildah("build", *CONFINED, *LIMITS, "--layers", "--pull-never", "-t", image, self.environment_dir)
        self.container = await buildah("from", "--pull-never", *LIMITS, image)
        self.root = Path(await buildah("mount", self.container))
        self.keeper = await asyncio.create_subprocess_exec(
            *["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"],
            *["buildah", "run", *CONFINED, self.container, "--", "sh", "-c", "echo started; exec cat"],
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        assert await self.keeper.stdout.readline() == b"started\n"
        self.pid = self.keeper.pid
        while children := [
            pid for file in Path(f"/proc/{self.pid}/task").glob("*/children") for pid in file.read_text().split()
        ]:
            self.pid = children[0]
        await self.exec("install -d -m 777 /logs/agent /logs/verifier /logs/artifacts")

    async def stop(self, delete):
        if self.keeper:
            self.keeper.stdin.close()
            await self.keeper.wait()
            await buildah("rm", self.container)
            self.keeper = None

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        user = str(self._resolve_user(user) or "root")
        variables = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", **(self._merge_env(env) or {})}
        return await call(
            *["nsenter", "--target", self.pid, "--mount", "--pid", "--root", "--wd"],
            *["/usr/bin/setpriv", "--reuid", user, "--regid", user, "--init-groups", "--no-new-privs"],
            *[
                "/usr/bin/env",
                "-i",
                *(["-C", cwd] if cwd else []),
                *(f"{name}={value}" for name, value in variables.items()),
            ],
            *["bash", "-c", command],
            timeout=timeout_sec,
        )

    def inside(self, path):
        return self.root / os.path.relpath(path, "/")

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self.inside(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self.inside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self.inside(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self.inside(source_dir), target_dir, dirs_exist_ok=True)
