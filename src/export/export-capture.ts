import type { Audit } from "../audit/schema";
import { homeRespellings } from "../bundle/home-spelling";
import { MANIFEST_NAME, MANIFEST_VERSION, type Manifest, screenAndToolFields, type Target } from "../bundle/manifest";
import type { Plan } from "../bundle/plan-schema";
import { servedBy, servedViews } from "../bundle/served-home";
import { seedTree } from "../bundle/shipped-seed";
import type { Application } from "../capture-format/application";
import { openCapture } from "../capture-format/reader";
import type { Task } from "../checks/task/schema";
import { createEvidence, type Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import { DEFAULT_SCREEN } from "../core/screen-size";
import type { FileTree } from "../host/file-tree";
import { join, resolve } from "../host/path";
import { createPrivateFile, publishPrivateFolder, requireFreshFolder } from "../host/private-files";
import { applicationStateOf } from "../state/application-state";
import { isAuthored } from "../state/authored";
import { homeBeforeQuit } from "../state/before-quit";
import { checkpointSpan } from "../state/checkpoint-span";
import { environmentTree } from "../state/environment-tree";
import { type Seed, seedOf } from "../state/seed";
import { statedBy } from "../state/stated";
import { type HarborRequest, requireHarborRequest } from "./harbor/request";
import { type PlanRequest, planEnvironment } from "./plan/plan";
import type { PrivateDataWarning } from "./seed/private-data";
import { refuseSecretLaunch, refuseSecrets } from "./seed/secret-files";
import { withComputerHome } from "./seed/seed-content";
import { shipSeed } from "./seed/seed-plan";
import { forgettingLimitations, sharedAccount, sharedLaunch } from "./seed/shared-account";
import type { TargetWriter } from "./target";
import { auditWithoutRefusing } from "./tasks/audit";
import { type FamilyRequest, readFamilies, writtenVariants } from "./tasks/families";
import { readTasks, taskLimitations } from "./tasks/read-tasks";
import { validateTask } from "./tasks/validate-task";
import { jsonFile } from "./wording";

export interface ExportRequest extends PlanRequest, HarborRequest, FamilyRequest {
  /** The capture's folder. */
  capture: string;
  output: string;
  target?: Target | undefined;
  taskFiles?: readonly string[] | undefined;
  seedCheckpoint?: string | undefined;
  endCheckpoint?: string | undefined;
  /** Seed files that may be shipped although they hold a secret. */
  allowPrivate?: readonly string[] | undefined;
}

export interface ExportedTask extends Pick<Task, "name" | "read_after"> {
  verifier: string;
  audit: Audit;
  /** Of a family: how many variants it has, and how many of them were written as plain tasks. */
  variants?: { count: number; written: number };
}

/** Paths are relative: those of the seed to the home, and `written_files` to the bundle. */
export interface ExportResult extends Pick<Plan, "install" | "launch" | "owned_paths"> {
  format_version: 1;
  target: Target;
  bundle: string;
  environment_name: string;
  seed_checkpoint: string;
  end_checkpoint: string;
  seed_files: string[];
  dconf_subtrees: string[];
  unseeded_files: string[];
  transient_files: Seed["transient"];
  /** Settings that lost the records of documents outside the seed. */
  cleaned_files: string[];
  /** Copies of such documents, and settings that name one and could not be rewritten. */
  withheld_files: string[];
  private_data: PrivateDataWarning[];
  tasks: ExportedTask[];
  written_files: string[];
}

const WRITERS: Record<Target, (request: ExportRequest, application: Application) => Promise<TargetWriter>> = {
  agentenv: async () => (await import("./agentenv/writer")).agentenvWriter,
  harbor: async (request, application) => (await import("./harbor/writer")).harborWriter(request, application),
};

const SCREEN_ON_AGENTENV = "The screen's size holds where rea runs the bundle. agentenv's computer has its own.";

const WINDOW_ON_AGENTENV =
  "A variant's window has its place where rea runs the bundle, and not on agentenv's computer.";

/** Lets a signal's handler run. */
async function stopIfInterrupted(job: Job): Promise<void> {
  await new Promise(setImmediate);
  job.signal.throwIfAborted();
}

/** Writes a bundle, or nothing at all. The same capture and request give the same bytes. */
export async function exportCapture(request: ExportRequest, job: Job): Promise<Evidence<ExportResult>> {
  const { target = "agentenv", taskFiles = [], output, screen = DEFAULT_SCREEN, tools: toolSet = "driver" } = request;
  requireHarborRequest(request, target);
  const capture = openCapture(request.capture);
  requireFreshFolder(output);
  const { application, host } = capture.result;
  const span = checkpointSpan(capture.result.state, request.seedCheckpoint, request.endCheckpoint);
  const respellings = homeRespellings(host);
  const tasks = readTasks(taskFiles, respellings);
  const writer = await WRITERS[target](request, application);
  const state = applicationStateOf(capture, statedBy(tasks), statedBy(tasks.map(({ prompt }) => prompt)));
  const seed = seedOf(state, span.seed.index);
  const planned = planEnvironment(state, seed, writer.base(application), request);
  const launch = sharedLaunch(planned.plan.launch, seed, application.launch.working_directory);
  if (!isAuthored(capture.result)) refuseSecretLaunch(launch, request.allowPrivate ?? []);
  const targetLimitations = writer.limitationsFor(planned.plan, tasks);
  const seed_folder = writer.seedFolder(planned.plan.name);
  const checkpoints = { seed_checkpoint: span.seed.name, end_checkpoint: span.end.name };
  await stopIfInterrupted(job);

  return publishPrivateFolder(output, async (folder) => {
    const shipped = await shipSeed(state, seed, join(folder, seed_folder), job);
    if (!isAuthored(capture.result)) refuseSecrets(shipped.privateData, request.allowPrivate ?? [], host);
    const plan: Plan = { ...planned.plan, launch, seed: shipped.plan };
    const seedAsShipped = seedTree({ folder, seed_folder, plan });
    const families = readFamilies(request, tasks, { folder, seed_folder, plan });
    const written = writtenVariants(families, tasks, { folder, seed_folder, plan }, request.variants);
    const variants = new Map([...written.values()].flat().map((each) => [each.task.name, each]));
    const plainTasks = [...tasks, ...variants.values().flatMap(({ task, number }) => (number > 0 ? [task] : []))];
    const variantsOf = ({ name }: Task) => written.get(name) ?? [];

    const exportedTasks: ExportedTask[] = [];
    const ofTasks: string[] = [];
    for (const task of tasks) {
      job.progress({ phase: "tasks", message: `Validating and auditing the task ${task.name}` });
      const respell = (bytes: Uint8Array) => withComputerHome(bytes, respellings);
      const end = environmentTree(state, span.seed.index, span.end.index, respell);
      const cautions = validateTask(task, {
        plan,
        capturedHomes: [...respellings.keys()],
        seed: seedAsShipped,
        end,
        beforeQuit: homeBeforeQuit(state, span, respell),
        endCheckpoint: span.end.name,
      });
      ofTasks.push(...cautions, ...taskLimitations(task, seed));
      const read = (home: FileTree) => servedViews(home, servedBy(plan));
      const audit = await auditWithoutRefusing({ task, seed: seedAsShipped, end, read });
      const family = families.get(task.name);
      exportedTasks.push({
        name: task.name,
        read_after: task.read_after ?? "settle",
        verifier: writer.verifierPath(task),
        audit,
        ...(family && { variants: { count: family.variants, written: variantsOf(task).length } }),
      });
      await stopIfInterrupted(job);
    }

    const limitations = [
      ...planned.limitations,
      ...forgettingLimitations(seed),
      ...shipped.limitations,
      ...ofTasks,
      ...targetLimitations,
      ...(target === "agentenv" && request.screen ? [SCREEN_ON_AGENTENV] : []),
      ...(target === "agentenv" && variants.values().some(({ start }) => start?.window) ? [WINDOW_ON_AGENTENV] : []),
    ];
    const shared = sharedAccount(seed, limitations, plan, state.stated);
    const origin = { evidence_id: capture.evidenceId, ...checkpoints };
    const manifest: Manifest = {
      ...screenAndToolFields(screen, toolSet, plan),
      ...(families.size > 0 && { format_version: MANIFEST_VERSION }),
      target,
      capture: origin,
      plan,
      seed_folder,
      tasks: tasks.map((task) => ({
        name: task.name,
        definition: { ...task },
        verifier: writer.verifierPath(task),
        ...(families.has(task.name) && {
          family: families.get(task.name),
          variant_verifiers: variantsOf(task).map((each) => writer.verifierPath(each.task)),
        }),
      })),
      limitations: shared.limitations,
    };
    const files = writer.render({
      plan,
      screen,
      toolSet,
      capture,
      origin,
      tasks: plainTasks,
      variants,
      seedAsShipped,
      ...shared,
    });
    files.push({ path: MANIFEST_NAME, content: jsonFile(manifest) });
    for (const { path, content, executable } of files)
      createPrivateFile(join(folder, path), content, executable ? 0o700 : 0o600);
    const linked = (await writer.finish?.(folder, { plan, tasks: plainTasks, variants }, job)) ?? [];
    await stopIfInterrupted(job);

    const storedSeed = plan.seed.files.map((file) => `${seed_folder}/${file.stored_as ?? file.path}`);
    const result: ExportResult = {
      format_version: 1,
      target,
      bundle: resolve(output),
      environment_name: plan.name,
      ...checkpoints,
      install: plan.install,
      launch: plan.launch,
      owned_paths: plan.owned_paths,
      seed_files: plan.seed.files.map(({ path }) => path),
      dconf_subtrees: plan.seed.dconf.subtrees,
      unseeded_files: seed.unseeded.map(({ path }) => path),
      transient_files: seed.transient,
      cleaned_files: [...(seed.forgetting?.rewritten.keys() ?? [])],
      withheld_files: [...(seed.forgetting?.withheld ?? [])].sort(),
      private_data: shipped.privateData,
      tasks: exportedTasks,
      written_files: [...files.map(({ path }) => path), ...storedSeed, ...linked].sort(),
    };
    return createEvidence("export_desktop_application", {
      subject: { name: application.name, local_path: capture.folder },
      parameters: {
        target,
        name: plan.name,
        by_name: request.byName ?? false,
        task_count: tasks.length,
        ...checkpoints,
      },
      result,
      limitations: [...limitations, ...(writer.limitationsOfPlace?.(result.bundle) ?? [])],
      locations: [{ kind: "bundle", path: result.bundle }],
      links: [capture.evidenceId],
    });
  });
}
