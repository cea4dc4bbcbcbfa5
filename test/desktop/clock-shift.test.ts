import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { failure } from "../../src/core/errors";
import { type Attempt, onAnotherDay } from "../../src/desktop/clock-shift";
import { mustRun } from "../support/apt-root";
import { scratchFolder } from "../support/scratch";

const never = new AbortController().signal;
const PATH = "/usr/bin:/bin";

test("the clock is over a year ahead, and a killed process leaves no shared memory", async () => {
  let seconds = 0;
  let files: string[] = [];
  const outcome = await onAnotherDay(async (variables) => {
    const shell = Bun.spawn(["sh", "-c", "date +%s; kill -KILL $$"], { env: { PATH, ...variables } });
    seconds = Number(await shell.stdout.text());
    await shell.exited;
    files = [`/dev/shm/faketime_shm_${shell.pid}`, `/dev/shm/sem.faketime_sem_${shell.pid}`];
    return undefined;
  }, never);
  expect(outcome).toEqual({ error: undefined });
  expect(seconds - Date.now() / 1000).toBeGreaterThan(366 * 86_400);
  expect(files.filter((path) => existsSync(path))).toEqual([]);
});

test("a program that deadlocks only under libfaketime is run again on the real clock", async () => {
  const source = `#include <pthread.h>
    #include <stdlib.h>
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int main(void) { if (getenv("FAKETIME")) pthread_mutex_lock(&lock); return pthread_mutex_lock(&lock); }`;
  const folder = scratchFolder({ "stuck.c": source });
  await mustRun(["gcc", "stuck.c", "-o", "stuck"], { cwd: folder });
  const attempt: Attempt = async (env, signal) => {
    await Bun.spawn([join(folder, "stuck")], { env, signal, killSignal: "SIGKILL" }).exited;
    signal.throwIfAborted();
    return undefined;
  };
  expect(await onAnotherDay(attempt, never)).toEqual({
    error: undefined,
    unshifted: expect.stringContaining("deadlocks"),
  });
});

test.each([
  ["application_exited", 2],
  ["script_failed", 1],
])("after %s there are %d attempts in all", async (code, expected) => {
  let attempts = 0;
  await onAnotherDay(async () => (++attempts === 1 ? failure(code, "It failed.", "") : undefined), never);
  expect(attempts).toBe(expected);
});
