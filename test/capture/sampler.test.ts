import { expect, test } from "bun:test";
import { Instructions } from "../../src/capture/instructions";
import { runSession } from "../../src/capture/sampling";
import { QUIET_JOB } from "../../src/core/progress";

const never = new Promise<never>(() => {});

async function* lines(...texts: string[]) {
  for (const text of texts) yield Buffer.from(text);
  await never;
}

/** A session on a clock that moves a whole interval with every sample, so that nothing waits. */
function sessionOf(presenceAt: (sample: number) => string, parts = {}) {
  const seen = { samples: 0 };
  const sample = async () => ({ presence: presenceAt(seen.samples++), windows: [] });
  const defaults = {
    input: lines(),
    exited: never,
    maxDurationMs: 10_000,
    windowTroubles: new Set(),
    checkpoint: async () => {},
    mayStop: async () => true,
    onNoWindow() {},
  };
  return {
    seen,
    ended: runSession({ ...defaults, watcher: { sample }, clock: () => seen.samples * 500, ...parts }, QUIET_JOB),
  };
}

test("the application has exited after two consecutive samples without it, and an unknown one starts the count again", async () => {
  const presences = ["running", "gone", "running", "gone", "unknown", "gone", "gone", "gone"];
  const { seen, ended } = sessionOf((sample) => presences[sample]);
  expect([await ended, seen.samples]).toEqual(["exit", 7]);
});

test("sampling goes on during a walk, and the next line waits for it", async () => {
  const walked = Promise.withResolvers<void>();
  const log: string[] = [];
  const presenceAt = (sample: number) => {
    if (sample === 6) {
      log.push("sampled");
      walked.resolve();
    }
    return "running";
  };
  const checkpoint = async (name: string) => {
    log.push(name);
    await walked.promise;
  };
  expect(await sessionOf(presenceAt, { input: lines("slow\nnext\nstop\n"), checkpoint }).ended).toBe("stop");
  expect(log).toEqual(["slow", "sampled", "next"]);
});

test("a line wakes the sampler at once", async () => {
  const input = new TransformStream();
  const { seen, ended } = sessionOf(() => "running", { input: input.readable, clock: () => 0 });
  await new Promise(setImmediate);
  expect(seen.samples).toBe(1);
  await input.writable.getWriter().write(Buffer.from("stop\n"));
  expect(await Promise.race([ended, new Promise(setImmediate)])).toBe("stop");
});

test("a checkpoint that fails ends the session with its error", async () => {
  const checkpoint = () => Promise.reject(new Error("no room"));
  await expect(sessionOf(() => "running", { input: lines("one\n"), checkpoint }).ended).rejects.toThrow("no room");
});

test("reading pauses while 16 lines wait", async () => {
  let queued = 0;
  const instructions = new Instructions(lines("\n".repeat(100)), () => queued++);
  await new Promise(setImmediate);
  expect(queued).toBe(16);
  instructions.take();
  await new Promise(setImmediate);
  expect(queued).toBe(17);
});

test("a line may arrive in pieces, even inside a character", async () => {
  const bytes = ReadableStream.from([...Buffer.from("café\nlast")].map((byte) => Uint8Array.of(byte)));
  const instructions = new Instructions(bytes, () => {});
  const taken = [];
  while (taken.at(-1)?.kind !== "end_of_input") {
    await new Promise(setImmediate);
    if (instructions.waiting) taken.push(instructions.take());
  }
  expect(taken.map(({ name }) => name)).toEqual(["café", "last", undefined]);
});
