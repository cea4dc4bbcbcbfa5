import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Start } from "../../bundle/variants/start";
import { asReaError } from "../../core/errors";
import { ExitStatus } from "../../core/exit-status";
import { canonicalJson } from "../../core/json";
import { sha256 } from "../../core/sha256";
import type { CallListener } from "../../driver/listener";
import { writeActionLog } from "../../driver/log/action-log";
import type { ReplayStep } from "../../driver/log/step";
import type { AppState } from "../../driver/observing/app-state";
import { replayed } from "../../episode/actors";
import { bundleSetup } from "../../episode/bundle-setup";
import type { EndState } from "../../episode/end-state";
import { Environment } from "../../episode/environment";
import { type BundledTask, endPlanOf } from "../../episode/grading";
import { type Actor, play } from "../../episode/play";
import { join } from "../../host/path";
import { listNames } from "../../host/path-bytes";
import { publishPrivateFile } from "../../host/private-files";
import { endStateOf } from "../../witness/stage";
import { readRunRecord, writeRunRecord } from "../calibration";
import type { Build } from "../steps/build";
import { fieldsIn } from "./field-values";

export const VARIANT_RUNS = "variants";
const TRIES = 2;
const FIELDS_FILE = "fields.json";

/** A log that went astray still has an end state. One whose application failed has only `trouble`. `fields` are what its readings showed. */
export type Played =
  { end: EndState; astray: string | undefined; screenshot: string | null; fields: string[] } | { trouble: string };

export type PlayOn = (start: Start | undefined, steps: readonly ReplayStep[], what: string) => Promise<Played>;

/** Plays logs on variants' starts. Each episode is kept in the build's folder under a digest of what was played, and is played once. */
export class VariantPlayer {
  readonly #used = new Set<string>();

  constructor(
    private readonly build: Build,
    private readonly shipped: BundledTask,
  ) {}

  get episodes(): number {
    return this.#used.size;
  }

  readonly play: PlayOn = async (start, steps, what) => {
    const { build } = this;
    const inputs = [build.ledger.stampOf("capture"), start ?? null, steps, endPlanOf(this.shipped).readAfter];
    const name = join(VARIANT_RUNS, sha256(canonicalJson(inputs)).slice(0, 12));
    const folder = build.path(name);
    this.#used.add(name);
    let trouble: string | undefined;
    await build.unlessFinished({ name, inputs, outputs: [name], outlastsReleases: true }, () =>
      build.settings.slots.take(async () => {
        build.job.progress({ phase: "vary", message: `Playing ${what}` });
        for (let tries = 0; tries === 0 || (trouble && tries < TRIES); tries++)
          trouble = await this.#playInto(folder, start, steps);
        return trouble === undefined;
      }),
    );
    if (trouble) return { trouble };
    const { home_spelling: homeSpelling, quit, ending, astray } = readRunRecord(folder);
    const end = endStateOf({ folder, homeSpelling, quit, ending });
    const read = build.ifWritten(join(name, FIELDS_FILE));
    const fields = read ? JSON.parse(readFileSync(build.path(read), "utf8")) : [];
    return { end, astray, screenshot: build.ifWritten(join(name, "after.png")), fields };
  };

  /** Removes the episodes of earlier builds that this one had no use for. */
  removeUnused(): void {
    const folder = this.build.path(VARIANT_RUNS);
    for (const name of existsSync(folder) ? listNames(folder).map((each) => join(VARIANT_RUNS, each)) : [])
      if (!this.#used.has(name)) this.build.ledger.clear({ name, outputs: [name] });
  }

  async #playInto(folder: string, start: Start | undefined, steps: readonly ReplayStep[]): Promise<string | undefined> {
    const { settings, hidden, job } = this.build;
    rmSync(folder, { recursive: true, force: true });
    writeActionLog(join(folder, "steps.jsonl"), steps);
    await using environment = new Environment(bundleSetup({ ...this.shipped.bundle, start }, hidden), {
      ...settings,
      patient: true,
    });
    let astray: string | undefined;
    const fields: string[] = [];
    const reader: CallListener = {
      after({ operation }, { result }) {
        if (operation === "getAppState" && result) fields.push(...fieldsIn((result as AppState).snapshot.treeText));
      },
    };
    const actor: Actor = (...given) =>
      replayed(steps, settings, { listeners: [reader] })(...given).catch((error: unknown) => {
        if (asReaError(error).code !== "replay_astray") throw error;
        astray = asReaError(error).message;
      });
    const plan = { ...endPlanOf(this.shipped), toleratesFault: undefined, actor, keepHome: join(folder, "home") };
    const { end, error } = await play(
      environment,
      { ...plan, screenshots: { folder, moments: ["after", "failure"] } },
      job,
    );
    // A refusal or a full disk says nothing about a value.
    if (error && (error.exitStatus === ExitStatus.refused || error.code === "disk_full")) throw error;
    writeRunRecord(folder, end, astray);
    if (fields.length > 0) publishPrivateFile(join(folder, FIELDS_FILE), `${JSON.stringify(fields)}\n`);
    return error?.message;
  }
}
