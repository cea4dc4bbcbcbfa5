import type { Manifest } from "../bundle/manifest";
import type { Plan } from "../bundle/plan-schema";
import type { Variant } from "../bundle/variants/variant";
import type { Application, Distribution } from "../capture-format/application";
import type { Capture } from "../capture-format/reader";
import type { Task } from "../checks/task/schema";
import type { Job } from "../core/progress";
import type { ScreenSize } from "../core/screen-size";
import type { ToolSet } from "../core/tool-set";
import type { FileTree } from "../host/file-tree";
import type { Seed } from "../state/seed";

/** How long an agent has for a task, on every target. */
export const AGENT_SECONDS = 900;

/** A variant of a family as a plain task. */
export interface WrittenVariant extends Variant {
  number: number;
  seed: FileTree;
}

/** All that a target renders. The seed's files are in place already, and rea.json follows. */
export interface BundleContents {
  plan: Plan;
  screen: ScreenSize;
  toolSet: ToolSet;
  capture: Capture;
  origin: Manifest["capture"];
  /** Validated. Those that were given come first, and then the variants of their families. */
  tasks: readonly Task[];
  /** Of each of those that belongs to a family, by its name. */
  variants: ReadonlyMap<string, WrittenVariant>;
  seedAsShipped: FileTree;
  leftOut: Pick<Seed, "transient" | "unseeded">;
  limitations: readonly string[];
}

export interface BundleFile {
  /** Relative to the bundle. */
  path: string;
  content: string | Uint8Array;
  executable?: boolean;
}

/** One kind of bundle. It decides nothing about the application: it only renders the plan. */
export interface TargetWriter {
  /** The distribution that its computer runs. */
  base(application: Application): Distribution;
  seedFolder(environmentName: string): string;
  verifierPath(task: Task): string;
  /** Throws a refusal for what this target cannot hold, and otherwise says what to keep in mind. */
  limitationsFor(plan: Omit<Plan, "seed">, tasks: readonly Task[]): string[];
  /** What to keep in mind about the absolute path that the bundle is put at. It is not written into the bundle. */
  limitationsOfPlace?(path: string): string[];
  render(contents: BundleContents): BundleFile[];
  /** Once the files are in `folder`: adds what cannot be rendered, such as hard links, and gives their paths. */
  finish?(folder: string, contents: Pick<BundleContents, "plan" | "tasks" | "variants">, job: Job): Promise<string[]>;
}
