import { expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OwnedProcess, RUN_TOKEN_VARIABLE, send } from "../../src/host/owned-process";
import { isAlive, readStatus, readVariable } from "../../src/host/procfs";
import { until } from "../support/desktop";
import { scratchFolder } from "../support/scratch";

const env = { PATH: "/usr/bin:/bin" };
const CHILD = "sh -c 'echo pid $$ >&2; exec sleep 600'";

async function launch(script: string, cwd?: string) {
  const owned = new OwnedProcess(["bash", "-c", script], { env, cwd });
  const [, pid] = await until("the child", () => /pid (\d+)\n/.exec(owned.stderrTail));
  return { owned, child: readStatus(Number(pid)) };
}

test.each([
  ["forks twice", `(${CHILD} &)`],
  ["calls setsid", `setsid -f ${CHILD}`],
  ["drops the token but stays in the group", `env -i ${CHILD} &`],
  ["drops the token and calls setsid", `env -i setsid -f ${CHILD}`],
  ["is stopped", "sh -c 'echo pid $$ >&2; kill -STOP $$' & wait"],
])("SIGTERM ends a child that %s", async (_, script) => {
  const { owned, child } = await launch(script);
  const cleanup = await owned.release(60_000);
  expect([isAlive(child), cleanup.killed, cleanup.remaining]).toEqual([false, [], []]);
  expect(cleanup.terminated).toContain(child.pid);
});

test("a process that outlives its one SIGTERM is killed", async () => {
  const folder = scratchFolder();
  const { owned } = await launch(
    "mkfifo idle; exec 3<>idle; trap 'echo term >> log' TERM; echo pid $$ >&2; while :; do read -u 3; done",
    folder,
  );
  expect(await owned.release(1000)).toEqual({ terminated: [owned.pid], killed: [owned.pid], remaining: [] });
  expect([owned.exit.signal, readFileSync(join(folder, "log"), "utf8")]).toEqual(["SIGKILL", "term\n"]);
});

test("a process that the program did not start is never signalled", async () => {
  const { owned } = await launch(`exec ${CHILD}`);
  const stranger = readStatus(Bun.spawn(["sleep", "600"]).pid);
  expect((await owned.release()).terminated).toEqual([owned.pid]);
  expect(isAlive(stranger)).toBe(true);
  expect(send({ ...stranger, startTime: stranger.startTime - 1 }, "SIGKILL")).toBe(false);
  expect(send(stranger, "SIGKILL")).toBe(true);
});

test("a program that is left running can go on writing to stderr", async () => {
  const folder = scratchFolder();
  const { owned } = await launch("mkfifo go; echo pid $$ >&2; read < go; head -c 1000000 /dev/zero >&2", folder);
  expect(await owned.leaveRunning()).toEqual({ terminated: [], killed: [], remaining: [owned.pid] });
  writeFileSync(join(folder, "go"), "\n");
  expect(await until("its end", () => owned.exit)).toEqual({ code: 0, signal: null });
});

test("an inner run keeps the token of the outer one", async () => {
  const owned = new OwnedProcess(["sleep", "600"], { env: { ...env, [RUN_TOKEN_VARIABLE]: "outer" } });
  expect(await until("the program", () => readVariable(owned.pid, RUN_TOKEN_VARIABLE))).toMatch(/^outer:[0-9a-f]{32}$/);
  await owned.release();
});

test("stderr is a real pipe, which a script can open by name, and no descriptor outlives the release", async () => {
  const descriptors = () => readdirSync("/proc/self/fd").length;
  const before = descriptors();
  const { owned } = await launch(
    "set -e; yes | head -c 1000000 > /dev/stderr; echo pid $$ > /dev/stderr; exec sleep 600",
  );
  expect(owned.stderrTail).toHaveLength(8192);
  await owned.release();
  await until("the descriptors to close", () => descriptors() <= before, 5000);
});
