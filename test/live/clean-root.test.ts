import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { mustRun } from "../support/apt-root";
import { AS_ROOT, debianRoot } from "../support/debian-root";
import { startTestDesktop, until } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { REA, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const root = join(scratchFolder(), "root");
afterAll(() => mustRun([...AS_ROOT, "rm", "-rf", "--one-file-system", root]));

test("the one file captures, reads and exports as an ordinary user, in a root without Bun, Node or Python", async () => {
  const asRoot = (...words: string[]) => mustRun([...AS_ROOT, ...words], { env: { PATH: "/usr/sbin:/usr/bin" } });
  await asRoot("mkdir", "--mode=755", root);
  await asRoot("tar", "-xf", await debianRoot(["mousepad", "x11-utils"]), "-C", root, "--exclude=./dev/*");
  await asRoot("chroot", root, "useradd", "--create-home", "--uid", "4321", "visitor");
  await asRoot("install", REA, join(root, "usr/local/bin/rea"));

  await using desktop = await startTestDesktop();
  const through = [
    ...AS_ROOT,
    ...["bwrap", "--bind", root, "/", "--dev", "/dev", "--proc", "/proc", "--chdir", "/home/visitor"],
    ...["--bind", "/tmp/.X11-unix", "/tmp/.X11-unix", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"],
    ...["setpriv", "--reuid=visitor", "--regid=visitor", "--clear-groups", "--reset-env"],
    ...["env", `DISPLAY=${desktop.env.DISPLAY}`, "LANG=C.UTF-8"],
  ];
  const shell = (script: string) => mustRun([...through, "sh", "-c", script]);
  const rea = async (words: string) => JSON.parse(await shell(`rea ${words}`));
  expect(await shell("id -u; for name in bun node nodejs python python3; do command -v $name; done; true")).toBe(
    "4321\n",
  );

  const diagnosis = await rea("doctor");
  const statusOf = (name: string) => diagnosis.commands.find(({ command }) => command === name).status;
  expect([statusOf("capture"), statusOf("build")]).toEqual(["ready", "blocked"]);
  expect(diagnosis.install).toMatch(/dconf-cli xvfb openbox .*bubblewrap faketime python3$/);

  await shell("mkdir Documents && echo 'Room: Birch' >Documents/meeting.txt");
  const words = ["--desktop-entry", "org.xfce.mousepad", "--argument", "Documents/meeting.txt"];
  await using capture = startCapture(words, { env: desktop.env, through, executable: "rea", output: "cap" });
  const { id } = await capture.event("window_open");
  await run(["xdotool", "windowactivate", "--sync", id, "key", "ctrl+End", "type", "Bring tea"], desktop);
  await run(["xdotool", "key", "ctrl+s"], desktop);
  await until("the save", async () => (await shell("cat Documents/meeting.txt")).includes("Bring tea"));
  expect(await capture.stop()).toMatchObject({ exitCode: 0, result: { host: { user: "visitor" } } });

  const [document] = (await rea("state cap")).normalized_result.paths;
  expect(document.versions[1].diff.changes).toMatchObject([{ kind: "added", after: "Bring tea" }]);
  await rea(`draft cap --prompt 'Add the line "Bring tea" to meeting.txt.' --output task.json`);
  await rea("export cap bundle --by-name --task task.json");
  expect(await shell("cat bundle/envs/mousepad/seed/Documents/meeting.txt")).toBe("Room: Birch\n");
  expect((await rea("check bundle --home .")).verdict).toBe("pass");
  expect((await rea("report cap")).verdict).toBe("Captured");
});
