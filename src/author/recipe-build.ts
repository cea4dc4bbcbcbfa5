import { existsSync, readFileSync, realpathSync, renameSync } from "node:fs";
import { formatTask } from "../checks/task-file";
import { asReaError, failure } from "../core/errors";
import type { Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import type { Script } from "../desktop/script";
import { draftTask } from "../draft/draft-task";
import type { Conditions } from "../environment/setup";
import { type ExportRequest, exportCapture } from "../export/export-capture";
import { folderTree } from "../host/folder-tree";
import { join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
import { UBUNTU_24_04 } from "../record/archives";
import { openCapture } from "../record/reader";
import type { RecipeBuild, Run, Step } from "../witness/build-schema";
import { WITNESS_FILE, type WitnessResult } from "../witness/schema";
import { allOf, type Slots } from "../witness/slots";
import { witnessTask } from "../witness/witness";
import { captureDemonstration } from "./demonstration";
import { digestOf, type Ledger, type StepPlan } from "./ledger";
import type { Recipe } from "./recipe";
import { canShiftClock, type PlannedRun, planRuns, playRun } from "./runs";

export interface BuildSettings extends Conditions {
  learnFromExamples: boolean;
  export: Pick<ExportRequest, "target" | "byName" | "baseImage" | "image">;
  slots: Slots;
  /** The folder that holds every recipe's output. */
  output: string;
}

const FILES = {
  capture: "capture",
  draft: "draft.json",
  task: "task.json",
  export: "export.json",
  bundle: "bundle",
  witness: "witness",
} as const;
const STEPS = ["capture", "runs", "draft", "export", "witness"] as const;
const DEMONSTRATION = { name: "demonstration", kind: "demonstration" } as const;

const fileDigest = (path: string | undefined) => digestOf(path && realpathSync(path));
const scriptDigest = (script: Script | undefined) => script && [script.path, fileDigest(script.path)];

export const writeEvidence = (path: string, evidence: Evidence<unknown>): void =>
  publishPrivateFile(path, `${JSON.stringify(evidence, null, 2)}\n`);

/** The steps from one recipe to its witnessed bundle. Each is skipped when the ledger has it from the same inputs. */
export class RecipeBuilder {
  /** The ids of the Evidence that the build rests on. */
  readonly links: string[] = [];
  private readonly runs: Run[] = [];
  private readonly limitations: string[] = [];
  private readonly hidden: string[];
  private taskSource: RecipeBuild["task_source"] = null;
  private witness: WitnessResult | null = null;

  constructor(
    private readonly recipe: Recipe,
    private readonly ledger: Ledger,
    private readonly settings: BuildSettings,
    private readonly job: Job,
  ) {
    this.hidden = [recipe.folder, settings.output];
  }

  /** Builds up to the step `last`. A step that fails ends the build with an `error`. Only an interruption is thrown. */
  async build(last: Step["name"] = "witness"): Promise<RecipeBuild> {
    const work = {
      capture: this.capture,
      runs: this.playRuns,
      draft: this.draft,
      export: this.export,
      witness: this.prove,
    };
    const steps: Step[] = [];
    let error: RecipeBuild["error"];
    for (const name of STEPS) {
      const began = performance.now();
      let status: Step["status"] = "not_run";
      try {
        if (!error && STEPS.indexOf(name) <= STEPS.indexOf(last)) status = await work[name].call(this);
      } catch (thrown) {
        this.job.signal.throwIfAborted();
        [status, error] = ["failed", asReaError(thrown).toJSON()];
        this.clearFrom(name);
      }
      steps.push({ name, status, duration_ms: Math.round(performance.now() - began) });
      if (status === "not_run") continue;
      const message = `${name}: ${status === "kept" ? "kept from the earlier build" : status}`;
      this.job.progress({ phase: name, message, event: { kind: "step", name, status } });
    }
    const files = Object.entries(FILES).map(([name, path]) => [name, this.ifWritten(path)]);
    return {
      name: this.recipe.name,
      recipe: this.recipe.folder,
      folder: this.ledger.folder,
      outcome: this.witness?.outcome ?? "error",
      steps,
      runs: this.runs,
      task_source: this.taskSource,
      files: Object.fromEntries(files) as RecipeBuild["files"],
      witness: this.witness,
      ...(error && { error }),
      limitations: [...new Set(this.limitations)],
      duration_ms: steps.reduce((sum, step) => sum + step.duration_ms, 0),
    };
  }

  /** After a failure, an earlier build's bundle and proof must not pass for this one's. */
  private clearFrom(failed: Step["name"]): void {
    this.ledger.clear({ name: "witness", outputs: [FILES.witness] });
    if (failed !== "witness") this.ledger.clear({ name: "export", outputs: [FILES.bundle, FILES.export] });
  }

  private path(...names: string[]): string {
    return join(this.ledger.folder, ...names);
  }

  private ifWritten(path: string): string | null {
    return existsSync(this.path(path)) ? path : null;
  }

  /** Reads the Evidence that a step wrote, and takes on its limitations. */
  private adopt<Result>(...names: string[]): Result {
    const evidence: Evidence<Result> = JSON.parse(readFileSync(this.path(...names), "utf8"));
    this.links.push(evidence.evidence_id);
    this.limitations.push(...evidence.limitations);
    return evidence.normalized_result;
  }

  /** `work` says whether the step now counts as finished. */
  private async unlessFinished(plan: StepPlan, work: () => Promise<boolean>): Promise<"kept" | "done"> {
    if (this.ledger.isFinished(plan)) return "kept";
    this.ledger.clear(plan);
    if (await work()) this.ledger.finish(plan);
    return "done";
  }

  private describeRun({ name, kind }: Pick<Run, "name" | "kind">, reason?: string): Run {
    const written = (file: string) => this.ifWritten(join("runs", name, file));
    const screenshots = { before: written("before.png"), after: written("after.png") ?? written("failure.png") };
    return { name, kind, home: written("home"), ...(reason && { reason }), screenshots };
  }

  private homesOf(...kinds: Run["kind"][]) {
    return this.runs.flatMap(({ kind, home }) => (home && kinds.includes(kind) ? folderTree(this.path(home)) : []));
  }

  private async capture(): Promise<Step["status"]> {
    const { recipe, settings, job, hidden } = this;
    const launch = [recipe.desktop_entry, recipe.executable, recipe.arguments, recipe.packages, recipe.window_class];
    const inputs = [launch, fileDigest(recipe.home), fileDigest(recipe.solution?.path), settings.isolated];
    const folder = join("runs", DEMONSTRATION.name);
    const plan = { name: "capture", inputs, outputs: [FILES.capture, "runs"] };
    try {
      const status = await this.unlessFinished(plan, async () => {
        const places = { output: this.path(FILES.capture), folder: this.path(folder), hidden };
        await settings.slots(() => {
          job.progress({ phase: "capture", message: "Capturing the demonstration" });
          return captureDemonstration(recipe, places, settings, job);
        });
        return true;
      });
      this.adopt(FILES.capture, "capture.json");
      return status;
    } finally {
      this.runs.push(this.describeRun(DEMONSTRATION));
    }
  }

  private async playRuns(): Promise<Step["status"]> {
    const { recipe, settings, job, hidden } = this;
    if (recipe.taskFile) return "not_run";
    const capture = openCapture(this.path(FILES.capture));
    const play = async (run: PlannedRun) => {
      const name = join("runs", run.name);
      const plan = { name, inputs: [this.ledger.stampOf("capture"), fileDigest(run.script?.path)], outputs: [name] };
      let reason: string | undefined;
      const status = await this.unlessFinished(plan, async () => {
        const context = { recipe, capture, folder: this.path(name), hidden };
        reason = await settings.slots(() => playRun(run, context, settings, job.signal));
        return reason === undefined;
      });
      return { status, run: this.describeRun(run, reason) };
    };

    const planned = planRuns(recipe, settings.learnFromExamples);
    const playable = planned.filter(({ kind }) => kind !== "replay" || canShiftClock());
    if (playable.length < planned.length) {
      this.limitations.push(
        "The demonstration was not replayed under another clock: that needs `sudo apt-get install faketime`.",
      );
    }
    const played = await allOf(playable.map(play));
    for (const { run } of played) {
      this.runs.push(run);
      if (run.reason) this.limitations.push(`The ${run.name} run failed, so the draft does not use it: ${run.reason}`);
    }
    return played.every(({ status }) => status === "kept") ? "kept" : "done";
  }

  /** The draft's stamp is the digest of the task as written, so a task that was edited since can be told and kept. */
  private async draft(): Promise<Step["status"]> {
    const { recipe, ledger } = this;
    const task = this.path(FILES.task);
    const stamps = this.runs.flatMap(({ name }) => ledger.stampOf(join("runs", name)) ?? []);
    const inputs = recipe.taskFile ? fileDigest(recipe.taskFile) : [recipe.prompt, ledger.stampOf("capture"), stamps];
    const plan = { name: "draft", inputs, outputs: recipe.taskFile ? [FILES.task] : [FILES.task, FILES.draft] };
    const edited = existsSync(task) && digestOf(task) !== ledger.stampOf("draft");
    const kept = ledger.isFinished(plan);
    if (!kept) {
      if (edited) this.setAside(task);
      ledger.clear({ name: "draft", outputs: [FILES.task, FILES.draft] });
      publishPrivateFile(task, recipe.taskFile ? readFileSync(recipe.taskFile) : this.draftedTask());
      ledger.finish(plan, digestOf(task) ?? "");
    }
    if (!recipe.taskFile) this.adopt(FILES.draft);
    const learned = this.homesOf("pass", "fail").length > 0;
    if (learned)
      this.limitations.push(
        "The draft learned from the recipe's other scripts, so their stages are no independent test of it.",
      );
    this.taskSource =
      kept && edited ? "edited_draft" : recipe.taskFile ? "recipe" : learned ? "draft_with_examples" : "draft";
    return kept ? "kept" : "done";
  }

  private setAside(task: string): void {
    let name = "task.edited.json";
    for (let count = 2; this.ifWritten(name); count++) name = `task.edited-${count}.json`;
    renameSync(task, this.path(name));
    this.limitations.push(
      `The recipe changed, so task.json was written anew. The edited one is now ${name}: copy it to the recipe as task.json to use it.`,
    );
  }

  private draftedTask(): string {
    const evidence = draftTask({
      capture: this.path(FILES.capture),
      prompt: this.recipe.prompt,
      idles: this.homesOf("open_and_close", "idle"),
      replays: this.homesOf("replay"),
      passes: this.homesOf("pass"),
      fails: this.homesOf("fail"),
    });
    writeEvidence(this.path(FILES.draft), evidence);
    const { task, notes } = evidence.normalized_result;
    if (task) return formatTask(task);
    const remedy = "Look at runs/demonstration/after.png, and mend the demonstration or give the recipe a task.json.";
    throw failure("nothing_to_check", notes.map(({ message }) => message).join(" "), remedy);
  }

  private async export(): Promise<Step["status"]> {
    const { recipe, settings, job } = this;
    const [capture, task] = [this.path(FILES.capture), this.path(FILES.task)];
    const { distribution, release } = openCapture(capture).result.host;
    const onBase = distribution === UBUNTU_24_04.id && release === UBUNTU_24_04.version;
    if (!onBase && !settings.export.byName && settings.export.target === "agentenv") {
      const sentence = "This machine is not Ubuntu 24.04, so --by-name is implied.";
      this.limitations.push(sentence);
      job.progress({ phase: "export", message: sentence });
    }
    const request: ExportRequest = {
      ...settings.export,
      solutions: settings.export.target === "harbor" && recipe.solution ? [recipe.solution.path] : [],
      byName: settings.export.byName || !onBase,
      allowHostOnly: true,
      extraPackages: recipe.packages,
      windowClass: recipe.window_class,
      capture,
      taskFiles: [task],
      output: this.path(FILES.bundle),
    };
    const inputs = [this.ledger.stampOf("capture"), digestOf(task), settings.export];
    const status = await this.unlessFinished(
      { name: "export", inputs, outputs: [FILES.bundle, FILES.export] },
      async () => {
        writeEvidence(this.path(FILES.export), await exportCapture(request, job));
        return true;
      },
    );
    this.adopt(FILES.export);
    return status;
  }

  /** A witness that did not hold is not finished: the next build tries it again. */
  private async prove(): Promise<Step["status"]> {
    const { recipe, settings, job, hidden } = this;
    const { solution, passes } = recipe;
    const fails = [...recipe.fails, ...(recipe.idle ? [recipe.idle] : [])];
    const inputs = [
      digestOf(this.path(FILES.bundle)),
      this.ledger.stampOf("export"),
      [[solution], passes, fails].map((scripts) => scripts.map(scriptDigest)),
    ];
    const status = await this.unlessFinished({ name: "witness", inputs, outputs: [FILES.witness] }, async () => {
      const calibration = recipe.taskFile
        ? undefined
        : { idles: this.homesOf("open_and_close", "idle"), replays: this.homesOf("replay") };
      const places = { bundle: this.path(FILES.bundle), output: this.path(FILES.witness), hidden };
      const { outcome } = (await witnessTask({ ...settings, ...places, solution, passes, fails, calibration }, job))
        .normalized_result;
      return outcome === "proven" || outcome === "partial";
    });
    this.witness = this.adopt<WitnessResult>(FILES.witness, WITNESS_FILE);
    return status;
  }
}
