import { existsSync, readFileSync, realpathSync } from "node:fs";
import type { BuildRun, RecipeBuild } from "../../build-format/build";
import type { WitnessResult } from "../../build-format/witness";
import type { Evidence } from "../../core/evidence";
import type { Job } from "../../core/progress";
import type { Slots } from "../../core/slots";
import type { Conditions } from "../../episode/setup";
import type { ExportRequest } from "../../export/export-capture";
import { folderTree } from "../../host/folder-tree";
import { join } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import { digestOf, type Ledger, type StepPlan } from "../ledger";
import type { Recipe } from "../recipe";

export interface BuildSettings extends Conditions {
  learnFromExamples: boolean;
  export: Pick<ExportRequest, "target" | "byName" | "baseImage" | "image">;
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

export const fileDigest = (path: string | undefined) => digestOf(path && realpathSync(path));

export const writeEvidence = (path: string, evidence: Evidence<unknown>): void =>
  publishPrivateFile(path, `${JSON.stringify(evidence, null, 2)}\n`);

/** What the steps of one recipe's build share: its folder, and what the earlier ones have found. */
export class Build {
  /** The ids of the Evidence that the build rests on. */
  readonly links: string[] = [];
  readonly runs: BuildRun[] = [];
  readonly limitations: string[] = [];
  readonly hidden: string[];
  taskSource: RecipeBuild["task_source"] = null;
  witness: WitnessResult | null = null;

  constructor(
    readonly recipe: Recipe,
    readonly ledger: Ledger,
    readonly settings: BuildSettings,
    readonly job: Job,
  ) {
    this.hidden = [recipe.folder, settings.output];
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
    this.ledger.clear(plan);
    if (await work()) this.ledger.finish(plan);
    return "done";
  }

  homesOf(...kinds: BuildRun["kind"][]) {
    return this.runs.flatMap(({ kind, home }) => (home && kinds.includes(kind) ? folderTree(this.path(home)) : []));
  }
}
