import { randomBytes } from "node:crypto";
import { existsSync, renameSync, rmSync } from "node:fs";
import { z } from "zod";
import { BUILD_FILE, runSchema } from "../../build-format/build";
import { TARGETS } from "../../bundle/manifest";
import { readTaskFile } from "../../checks/task/file";
import type { Task } from "../../checks/task/schema";
import { messageOf, refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { isJsonObject } from "../../core/json";
import { readRecord } from "../../host/input-file";
import { dirname, join } from "../../host/path";
import { makePrivateFolder, publishPrivateFile } from "../../host/private-files";
import { type Definition, RECIPE_FILE, RECIPE_FORMAT_VERSION, recipeSchema, writeDefinition } from "../recipe";
import type { RecipeStart } from "../recipe-setup";
import { type AuthoringFolder, namesIn } from "./authoring-folder";

export const TASK_FILE = "task.json";
const NOTES_FILE = "authoring.json";
const NOTES_FORMAT_VERSION = 2;

export const exportFields = {
  target: z
    .enum(TARGETS)
    .optional()
    .describe("The engine that will run it. Default: agentenv if it can grade the task, else harbor"),
  baseImage: z.string().optional().describe("Harbor only. Default: this machine's distribution and release"),
  image: z.string().optional().describe("Harbor only: the name of one shared image, in place of one for each task"),
  variants: z.int().min(1).max(100_000).optional().describe("After varyTask: how many to write as plain tasks"),
};

const notesSchema = z.object({
  format_version: z.literal([1, NOTES_FORMAT_VERSION]),
  /** Of the latest export, which is what gets witnessed. */
  export: z.object(exportFields),
  /** Whether the task is to be a family. */
  vary: z.boolean().optional(),
  /** The digest of the recipe as it was last saved. */
  saved: z.string().nullable(),
  /** What the latest draft learned from. A build of an edited task plays no probes, and its audit needs them. */
  runs: z.array(runSchema).optional(),
});

export type Notes = z.infer<typeof notesSchema>;

/** What each step of a build writes, in the steps' order. */
const BUILT_BY = {
  draft: [TASK_FILE, "draft.json"],
  export: ["bundle", "export.json"],
  witness: ["witness", BUILD_FILE, "report.html"],
};

/** Fills a new folder, then puts it in the place of `path`. When `fill` throws, nothing has changed. */
export async function replaceFolder<T>(path: string, fill: (staging: string) => T | Promise<T>): Promise<T> {
  const staging = join(dirname(path), `.${randomBytes(4).toString("hex")}.partial`);
  makePrivateFolder(staging);
  try {
    const result = await fill(staging);
    rmSync(path, { recursive: true, force: true });
    renameSync(staging, path);
    return result;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function readStored<T>(path: string, schema: z.ZodType<T>, version: number): T {
  const kind = { code: "work_damaged", remedy: "Start again under another name." };
  const damaged = (error: unknown) => refusal(kind.code, `${path} cannot be read: ${messageOf(error)}`, kind.remedy);
  const stored = readRecord(path, kind);
  refuseNewerFormat("authoring folder", path, isJsonObject(stored) ? stored.format_version : undefined, version);
  const { data, error } = schema.safeParse(stored);
  if (error) throw damaged(z.prettifyError(error));
  return data;
}

const jsonText = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** One environment in the making. Its work folder is a recipe, and all its state is on disk, so it can be resumed. */
export class Workspace {
  constructor(
    readonly output: AuthoringFolder,
    readonly name: string,
  ) {}

  path(...names: string[]): string {
    return join(this.output.folder("work", this.name), ...names);
  }

  built(...names: string[]): string {
    return join(this.output.folder("built", this.name), ...names);
  }

  get definition(): Definition {
    return readStored(this.path(RECIPE_FILE), recipeSchema, RECIPE_FORMAT_VERSION);
  }

  define(changes: Partial<Definition>): void {
    writeDefinition(this.path(), { ...this.definition, ...changes });
  }

  get start(): RecipeStart {
    return { ...this.definition, name: this.name, home: this.path("home") };
  }

  get notes(): Notes {
    if (existsSync(this.path(NOTES_FILE))) return readStored(this.path(NOTES_FILE), notesSchema, NOTES_FORMAT_VERSION);
    return { format_version: NOTES_FORMAT_VERSION, export: {}, saved: null };
  }

  note(changes: Partial<Notes>): void {
    publishPrivateFile(
      this.path(NOTES_FILE),
      jsonText({ ...this.notes, ...changes, format_version: NOTES_FORMAT_VERSION }),
    );
  }

  /** By the names of their logs, such as `solve` or `wrong-room`. */
  get solutions(): string[] {
    return namesIn(this.path()).flatMap((name) => /^(solve|idle|(?:other-way|wrong).*)\.jsonl$/.exec(name)?.[1] ?? []);
  }

  /** Whether the task is the recipe's own, which a build takes in place of a draft. */
  get hasOwnTask(): boolean {
    return existsSync(this.path(TASK_FILE));
  }

  get task(): Task | undefined {
    const path = this.hasOwnTask ? this.path(TASK_FILE) : this.built(TASK_FILE);
    return existsSync(path) ? readTaskFile(path) : undefined;
  }

  requireTask(): Task {
    const { task } = this;
    if (task) return task;
    const message = "There is no task yet, or the demonstration or the starting home changed since it was drafted.";
    throw refusal("no_task", message, "Call draftTask.");
  }

  /** Removes what a step and those after it wrote, so that no draft, bundle or proof outlives what it was made from. */
  outdate(step: keyof typeof BUILT_BY): void {
    const outputs = Object.values(BUILT_BY).slice(Object.keys(BUILT_BY).indexOf(step)).flat();
    for (const name of outputs) rmSync(this.built(name), { recursive: true, force: true });
  }
}
