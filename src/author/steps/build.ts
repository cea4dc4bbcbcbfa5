import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { BUILD_FILE, type BuildRun, type RecipeBuild } from "../../build-format/build";
import type { FamilyResult } from "../../build-format/family";
import type { WitnessResult } from "../../build-format/witness";
import { windowsKeptBeside } from "../../bundle/windows-file";
import type { Evidence } from "../../core/evidence";
import type { Job } from "../../core/progress";
import type { Slots } from "../../core/slots";
import { isActionLog, readScript, type Script } from "../../desktop/script";
import { readActionLog } from "../../driver/log/action-log";
import type { ReplayStep } from "../../driver/log/step";
import type { Conditions } from "../../episode/setup";
import type { ExportRequest } from "../../export/export-capture";
import type { FileTree } from "../../host/file-tree";
import { folderTree } from "../../host/folder-tree";
import { join } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import { removeReport } from "../../report/write-report";
import type { WindowsOfRuns } from "../kinds/destination";
import { digestOf, type Ledger, type StepPlan } from "../ledger";
import { RecipePasswords } from "../passwords";
import type { Recipe } from "../recipe";

export interface BuildSettings extends Conditions {
  learnFromExamples: boolean;
  /** Ids of choices, or `kind:KIND`. They go before the recipe's `choices`. */
  free?: readonly string[];
  hold?: readonly string[];
  export: Pick<ExportRequest, "target" | "byName" | "baseImage" | "image" | "tools" | "variants">;
  /** Makes the task a family, as a recipe's `parameters` do. */
  vary?: boolean;
  slots: Slots;
  /** The folder that holds every recipe's output. */
  output: string;
}

export const FILES = {
  capture: "capture",
  draft: "draft.json",
  task: "task.json",
  export: "export.json",
  bundle: "bundle",
  witness: "witness",
} as const;

/** The demonstration as it was recorded, whoever gave it. */
export const SOLUTION_LOG = "solve.jsonl";

export const FAMILY_FILE = "family.json";

export const fileDigest = (path: string | undefined) => digestOf(path && realpathSync(path));

export const writeEvidence = (path: string, evidence: Evidence<unknown>): void =>
  publishPrivateFile(path, `${JSON.stringify(evidence, null, 2)}\n`);

/** Removes a folder's outcome before anything that it speaks of changes, since the build may never get to write another. */
export function withdrawOutcome(folder: string): void {
  rmSync(join(folder, BUILD_FILE), { force: true });
  removeReport(folder);
}

/** What the steps of one recipe's build share: its folder, and what the earlier ones have found. */
export class Build {
  /** The ids of the Evidence that the build rests on. */
  readonly links: string[] = [];
  readonly runs: BuildRun[] = [];
  readonly limitations: string[] = [];
  readonly hidden: string[];
  readonly settings: BuildSettings;
  readonly passwords: RecipePasswords;
  /** What the witness plays: the recorded log once it has reproduced the demonstration, and otherwise the recipe's own. */
  solution: Script | undefined;
  /** The recipe's demonstration, unless that lacks the ending which the task asks for. */
  ownSolution: Script | undefined;
  /** The folders of browsers in which the demonstration left only traces of browsing. */
  profiles: readonly string[] = [];
  /** The texts that the demonstration entered. */
  typed: string[] = [];
  /** What keeps the task from being proven, whatever its stages do. */
  readonly unproven: string[] = [];
  taskSource: RecipeBuild["task_source"] = null;
  family: FamilyResult | undefined;
  witness: WitnessResult | null = null;

  constructor(
    readonly recipe: Recipe,
    readonly ledger: Ledger,
    settings: BuildSettings,
    readonly job: Job,
  ) {
    this.passwords = new RecipePasswords(recipe, settings.passwords);
    this.settings = { ...settings, passwords: this.passwords.lookUp };
    this.hidden = [recipe.folder, settings.output];
    this.solution = this.ownSolution = recipe.demonstration;
  }

  /** A capture of rea 0.1.0 has none. */
  get recordedSolution(): Script | undefined {
    return this.ifWritten(SOLUTION_LOG) ? readScript(this.path(SOLUTION_LOG), this.recipe.folder) : undefined;
  }

  /** What the demonstration did on the desktop, which its ending is no part of. */
  get recordedSteps(): ReplayStep[] {
    const steps = this.recordedSolution ? readActionLog(this.path(SOLUTION_LOG)) : [];
    return steps.filter(({ operation }) => operation !== "finish");
  }

  path(...names: string[]): string {
    return join(this.ledger.folder, ...names);
  }

  ifWritten(path: string): string | null {
    return existsSync(this.path(path)) ? path : null;
  }

  /** Reads the Evidence that a step wrote, and takes on its limitations. */
  adopt<Result>(...names: string[]): Result {
    const evidence: Evidence<Result> = JSON.parse(readFileSync(this.path(...names), "utf8"));
    this.links.push(evidence.evidence_id);
    this.limitations.push(...evidence.limitations);
    return evidence.normalized_result;
  }

  /** `work` says whether the step now counts as finished. */
  async unlessFinished(plan: StepPlan, work: () => Promise<boolean>): Promise<"kept" | "done"> {
    if (this.ledger.isFinished(plan)) return "kept";
    withdrawOutcome(this.ledger.folder);
    this.ledger.clear(plan);
    if (await work()) this.ledger.finish(plan);
    return "done";
  }

  describeRun(run: Pick<BuildRun, "name" | "kind" | "description">, reason?: string): BuildRun {
    const { name, kind, description } = run;
    const written = (file: string) => this.ifWritten(join("runs", name, file));
    const screenshots = { before: written("before.png"), after: written("after.png") ?? written("failure.png") };
    return {
      name,
      kind,
      ...(description && { description }),
      home: written("home"),
      ...(reason && { reason }),
      screenshots,
    };
  }

  /** False when nobody worked the desktop. A script may do what no recorder sees. */
  get isDemonstrated(): boolean {
    const { demonstration } = this.recipe;
    return this.recordedSteps.length > 0 || (demonstration !== undefined && !isActionLog(demonstration));
  }

  windowsOf(runs: readonly BuildRun[]): WindowsOfRuns {
    const ofKind = (wanted: BuildRun["kind"]) =>
      runs.flatMap(({ kind, home, reason }) =>
        kind === wanted && home && !reason ? [windowsKeptBeside(this.path(home))] : [],
      );
    return {
      demonstration: ofKind("demonstration")[0],
      replays: ofKind("replay"),
      untouched: ofKind("open_and_close")[0],
    };
  }

  homesOf(...kinds: BuildRun["kind"][]): FileTree[] {
    return usableHomes({ folder: this.ledger.folder, runs: this.runs }, kinds);
  }
}

type PlayedRuns = Pick<RecipeBuild, "folder" | "runs">;

function usableHomes({ folder, runs }: PlayedRuns, kinds: readonly BuildRun["kind"][]): FileTree[] {
  return runs.flatMap(({ kind, home, reason }) =>
    home && !reason && kinds.includes(kind) ? folderTree(join(folder, home)) : [],
  );
}

/** What tells an audit the noise: the homes of a build's runs that did not do the task, and of those that did it again. */
export function calibrationOf(played: PlayedRuns): { idles: FileTree[]; replays: FileTree[] } {
  return {
    idles: usableHomes(played, ["open_and_close", "idle", "save_only", "cancel"]),
    replays: usableHomes(played, ["replay", "wander"]),
  };
}
