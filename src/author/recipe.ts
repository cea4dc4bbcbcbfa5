import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { readTaskFile } from "../checks/task/file";
import { MAX_ANSWER_LENGTH } from "../core/ending";
import { refusal } from "../core/errors";
import { refuseNewerFormat } from "../core/format-version";
import { isJsonObject } from "../core/json";
import { nearestName } from "../core/nearest-name";
import { parseScreenSize, SCREEN_SIZE_RULE } from "../core/screen-size";
import { servicesSchema } from "../core/services";
import { readScript, type Script } from "../desktop/script";
import { type InputKind, invalidInput, readInput } from "../host/input-file";
import { basename, join, resolve } from "../host/path";
import { listNames } from "../host/path-bytes";
import { publishPrivateFile } from "../host/private-files";
import { parseWrittenJson } from "../host/written-json";
import { parameterProblem, parametersSchema } from "./family/recipe-parameters";
import { requireSoundEnding } from "./kinds/right-ending";

export const RECIPE_FILE = "recipe.json";
export const RECIPE_FORMAT_VERSION = 2;

const word = z.string().refine((text) => !text.includes("\0"), "must hold no NUL");

/** The password itself, which then ships with the solution, or the environment variable that holds it. */
const passwordSchema = z.union([word, z.strictObject({ variable: z.string().regex(/^[A-Za-z_]\w*$/) })]);

const applicationSchema = z.strictObject({
  desktop_entry: word.min(1).optional(),
  executable: word.min(1).optional(),
  arguments: z.array(word).default([]),
  window_class: word.min(1).optional(),
});
export type RecipeApplication = z.infer<typeof applicationSchema>;

export const MAX_APPLICATIONS = 8;

const oneAnswer = z.union([z.string().trim().min(1).max(MAX_ANSWER_LENGTH), z.number()]);

export const recipeSchema = z.strictObject({
  $schema: z.string().optional(),
  format_version: z.literal([1, RECIPE_FORMAT_VERSION]).optional(),
  name: word.regex(/^(?!\.\.?$)[^/]+$/, "must be fit to name a folder").optional(),
  description: z.string().optional(),
  desktop_entry: applicationSchema.shape.desktop_entry,
  executable: applicationSchema.shape.executable,
  applications: z.array(applicationSchema).min(1).max(MAX_APPLICATIONS).optional(),
  services: servicesSchema.optional(),
  answer: z
    .union([...oneAnswer.options, z.array(oneAnswer).min(1)], "must be a text, a number or a list of them")
    .optional(),
  infeasible: z.boolean().optional(),
  prompt: z.string().trim().min(1).optional(),
  screen: z.string().refine(parseScreenSize, `must be ${SCREEN_SIZE_RULE}`).optional(),
  arguments: applicationSchema.shape.arguments,
  packages: z.array(z.string().regex(/^[a-z0-9][a-z0-9+.-]+$/, "must be the name of an apt package")).default([]),
  window_class: applicationSchema.shape.window_class,
  passwords: z.array(passwordSchema).optional(),
  choices: z.record(z.string().min(1), z.enum(["free", "held"])).optional(),
  parameters: parametersSchema.optional(),
});

export type Definition = z.infer<typeof recipeSchema>;

/** In their order. The first has the focus. */
export function applicationsOf(
  definition: Pick<Definition, "applications" | keyof RecipeApplication>,
): [RecipeApplication, ...RecipeApplication[]] {
  const [first = definition, ...others] = definition.applications ?? [];
  return [first, ...others];
}

export function writeDefinition(folder: string, { format_version: _, ...fields }: Definition): void {
  const stored = { format_version: RECIPE_FORMAT_VERSION, ...fields };
  publishPrivateFile(join(folder, RECIPE_FILE), `${JSON.stringify(stored, null, 2)}\n`);
}

export interface Recipe extends Definition {
  /** By default, the folder's own name. */
  name: string;
  folder: string;
  /** Absent for an empty starting home. */
  home: string | undefined;
  /** A task that replaces the draft. */
  taskFile: string | undefined;
  /** From `solve.sh` or `solve.jsonl`. The witness's flag and its stage call this the solution. */
  demonstration: Script | undefined;
  idle: Script | undefined;
  /** From `other-way*`. */
  rightSolutions: Script[];
  /** From `wrong*` and `collateral*`. */
  wrongSolutions: Script[];
}

const REMEDY = `A ${RECIPE_FILE} holds desktop_entry or executable, prompt, arguments, packages and window_class, and may hold applications, services, parameters, and answer or infeasible.`;

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code !== "unrecognized_keys") return `at /${issue.path.join("/")}: ${issue.message}`;
  const [key = ""] = issue.keys;
  if (issue.path[0] === "parameters")
    return `at /${issue.path.join("/")}: has the unknown field "${key}". It takes demonstrated, typed, and values or min, max and decimals.`;
  const nearest = nearestName(key, Object.keys(recipeSchema.shape));
  return `has the unknown field "${key}"${nearest ? `; did you mean "${nearest}"?` : "."}`;
}

function recipeInput(folder: string): InputKind {
  const notARecipe = () => {
    const message = `${folder} is not a recipe: ${existsSync(folder) ? `it holds no ${RECIPE_FILE}` : "it does not exist"}.`;
    return refusal("not_a_recipe", message, `Name a folder with a ${RECIPE_FILE}, a home/ and a solve.sh.`);
  };
  return {
    code: "recipe_invalid",
    remedy: REMEDY,
    unreadable: (cause) => (cause === "absent" ? notARecipe() : undefined),
  };
}

export function readDefinition(folder: string): Definition {
  const path = join(folder, RECIPE_FILE);
  const invalid = (cause: string) => refusal("recipe_invalid", `${path} ${cause}`, REMEDY);
  const kind = recipeInput(folder);
  const { value: stored, placeOf } = parseWrittenJson(readInput(path, kind), (cause, place) =>
    invalidInput(path, kind, cause, place),
  );
  refuseNewerFormat("recipe", path, isJsonObject(stored) ? stored.format_version : undefined, RECIPE_FORMAT_VERSION);
  const { data, error } = recipeSchema.safeParse(stored);
  if (!data) {
    const [first] = error.issues;
    const at = [...(first?.path ?? []), ...(first?.code === "unrecognized_keys" ? first.keys : []).slice(0, 1)];
    throw invalidInput(path, kind, error.issues.map(describeIssue).join(" "), placeOf(at as (string | number)[], true));
  }
  if (
    data.applications &&
    (data.desktop_entry ?? data.executable ?? data.window_class ?? data.arguments[0]) !== undefined
  )
    throw invalid(
      "has applications, so desktop_entry, executable, arguments and window_class belong in each of those.",
    );
  if (applicationsOf(data).some((each) => !each.desktop_entry === !each.executable))
    throw invalid(`must name one of desktop_entry and executable${data.applications ? " in each application" : ""}.`);
  if (!data.prompt && !existsSync(join(folder, "task.json")))
    throw invalid("has no prompt, and there is no task.json.");
  const taskFile = join(folder, "task.json");
  const problem =
    data.parameters &&
    parameterProblem(data.parameters, existsSync(taskFile) ? readTaskFile(taskFile).prompt : (data.prompt ?? ""));
  if (problem) {
    const remedy = "A parameter is {demonstrated, values} or {demonstrated, min, max, decimals}, and may add typed.";
    throw invalidInput(
      path,
      { ...kind, remedy },
      `at /${problem.path.join("/")}: ${problem.cause}`,
      placeOf(problem.path, true),
    );
  }
  return data;
}

export function readRecipe(named: string): Recipe {
  const given = resolve(named);
  const folder = basename(given) === RECIPE_FILE ? resolve(given, "..") : given;
  const definition = readDefinition(folder);
  const names = listNames(folder).sort();
  const scripts = (stem: string): Script[] =>
    names
      .filter((name) => new RegExp(`^(${stem})\\.(sh|jsonl)$`).test(name))
      .toSorted((left, right) => Number(left.endsWith(".jsonl")) - Number(right.endsWith(".jsonl")))
      .map((name) => readScript(join(folder, name), folder));
  const optional = (name: string) => (names.includes(name) ? join(folder, name) : undefined);
  // A path with a slash is the recipe's own file.
  const located = (name: string | undefined) => (name?.includes("/") ? resolve(folder, name) : name);

  const withPaths = ({ desktop_entry, executable }: RecipeApplication) => ({
    desktop_entry: located(desktop_entry),
    executable: located(executable),
  });

  const [home, taskFile] = [optional("home"), optional("task.json")];
  if (home && !statSync(home, { throwIfNoEntry: false })?.isDirectory()) {
    throw refusal("recipe_invalid", `${home} is not a folder.`, "Put the starting files in a folder of that name.");
  }
  requireSoundEnding(join(folder, RECIPE_FILE), definition, taskFile ? readTaskFile(taskFile) : undefined);
  return {
    ...definition,
    ...withPaths(definition),
    applications: definition.applications?.map((each) => ({ ...each, ...withPaths(each) })),
    name: definition.name ?? basename(folder),
    folder,
    home,
    taskFile,
    demonstration: scripts("solve")[0],
    idle: scripts("idle")[0],
    rightSolutions: scripts("other-way.*"),
    wrongSolutions: scripts("wrong.*|collateral.*"),
  };
}
