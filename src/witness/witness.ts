import { auditTask } from "../audit/audit-task";
import { auditShortfalls } from "../audit/schema";
import {
  type Stage,
  stageSchema,
  WITNESS_FILE,
  WITNESS_FORMAT_VERSION,
  type WitnessResult,
} from "../build-format/witness";
import { readBundle } from "../bundle/manifest";
import { servedBy, servedViews } from "../bundle/served-home";
import { seedTree } from "../bundle/shipped-seed";
import { createEvidence, type Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import type { Slots } from "../core/slots";
import { startKeeper } from "../desktop/keeper";
import { requireIsolation } from "../desktop/requirements";
import type { Script } from "../desktop/script";
import { bundleSetup, requireInstalled } from "../episode/bundle-setup";
import { Environment, type ReadAfter } from "../episode/environment";
import { readAfterOf, type ShippedTask, shippedTask } from "../episode/grading";
import { allOf } from "../episode/parallel";
import { MOMENTS } from "../episode/play";
import { type Conditions, exposedPaths, limitationsOf } from "../episode/setup";
import type { FileTree } from "../host/file-tree";
import { folderTree } from "../host/folder-tree";
import { fillOutputFolder } from "../host/output-folder";
import { basename, extname, join, resolve } from "../host/path";
import { listNames } from "../host/path-bytes";
import { occupantOf, publishPrivateFile } from "../host/private-files";
import { isUnpublished } from "../host/unpublished";
import { outcomeOf } from "./outcome";
import { closeStage, type KeptProbe, keptStage, notRun, type PlannedStage, runStage } from "./stage";
import { findPython, NO_PYTHON, NO_VERIFIER } from "./verifier";

export interface WitnessOptions extends Conditions {
  bundle: string;
  task?: string | undefined;
  variant?: number | undefined;
  /** Without one, the stages that need it are reported as not run. */
  demonstration: Script | undefined;
  /** The script from which `demonstration` was recorded. It is played if that log goes astray. */
  fallback?: Script | undefined;
  rightSolutions: readonly Script[];
  wrongSolutions: readonly Script[];
  /** Wrong solutions that have been played already. */
  probes?: readonly KeptProbe[];
  /** What the caller knows that no stage can prove, each in a sentence. */
  reasons?: readonly string[];
  /** A new or empty folder. Without one, screenshots and homes are not kept. */
  output: string | undefined;
  slots: Slots;
  /** More that the desktops must not see. */
  hidden?: readonly string[];
  /** Homes that tell the audit what is noise. */
  calibration?: { idles: FileTree[]; replays: FileTree[] };
}

/** Each inner list runs in order in one environment. The longest comes first. */
function planStages(options: WitnessOptions, readAfter: ReadAfter): PlannedStage[][] {
  const taken = new Set([
    "seed",
    "open-and-close",
    "solution",
    "reset",
    ...(options.probes ?? []).map(({ name }) => name),
  ]);
  const scripted = (kind: "pass" | "fail") => (script: Script) => {
    const stem = basename(script.path, extname(script.path))
      .replace(/[^\p{L}\p{N}_-]/gu, "-")
      .slice(0, 60);
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    return [{ name, kind, expected: kind, script, readAfter }];
  };
  return [
    [
      { name: "solution", kind: "solution", expected: "pass", script: options.demonstration, readAfter },
      { name: "reset", kind: "reset", expected: "fail", readAfter },
    ],
    ...options.rightSolutions.map(scripted("pass")),
    ...options.wrongSolutions.map(scripted("fail")),
    [
      { name: "seed", kind: "seed", expected: "fail", readAfter: "settle" },
      { name: "open-and-close", kind: "open_and_close", expected: "fail", readAfter: "quit" },
    ],
  ];
}

const REPORTED_ORDER = stageSchema.shape.kind.options;

async function runStages(shipped: ShippedTask, options: WitnessOptions, folder: string, job: Job): Promise<Stage[]> {
  const sequences = planStages(options, readAfterOf(shipped));
  const scripts = sequences.flat().flatMap(({ script }) => script?.path ?? []);
  const setup = bundleSetup(shipped.bundle, [folder, ...scripts, ...(options.hidden ?? [])]);
  const { scriptTimeoutSeconds, passwords, output, probes = [] } = options;
  const context = { shipped, folder, scriptTimeoutSeconds, passwords, keepsScreenshots: output !== undefined, job };
  const count = { done: 0, total: sequences.flat().length + probes.length };
  const showCount = () => job.progress({ phase: "witness", message: "Witnessing", count: { ...count } });

  const announced = (stage: Stage): Stage => {
    const { name, status, verdict } = stage;
    count.done++;
    job.progress({
      phase: "witness",
      message: `${name}: ${status.replace("_", " ")}`,
      event: { kind: "stage", name, status, verdict },
    });
    showCount();
    return stage;
  };
  const stageAfter = async (previous: Stage | undefined, planned: PlannedStage, environment: Environment) => {
    const hasFailed = previous?.status === "error";
    if (!options.demonstration && (planned.kind === "solution" || planned.kind === "reset"))
      return notRun(planned, "There is no solution script.");
    if (planned.kind === "reset" && hasFailed)
      return notRun(planned, "The solution ended in an error, so there was nothing to reset.");
    if (planned.kind === "open_and_close" && previous && !hasFailed)
      return closeStage(environment, planned, previous, context);
    const stage = await runStage(environment, planned, context);
    const script = planned.kind === "solution" && stage.error?.code === "replay_astray" && options.fallback;
    return script ? runStage(environment, { ...planned, script }, context) : stage;
  };
  const runSequence = async (sequence: readonly PlannedStage[]): Promise<Stage[]> => {
    await using environment = new Environment(setup, { ...options, patient: sequence.some(({ script }) => script) });
    const stages: Stage[] = [];
    for (const planned of sequence) stages.push(announced(await stageAfter(stages.at(-1), planned, environment)));
    return stages;
  };
  const gradeProbes = async (): Promise<Stage[]> => {
    const stages: Stage[] = [];
    for (const probe of probes) stages.push(announced(await keptStage(probe, context)));
    return stages;
  };
  const ticker = setInterval(showCount, 1000);
  try {
    const played = sequences.map((sequence) => options.slots.take(() => runSequence(sequence)));
    const stages = await allOf([...played, options.slots.take(gradeProbes)]);
    return stages.flat().sort((left, right) => REPORTED_ORDER.indexOf(left.kind) - REPORTED_ORDER.indexOf(right.kind));
  } finally {
    clearInterval(ticker);
  }
}

function auditSolution(shipped: ShippedTask, stages: readonly Stage[], options: WitnessOptions, folder: string) {
  const solution = stages.find(({ kind }) => kind === "solution");
  if (solution?.verdict !== "pass" || !solution.home) return null;
  const homesOf = (wanted: Stage["kind"]) =>
    stages.flatMap(({ kind, home }) => (kind === wanted && home ? folderTree(join(folder, home)) : []));
  const { idles = homesOf("open_and_close"), replays } = options.calibration ?? {};
  return auditTask({
    task: shipped.task,
    seed: seedTree(shipped.bundle),
    end: folderTree(join(folder, solution.home)),
    idles,
    replays,
    solutions: homesOf("pass"),
    read: (home) => servedViews(home, servedBy(shipped.bundle.plan)),
  });
}

async function witnessInto(
  folder: string,
  shipped: ShippedTask,
  options: WitnessOptions,
  job: Job,
): Promise<Evidence<WitnessResult>> {
  const began = performance.now();
  const { bundle, task } = shipped;
  const kept = options.output !== undefined;
  const stages = await runStages(shipped, options, folder, job);
  const audit = auditSolution(shipped, stages, options, folder);
  const reasons = [...(options.reasons ?? []), ...(audit ? auditShortfalls(audit) : [])];
  const pathsOf = (scripts: readonly Script[]) => scripts.map(({ path }) => path);
  return createEvidence("witness_desktop_application_task", {
    subject: { name: task.name, local_path: bundle.folder },
    parameters: {
      bundle: bundle.folder,
      task: task.name,
      ...(shipped.oracle && { variant: shipped.variant }),
      solution: options.demonstration?.path ?? null,
      pass: pathsOf(options.rightSolutions),
      fail: pathsOf(options.wrongSolutions),
    },
    result: {
      format_version: WITNESS_FORMAT_VERSION,
      title: bundle.plan.title,
      task: { name: task.name, prompt: task.prompt, read_after: task.read_after ?? "settle" },
      outcome: outcomeOf(stages, reasons),
      reasons,
      stages: kept ? stages : stages.map((stage) => ({ ...stage, home: null })),
      audit,
      duration_ms: Math.round(performance.now() - began),
    },
    limitations: [
      "The stages ran with the application that is installed on this machine, not on the bundle's own base system.",
      ...limitationsOf(options),
      ...(findPython() ? [] : [NO_PYTHON]),
      ...(shipped.verifier ? [] : [NO_VERIFIER]),
      ...(options.demonstration ? [] : ["No solution script was given, so nothing shows that the task can be passed."]),
      ...(kept ? [] : ["Screenshots and homes were not kept: pass --output."]),
    ],
    isolation: options.isolated ? "container" : "process",
    locations: kept ? [{ kind: "artifact-path", path: folder }] : [],
    links: [bundle.capture.evidence_id],
  });
}

function isStageFolder(path: string): boolean {
  const written = ["home", ...MOMENTS.map((moment) => `${moment}.png`)];
  const isWritten = (name: string): boolean => written.includes(name) || isUnpublished(name);
  return occupantOf(path)?.isDirectory() === true && listNames(path).every(isWritten);
}

/** Proves a bundle's task live. A stage that does not hold is a result; only a refusal or an interruption is thrown. */
export async function witnessTask(options: WitnessOptions, job: Job): Promise<Evidence<WitnessResult>> {
  const shipped = shippedTask(readBundle(options.bundle), options.task, options.variant);
  exposedPaths({ programFiles: [] }, options);
  await requireInstalled(shipped.bundle, options);
  if (options.isolated) await requireIsolation();
  if (options.output === undefined) {
    const scratch = startKeeper();
    return witnessInto(scratch.folder, shipped, options, job).finally(scratch.release);
  }
  const folder = resolve(options.output);
  return fillOutputFolder(
    folder,
    (name) => isStageFolder(join(folder, name)),
    async () => {
      const evidence = await witnessInto(folder, shipped, options, job);
      publishPrivateFile(join(folder, WITNESS_FILE), `${JSON.stringify(evidence, null, 2)}\n`);
      return evidence;
    },
  );
}
