import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { z } from "zod";
import { refusal } from "../core/errors";
import { refuseNewerFormat } from "../core/format-version";
import { canonicalJson, isJsonObject } from "../core/json";
import { sha256 } from "../core/sha256";
import { VERSION } from "../core/version";
import { createOutputFolder } from "../host/output-folder";
import { join } from "../host/path";
import { listNames, systemPath } from "../host/path-bytes";
import { publishPrivateFile } from "../host/private-files";
import { isUnpublished, removeAmong } from "../host/unpublished";

export const LEDGER_FILE = "steps.json";
const LEDGER_FORMAT_VERSION = 2;
/** The one release that wrote ledgers of format 1, which do not name it. */
const FIRST_RELEASE = "0.1.0";

const ledgerSchema = z.object({
  format_version: z.literal([1, LEDGER_FORMAT_VERSION]),
  /** The recipe that the folder is built from. Null in a folder that holds one folder for each of several. */
  recipe: z.string().nullable(),
  /** `inputs` is a digest of all that a step depends on. `stamp` is new each time it runs, for later steps to name. */
  steps: z.record(
    z.string(),
    z.object({ inputs: z.string(), stamp: z.string(), release: z.string().default(FIRST_RELEASE) }),
  ),
  /** What each step of the build took when it was last done. */
  durations_ms: z.record(z.string(), z.number()).default({}),
});

export interface StepPlan {
  name: string;
  inputs: unknown;
  /** What it writes, relative to the folder. Removed before it runs. */
  outputs: readonly string[];
  /** It holds what an application or a person did, so another release of rea would not make it better. */
  outlastsReleases?: boolean;
}

/** A digest of a file, or of a folder's names, contents, links and executable bits. */
export function digestOf(path: string | undefined): string | null {
  if (path === undefined) return null;
  const found = lstatSync(systemPath(path));
  if (found.isDirectory())
    return sha256(
      canonicalJson(
        listNames(path)
          .sort()
          .map((name) => [name, digestOf(join(path, name))]),
      ),
    );
  if (found.isSymbolicLink()) return sha256(readlinkSync(systemPath(path), "buffer"));
  return found.isFile() ? `${sha256(readFileSync(systemPath(path)))} ${found.mode & 0o100}` : null;
}

/** Which steps of a build folder are finished, and from what. It also marks the folder as rea's to write in. */
export class Ledger {
  private constructor(
    readonly folder: string,
    private readonly stored: z.infer<typeof ledgerSchema>,
  ) {}

  /** Undefined for a folder that no build has written. */
  static find(folder: string): Ledger | undefined {
    const path = join(folder, LEDGER_FILE);
    let stored: unknown;
    try {
      stored = JSON.parse(readFileSync(path, "utf8"));
    } catch {
      return undefined;
    }
    refuseNewerFormat("build", path, isJsonObject(stored) ? stored.format_version : undefined, LEDGER_FORMAT_VERSION);
    const { data } = ledgerSchema.safeParse(stored);
    return data && new Ledger(folder, data);
  }

  /**
   * Takes up an earlier build of the same recipe, or starts one in a new or empty folder. Refuses any other folder.
   * The caller holds the folder's lock, so what is unpublished there was left by a build that was killed.
   */
  static open(folder: string, recipe: string | null): Ledger {
    const earlier = Ledger.find(folder);
    if (earlier?.recipe === recipe) {
      removeAmong(folder, isUnpublished);
      return earlier;
    }
    if (earlier) {
      const what = earlier.recipe === null ? "several recipes" : `the recipe ${earlier.recipe}`;
      throw refusal("output_not_empty", `${folder} holds the build of ${what}.`, "Name a new or empty folder.");
    }
    createOutputFolder(folder);
    return Ledger.start(folder, recipe);
  }

  /** Starts one in a folder that the caller has just made its own. */
  static start(folder: string, recipe: string | null): Ledger {
    const ledger = new Ledger(folder, { format_version: LEDGER_FORMAT_VERSION, recipe, steps: {}, durations_ms: {} });
    ledger.save();
    return ledger;
  }

  get recipe(): string | null {
    return this.stored.recipe;
  }

  stampOf(name: string): string | undefined {
    return this.stored.steps[name]?.stamp;
  }

  durationOf(step: string): number | undefined {
    return this.stored.durations_ms[step];
  }

  noteDuration(step: string, milliseconds: number): void {
    this.stored.durations_ms[step] = milliseconds;
    this.save();
  }

  isFinished({ name, inputs, outputs, outlastsReleases }: StepPlan): boolean {
    const finished = this.stored.steps[name];
    return (
      finished !== undefined &&
      finished.inputs === digestOfInputs(outlastsReleases ? finished.release : VERSION, inputs) &&
      outputs.every((path) => existsSync(join(this.folder, path)))
    );
  }

  /** Forgets a step and removes what it wrote. */
  clear({ name, outputs }: Pick<StepPlan, "name" | "outputs">): void {
    delete this.stored.steps[name];
    this.save();
    for (const path of outputs) rmSync(join(this.folder, path), { recursive: true, force: true });
  }

  finish({ name, inputs }: StepPlan, stamp: string = randomUUID()): void {
    this.stored.steps[name] = { inputs: digestOfInputs(VERSION, inputs), stamp, release: VERSION };
    this.save();
  }

  private save(): void {
    this.stored.format_version = LEDGER_FORMAT_VERSION;
    publishPrivateFile(join(this.folder, LEDGER_FILE), `${JSON.stringify(this.stored, null, 2)}\n`);
  }
}

const digestOfInputs = (release: string, inputs: unknown): string => sha256(canonicalJson([release, inputs]));
