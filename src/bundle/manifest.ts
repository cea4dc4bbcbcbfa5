import { z } from "zod";
import { refusal } from "../core/errors";
import { refuseNewerFormat } from "../core/format-version";
import { isJsonObject } from "../core/json";
import { nearestName } from "../core/nearest-name";
import {
  DEFAULT_SCREEN,
  parseScreenSize,
  SCREEN_SIZE_RULE,
  type ScreenSize,
  screenSizeText,
} from "../core/screen-size";
import { TOOL_SETS, type ToolSet } from "../core/tool-set";
import { folderTree } from "../host/folder-tree";
import { readRecord } from "../host/input-file";
import { join, resolve } from "../host/path";
import { type Plan, planSchema, relativePathSchema } from "./plan-schema";
import type { Start } from "./variants/start";

export const MANIFEST_NAME = "rea.json";
export const MANIFEST_VERSION = 2;
export const TARGETS = ["agentenv", "harbor"] as const;

const bundledTaskSchema = z.object({
  name: z.string(),
  /** The task file's content, for the task language's own parser. */
  definition: z.record(z.string(), z.unknown()),
  /** The one-file Python verifier, relative to the bundle. */
  verifier: relativePathSchema,
  /** What its variants are computed from, for the family's own parser. */
  family: z.record(z.string(), z.unknown()).optional(),
  /** Those of the variants that are also written out as plain tasks, by their numbers. */
  variant_verifiers: z.array(relativePathSchema).optional(),
});

const manifestSchema = z.object({
  format_version: z.literal([1, MANIFEST_VERSION]),
  target: z.enum(TARGETS),
  /** Absent for the default size. */
  screen: z.string().refine(parseScreenSize, `must be ${SCREEN_SIZE_RULE}`).optional(),
  /** What Harbor's agent gets. Absent for the driver's tools. */
  tools: z.enum(TOOL_SETS).optional(),
  capture: z.object({ evidence_id: z.string(), seed_checkpoint: z.string(), end_checkpoint: z.string() }),
  plan: planSchema,
  /** Where the seed's files are, relative to the bundle. */
  seed_folder: relativePathSchema,
  tasks: z.array(bundledTaskSchema),
  limitations: z.array(z.string()),
});

export type Target = (typeof TARGETS)[number];
export type Manifest = z.infer<typeof manifestSchema>;
export type BundledTask = z.infer<typeof bundledTaskSchema>;
/** With `start`, its seed and its window are a variant's. */
export type Bundle = Manifest & { folder: string; start?: Start | undefined };

/** The fields that say how an agent meets the bundle. With the defaults and one application alone, a reader of format 1 can still open it. */
export function screenAndToolFields(
  screen: ScreenSize,
  toolSet: ToolSet,
  { other_applications, opened_applications, services }: Plan,
): Pick<Manifest, "format_version" | "screen" | "tools"> {
  const fields = {
    ...(!Bun.deepEquals(screen, DEFAULT_SCREEN) && { screen: screenSizeText(screen) }),
    ...(toolSet !== "driver" && { tools: toolSet }),
  };
  const isNewer = Object.keys(fields).length > 0 || (other_applications ?? opened_applications ?? services);
  return { format_version: isNewer ? MANIFEST_VERSION : 1, ...fields };
}

const MANIFEST_INPUT = { code: "bundle_invalid", remedy: "Export the capture again." };

export function readBundle(folder: string): Bundle {
  const path = join(folder, MANIFEST_NAME);
  const invalid = (cause: string) => refusal(MANIFEST_INPUT.code, `${path} ${cause}`, MANIFEST_INPUT.remedy);
  const reading = folderTree(folder).read(MANIFEST_NAME);
  if (reading.state === "absent") {
    const message = `${folder} is not a bundle: it has no ${MANIFEST_NAME}.`;
    const isBuild = folderTree(folder).read(`bundle/${MANIFEST_NAME}`).state === "file";
    const remedy = isBuild ? `Did you mean ${join(folder, "bundle")}?` : "Name a folder that `rea export` wrote.";
    throw refusal("not_a_bundle", message, remedy);
  }
  if (reading.state === "unknown") throw invalid(`cannot be read: ${reading.reason}`);
  if (reading.state !== "file") throw invalid("is not a file of at most 64 MiB.");
  const stored = readRecord(path, MANIFEST_INPUT, reading.bytes);
  refuseNewerFormat("bundle", path, isJsonObject(stored) ? stored.format_version : undefined, MANIFEST_VERSION);
  const parsed = manifestSchema.safeParse(stored, { jitless: true });
  if (parsed.success) return { ...parsed.data, folder: resolve(folder) };
  const [issue] = parsed.error.issues;
  throw invalid(`is not a bundle's manifest: at /${issue?.path.join("/")}: ${issue?.message}`);
}

/** The task that `--task NAME` means, or the bundle's only one. */
export function chooseTask(bundle: Bundle, name: string | undefined): BundledTask {
  const names = bundle.tasks.map((task) => task.name);
  const chosen = bundle.tasks.find((task) => (name === undefined ? names.length === 1 : task.name === name));
  if (chosen) return chosen;
  if (names.length === 0) {
    throw refusal("no_task", `The bundle ${bundle.folder} holds no task.`, "Export it with --task FILE.");
  }
  const remedy = `Pass --task ${(name && nearestName(name, names)) || `with one of: ${names.join(", ")}`}.`;
  throw name === undefined
    ? refusal("task_ambiguous", `The bundle ${bundle.folder} holds ${names.length} tasks.`, remedy)
    : refusal("task_not_found", `The bundle ${bundle.folder} has no task named ${name}.`, remedy);
}
