import { CAPTURE_FORMAT_VERSION, type CaptureResult } from "../capture-format/capture";
import { formatVersionFor } from "../capture-format/state";
import { asReaError, isDiskFull, messageOf, ReaError, refusal } from "../core/errors";
import { createEvidence, type Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import { OwnedProcess } from "../host/owned-process";
import { withUsedPackages } from "../inventory/packages/used-packages";
import { baselineUpdate, plannedUpdate } from "./announcements";
import { describeServices, openedApplications, packageNameOf, withNoUsedPackages } from "./company";
import { watchDemonstration } from "./demonstration";
import { ContentStore } from "./files/content-store";
import { StateRecorder } from "./files/recorder";
import { SecretGuard } from "./files/secret-guard";
import { FileWorkers } from "./files/workers";
import { stateLimitations } from "./limitations";
import { OutputFolder } from "./output-folder";
import { type CapturePlan, describeHost, planCapture } from "./plan";
import { checkDesktop, checkRequest, findXprop } from "./preflight";
import { relevanceIn } from "./relevance";
import type { CaptureRequest } from "./request";
import { missingPathNotes } from "./scope";
import { writtenByOthers } from "./watch/quiet-spans";
import { WindowList } from "./watch/window-list";
import { Xprop } from "./watch/xprop";
import { onX11 } from "./x11-only";

const CANCELLATION_GRACE_MS = 5000;
/** For what the record holds beside its files, and for checkpoints that are taken when the disk is full already. */
const SPARE_RECORD_BYTES = 128 * 1024;

export interface CaptureOutcome {
  evidence: Evidence<CaptureResult>;
  /** The launched process failed by itself, and the application never showed a window. */
  diedAtLaunch: boolean;
}

function launch({ application, request }: CapturePlan): OwnedProcess {
  const { command, working_directory } = application.launch;
  try {
    return new OwnedProcess(command, {
      env: { ...onX11(request.env, application.package), PWD: working_directory },
      cwd: working_directory,
    });
  } catch (error) {
    throw refusal(
      "launch_failed",
      `${command[0]} could not be started: ${messageOf(error)}`,
      `Check that it runs from a shell in ${working_directory}.`,
    );
  }
}

function evidenceOf(plan: CapturePlan, result: CaptureResult, ofSession: readonly string[]): Evidence<CaptureResult> {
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
    limitations: [...plan.limitations, ...ofSession, ...stateLimitations(result.state)],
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

/** Only a checkpoint that was taken when the disk was full already can lack room in the record. */
function publishWhatFits(
  output: OutputFolder,
  recorder: StateRecorder,
  describe: (limitations: readonly string[]) => Evidence<CaptureResult>,
): Evidence<CaptureResult> {
  const limitations: string[] = [];
  for (;;) {
    const evidence = describe(limitations);
    try {
      output.publish(evidence);
      return evidence;
    } catch (error) {
      const dropped = isDiskFull(error) ? recorder.dropLastCheckpoint() : undefined;
      if (dropped === undefined) throw error;
      limitations.push(`The full disk had no room to record the checkpoint "${dropped}", so its changes are unknown.`);
    }
  }
}

async function record(
  plan: CapturePlan,
  windowList: WindowList,
  graceOver: AbortSignal,
  job: Job,
): Promise<CaptureOutcome> {
  const { scope, limits, signingKeys, application } = plan;
  const notes = [...plan.limitations, ...missingPathNotes(scope, plan.request.excludes, plan.request.cwd)];
  const output = new OutputFolder(plan.output);
  const workers = new FileWorkers(job.signal);
  let launched: OwnedProcess | undefined;
  try {
    const store = new ContentStore(output.content, limits, workers);
    for (const [sha256, bytes] of signingKeys) await store.add(sha256, bytes);
    const reserve = (bytes: number): boolean => output.reserve(bytes);
    reserve(SPARE_RECORD_BYTES);
    const { keepSecrets, env } = plan.request;
    const secrets = keepSecrets ? undefined : new SecretGuard(scope, [application.name, ...application.names], env);
    const recorder = new StateRecorder({ scope, limits, workers, store, secrets, reserve, progress: job.progress });
    job.progress(plannedUpdate(application, notes));
    job.progress(baselineUpdate(await recorder.takeBaseline(relevanceIn(scope))));
    // The baseline may have taken a while.
    await checkDesktop(windowList, application, job.signal);

    await plan.request.beforeLaunch?.();
    launched = launch(plan);
    const { session, limitations, diedAtLaunch, code, quiet } = await watchDemonstration(
      { plan, launched, recorder, windowList, graceOver, reserve },
      job,
    );
    const host = describeHost(plan);
    const { company, cwd } = plan.request;
    const place = { env, cwd, home: host.home };
    const opened = company ? await openedApplications(session, [application, ...plan.others], place) : [];
    const keys = new Map([...signingKeys, ...opened.flatMap((each) => [...each.signingKeys])]);
    for (const [sha256, bytes] of keys) if (!signingKeys.has(sha256)) await store.add(sha256, bytes);
    await workers.close();
    const guests = opened.map((each) => each.application);
    const services = await describeServices(company?.services ?? [], place);
    const beside = {
      ...(plan.others.length > 0 && { other_applications: plan.others.map(withNoUsedPackages) }),
      ...(guests.length > 0 && { opened_applications: guests.map(withNoUsedPackages) }),
      ...(services.length > 0 && { services }),
    };
    const used = await withUsedPackages(
      application,
      code,
      env,
      [...plan.others, ...guests].flatMap((each) => packageNameOf(each) ?? []),
    );
    const evidence = publishWhatFits(output, recorder, (dropped) => {
      const state = recorder.finish(keys.keys());
      // A private desktop has no other programs, and a portal writes a snap's or a flatpak's documents for it.
      const writesItself = !company && application.package.kind !== "snap" && application.package.kind !== "flatpak";
      const written_by_others = writesItself ? writtenByOthers(state, quiet) : [];
      const added = { ...beside, ...(written_by_others.length > 0 && { written_by_others }) };
      const format_version = Object.keys(added).length > 0 ? CAPTURE_FORMAT_VERSION : formatVersionFor(state);
      const result: CaptureResult = { format_version, host, application: used.application, ...added, session, state };
      return evidenceOf(plan, result, [...limitations, ...used.limitations, ...dropped]);
    });
    return { evidence, diedAtLaunch };
  } catch (error) {
    const cleanup = await launched?.release();
    await workers.close();
    throw withCleanupFacts(error, cleanup?.remaining ?? [], output.discard());
  }
}

/** Launches an application, watches it in use and writes a capture folder. On an error nothing of it remains. */
export async function captureApplication(request: CaptureRequest, job: Job): Promise<CaptureOutcome> {
  checkRequest(request);
  const grace = new AbortController();
  job.signal.addEventListener("abort", () => setTimeout(() => grace.abort(), CANCELLATION_GRACE_MS).unref());
  const windowList = new WindowList(new Xprop(findXprop(request.env), request.env, grace.signal));
  const spinner = setInterval(job.progress, 100, {
    phase: "inventory",
    message: "Asking how it was installed",
    count: { done: 0 },
  });
  try {
    const plan = await planCapture(request, job.signal).finally(() => clearInterval(spinner));
    await checkDesktop(windowList, plan.application, job.signal);
    return await record(plan, windowList, grace.signal, job);
  } finally {
    await windowList.close();
  }
}
