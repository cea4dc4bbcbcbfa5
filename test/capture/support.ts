import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ContentStore } from "../../src/capture/files/content-store";
import { StateRecorder } from "../../src/capture/files/recorder";
import { SecretGuard } from "../../src/capture/files/secret-guard";
import { FileWorkers } from "../../src/capture/files/workers";
import { relevanceIn } from "../../src/capture/relevance";
import { DEFAULT_LIMITS } from "../../src/capture/request";
import { planScope, type ScopeRequest } from "../../src/capture/scope";
import { historyOf } from "../../src/capture-format/history";
import { stateSchema } from "../../src/capture-format/state";
import { restedFor } from "../../src/desktop/processes";
import { isAlive, listPids, readStatus, readVariable } from "../../src/host/procfs";
import { type TestDesktop, until } from "../support/desktop";
import { type LiveCaptureOptions, startCapture } from "../support/live-capture";
import { scratchFolder } from "../support/scratch";

export function scopeOf(home: string, request: Partial<ScopeRequest> = {}) {
  return planScope({
    home,
    cwd: home,
    workingDirectory: home,
    arguments: [],
    statePaths: [],
    stateDirectories: [],
    dconfDatabase: join(home, ".config/dconf/user"),
    excludes: [],
    wholeHome: false,
    ...request,
  });
}

/** The files' side of a capture, without a desktop. The baseline has been taken. */
export async function recordFiles(home: string, request: Partial<ScopeRequest> = {}, someLimits = {}, env = {}) {
  const scope = scopeOf(home, request);
  const limits = { ...DEFAULT_LIMITS, ...someLimits };
  const content = scratchFolder();
  const workers = new FileWorkers(new AbortController().signal);
  const recorder = new StateRecorder({
    scope,
    limits,
    workers,
    store: new ContentStore(content, limits, workers),
    secrets: new SecretGuard(scope, ["demo-app"], env),
    reserve: () => true,
    progress() {},
  });
  await recorder.takeBaseline(relevanceIn(scope));
  let taken = 0;
  const checkpoint = () =>
    recorder.takeCheckpoint({ name: `${++taken}`, at_ms: 0, application_running: true }, relevanceIn(scope));
  return {
    content,
    checkpoint,
    /** Takes a checkpoint and gives its changes as `kind path`. */
    changes: async () =>
      (await checkpoint()).changes.map(({ kind, path }) => `${kind} ${path.replace(`${home}/`, "")}`),
    async finish() {
      await workers.close();
      const state = stateSchema.parse(recorder.finish([]));
      return { ...state, at: (path: string, index: number) => historyOf(state).at(join(home, path), index) };
    },
    [Symbol.asyncDispose]: () => workers.close(),
  };
}

/** An application that is a shell script. Its windows are `xmessage -name demo-app`. */
export function scriptNamed(name: string, body: string) {
  const path = join(scratchFolder({ [name]: `#!/bin/bash\n${body}\n` }), name);
  chmodSync(path, 0o755);
  chmodSync(join(path, ".."), 0o755);
  return path;
}

export function captureScript(
  desktop: TestDesktop,
  body: string,
  options: Partial<LiveCaptureOptions> & { words?: string[]; home?: string } = {},
) {
  const home = options.home ?? scratchFolder();
  const mark = crypto.randomUUID();
  const env = { ...desktop.env, HOME: home, TEST_MARK: mark, ...options.env };
  const capture = startCapture(["--executable", scriptNamed("demo-app", body), ...(options.words ?? [])], {
    ...options,
    env,
  });
  return {
    ...capture,
    home,
    leftovers: () => marked(mark),
    stored: () => readdirSync(join(capture.output, "content")),
  };
}

/** The live processes that descend from one run of rea, whether or not rea knows of them. */
export function marked(mark: string) {
  return listPids().filter((pid) => {
    const status = readVariable(pid, "TEST_MARK") === mark && readStatus(pid);
    return status && isAlive(status);
  });
}

export const checkpointNames = (result) => result.state.checkpoints.map(({ name }) => name);

/** Waits until the launched program and its session have finished starting, so that they miss no key. */
export async function untilAtRest(capture: ReturnType<typeof startCapture>) {
  const launched = (await capture.event("launched")).pid;
  const processes = () => listPids().filter((pid) => readStatus(pid)?.session === launched);
  await until("the application to rest", () => restedFor(processes, 1000), 120_000);
}
