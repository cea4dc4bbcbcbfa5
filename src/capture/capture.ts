import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { asReaError, messageOf, ReaError, refusal } from "../core/errors";
import { createEvidence, type Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import { OwnedProcess } from "../host/owned-process";
import { join, resolve } from "../host/path";
import { configFolder, homeFolder, readSettings } from "../host/settings";
import { takeInventory } from "../inventory/inventory";
import { findProgram } from "../inventory/program-lookup";
import type { Application } from "../record/application";
import { CAPTURE_FORMAT_VERSION, type CapturedHost, type CaptureResult } from "../record/capture";
import type { CapturedSession } from "../record/session";
import type { Limits } from "../record/state";
import { checkpointUpdate } from "./announcements";
import { ContentStore } from "./files/content-store";
import { StateRecorder } from "./files/recorder";
import { FileWorkers } from "./files/workers";
import { sessionLimitations, stateLimitations } from "./limitations";
import { OutputFolder } from "./output-folder";
import { checkDesktop, checkRequest, findXprop } from "./preflight";
import { relevanceIn } from "./relevance";
import { type CaptureRequest, limitsOf } from "./request";
import { planScope, type Scope } from "./scope";
import { runSession } from "./session";
import { Watcher } from "./watch/watcher";
import { WindowList } from "./watch/window-list";
import { Xprop } from "./watch/xprop";

/** All that is settled before anything is written. */
interface Plan {
  request: CaptureRequest;
  application: Application;
  signingKeys: ReadonlyMap<string, Uint8Array>;
  output: string;
  scope: Scope;
  limits: Limits;
  limitations: string[];
}

async function plan(request: CaptureRequest, signal: AbortSignal): Promise<Plan> {
  const { env, cwd } = request;
  const settings = readSettings(env);
  const home = homeFolder(env);
  const { desktopEntry, executable, packageFile } = request;
  const inventory = await takeInventory(
    { desktopEntry, executable, arguments: [...request.arguments], packageFile, env, cwd, home },
    signal,
  );
  const classes = [...inventory.application.window_classes, ...request.windowClasses.map((name) => name.toLowerCase())];
  const application = { ...inventory.application, window_classes: [...new Set(classes)] };
  const { command, working_directory } = application.launch;
  const output = resolve(cwd, request.output);
  const scope = planScope({
    home,
    cwd,
    workingDirectory: working_directory,
    arguments: request.arguments,
    statePaths: request.statePaths,
    stateDirectories: application.state_directories,
    dconfDatabase: join(configFolder(findProgram(command, env, working_directory).env), "dconf/user"),
    excludes: [output, ...request.excludes, ...settings.excludes],
    wholeHome: request.wholeHome,
  });
  const limitations = [...inventory.limitations, ...scope.limitations];
  return {
    request,
    application,
    signingKeys: inventory.signingKeys,
    output,
    scope,
    limits: limitsOf(request.limits, settings.limits),
    limitations,
  };
}

/** Bun's `userInfo` only repeats $USER. */
function accountName(): string {
  const uid = String(process.getuid?.());
  const accounts = existsSync("/etc/passwd") ? readFileSync("/etc/passwd", "utf8").split("\n") : [];
  return accounts.map((line) => line.split(":")).find((fields) => fields[2] === uid)?.[0] ?? uid;
}

function describeHost({ request, application, scope }: Plan): CapturedHost {
  const { distribution, architecture } = application.system;
  return {
    home: homeFolder(request.env),
    physical_home: scope.home,
    user: request.env.USER || request.env.LOGNAME || accountName(),
    hostname: hostname(),
    distribution: distribution?.id ?? null,
    release: distribution?.version ?? null,
    codename: distribution?.codename ?? null,
    architecture,
  };
}

function launch({ application, request }: Plan): OwnedProcess {
  const { command, working_directory } = application.launch;
  try {
    return new OwnedProcess(command, { env: { ...request.env, PWD: working_directory }, cwd: working_directory });
  } catch (error) {
    throw refusal(
      "launch_failed",
      `${command[0]} could not be started: ${messageOf(error)}`,
      `Check that it runs from a shell in ${working_directory}.`,
    );
  }
}

/** From the launch to the `exit` checkpoint. A cancelled session is a result like any other. */
async function watch(
  plan: Plan,
  launched: OwnedProcess,
  recorder: StateRecorder,
  windowList: WindowList,
  job: Job,
): Promise<CapturedSession> {
  const { application, scope, limits } = plan;
  const [startedAt, start] = [new Date(), performance.now()];
  const clock = (): number => Math.round(performance.now() - start);
  const watcher = new Watcher(application, launched, windowList, scope, clock);
  const relevance = relevanceIn(scope);
  const checkpoint = async (name: string): Promise<void> => {
    const application_running = name !== "exit" && watcher.presence() !== "gone";
    const taken = await recorder.takeCheckpoint({ name, at_ms: clock(), application_running }, (path) =>
      relevance(path, watcher),
    );
    job.progress(checkpointUpdate(taken, scope.home, (path) => relevance(path, watcher)));
  };
  /** False when it was cancelled. */
  const closingCheckpoint = (name: string): Promise<boolean> =>
    checkpoint(name).then(
      () => true,
      (error: unknown) => (job.signal.aborted ? false : Promise.reject(error)),
    );

  job.progress({
    phase: "launch",
    message: `Launched ${application.name}.`,
    event: { kind: "launched", pid: launched.pid },
  });
  const windowTroubles = new Set<string>();
  const maxDurationMs = limits.max_duration_seconds * 1000;
  const reason = await runSession(
    { watcher, input: plan.request.input, exited: launched.exited, maxDurationMs, clock, checkpoint, windowTroubles },
    job,
  );
  if ((reason === "stop" || reason === "time_limit") && watcher.presence() !== "gone") {
    await closingCheckpoint(reason === "stop" ? "stop" : "time-limit");
  }
  if (reason !== "exit")
    job.progress({ phase: "release", message: `Ending ${application.name}.`, event: { kind: "ending", reason } });
  const cleanup = await launched.release();
  const finished = await closingCheckpoint("exit");

  const session: CapturedSession = {
    started_at: startedAt.toISOString(),
    duration_ms: clock(),
    end_reason: finished ? reason : "cancelled",
    ...watcher.findings(),
    exit: launched.exit ?? { code: null, signal: null },
    stderr_tail: launched.stderrTail,
    cleanup,
  };
  plan.limitations.push(...sessionLimitations(session, windowTroubles));
  return session;
}

function evidenceOf(plan: Plan, result: CaptureResult): Evidence<CaptureResult> {
  const { request, application } = plan;
  return createEvidence("capture_desktop_application", {
    subject: { name: application.name, local_path: application.executable.path },
    parameters: {
      launch_kind: application.launch.kind,
      argument_count: request.arguments.length,
      state_path_count: request.statePaths.length,
      exclude_count: request.excludes.length,
    },
    result,
    limitations: [...plan.limitations, ...stateLimitations(result.state)],
    locations: [{ kind: "capture_folder", path: plan.output }],
  });
}

function withCleanupFacts(thrown: unknown, processes: readonly number[], files: readonly string[]): ReaError {
  const error = asReaError(thrown);
  const left = [...processes.map((pid) => `process ${pid}`), ...files];
  const message = left.length > 0 ? `${error.message} Left behind: ${left.join(", ")}.` : error.message;
  const details = { ...error.details, cleanup: { remaining_processes: processes, remaining_files: files } };
  return Object.assign(new ReaError(error.exitStatus, error.code, message, error.remediation, details), {
    stack: thrown instanceof Error ? thrown.stack : undefined,
  });
}

async function record(plan: Plan, windowList: WindowList, job: Job): Promise<Evidence<CaptureResult>> {
  const { scope, limits, signingKeys, application } = plan;
  const output = new OutputFolder(plan.output);
  const workers = new FileWorkers(job.signal);
  let launched: OwnedProcess | undefined;
  try {
    const store = new ContentStore(output.content, limits, workers);
    for (const [sha256, bytes] of signingKeys) store.add(sha256, bytes);
    const recorder = new StateRecorder({ scope, limits, workers, store, progress: job.progress });
    const relevance = relevanceIn(scope);
    job.progress(checkpointUpdate(await recorder.takeBaseline(relevance), scope.home, relevance));
    // The baseline may have taken a while.
    await checkDesktop(windowList, application, job.signal);

    launched = launch(plan);
    const session = await watch(plan, launched, recorder, windowList, job);
    await workers.close();
    const state = recorder.finish(signingKeys.keys());
    const evidence = evidenceOf(plan, {
      format_version: CAPTURE_FORMAT_VERSION,
      host: describeHost(plan),
      application,
      session,
      state,
    });
    output.publish(evidence);
    return evidence;
  } catch (error) {
    const cleanup = await launched?.release();
    await workers.close();
    throw withCleanupFacts(error, cleanup?.remaining ?? [], output.discard());
  }
}

/** Launches an application, watches it in use and writes a capture folder. On an error nothing of it remains. */
export async function captureApplication(request: CaptureRequest, job: Job): Promise<Evidence<CaptureResult>> {
  checkRequest(request);
  const windowList = new WindowList(new Xprop(findXprop(request.env), request.env, job.signal));
  try {
    const planned = await plan(request, job.signal);
    await checkDesktop(windowList, planned.application, job.signal);
    return await record(planned, windowList, job);
  } finally {
    await windowList.close();
  }
}
