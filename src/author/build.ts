import { BUILD_FILE, BUILD_FORMAT_VERSION, type BuildResult, type RecipeBuild, type Step } from "../build-format/build";
import { asReaError, messageOf, type ReaError, refusal } from "../core/errors";
import { createEvidence, type Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import {
  missingPackages,
  missingPackagesError,
  requireDesktopPrograms,
  requireIsolation,
  SYSTEM_PATH,
} from "../desktop/requirements";
import { allOf } from "../episode/parallel";
import { exposedPaths } from "../episode/setup";
import { NO_ENDING, notOnAgentenv } from "../export/agentenv/expressible";
import { requireHarborRequest } from "../export/harbor/request";
import { isWithin } from "../host/file-tree";
import { tryLock } from "../host/folder-lock";
import { basename, join, resolve } from "../host/path";
import { requireFreshFolder } from "../host/private-files";
import { writeReport } from "../report/write-report";
import { worstOutcome } from "../witness/outcome";
import { rightEndingOf } from "./kinds/right-ending";
import { Ledger } from "./ledger";
import { RecipePasswords } from "./passwords";
import { applicationsOf, type Recipe, readRecipe } from "./recipe";
import { runSteps } from "./recipe-build";
import { requireApplication } from "./recipe-setup";
import { Build, type BuildSettings, withdrawOutcome, writeEvidence } from "./steps/build";

export interface BuildRequest extends BuildSettings {
  recipes: readonly string[];
  /** By default, the witness. */
  lastStep?: Step["name"];
}

/** A recipe that can be built into `folder`, or why it cannot. */
type Candidate = { named: string; folder: string } & ({ recipe: Recipe } | { refused: ReaError });

async function examine(named: string, folderOf: (name: string) => string, request: BuildRequest): Promise<Candidate> {
  try {
    const recipe = readRecipe(named);
    const folder = folderOf(recipe.name);
    if (recipe.home && isWithin(folder, recipe.home)) {
      throw refusal("output_invalid", `${folder} lies in the recipe's starting home.`, "Name a folder outside it.");
    }
    const missing = await missingPackages(recipe.packages);
    if (missing.length > 0) throw missingPackagesError(`The recipe ${recipe.name}`, missing);
    for (const application of applicationsOf(recipe)) requireApplication({ ...application, home: recipe.home });
    const isEnded = rightEndingOf(recipe) !== undefined;
    if (isEnded && request.export.target === "agentenv")
      throw notOnAgentenv(recipe.name, `is graded on its ending, and ${NO_ENDING}`);
    new RecipePasswords(recipe, request.passwords);
    if (!recipe.demonstration && !request.show && !isEnded) {
      const remedy = "Write one, or pass --show and give the demonstration yourself.";
      throw refusal("no_solution", `${recipe.folder} has no solve.sh or solve.jsonl.`, remedy);
    }
    return { named, folder, recipe };
  } catch (error) {
    return { named, folder: folderOf(basename(resolve(named))), refused: asReaError(error) };
  }
}

function refusedBuild({ named, folder }: Candidate, error: ReaError): RecipeBuild {
  return {
    name: basename(folder),
    recipe: resolve(named),
    folder,
    outcome: "error",
    steps: [],
    runs: [],
    task_source: null,
    files: { capture: null, draft: null, task: null, export: null, bundle: null, witness: null },
    witness: null,
    error: error.toJSON(),
    limitations: [],
    duration_ms: 0,
  };
}

export function lock(folder: string): Disposable {
  const taken = tryLock(folder);
  if (taken) return taken;
  throw refusal("output_in_use", `Another build is writing ${folder}.`, "Let it finish, or name another folder.");
}

async function publish(
  folder: string,
  recipes: RecipeBuild[],
  links: string[],
  request: BuildRequest,
  job: Job,
): Promise<Evidence<BuildResult>> {
  const evidence = createEvidence<BuildResult>("build_desktop_application_environment", {
    subject: { name: recipes.map(({ name }) => name).join(", "), local_path: folder },
    parameters: {
      recipes: recipes.map(({ recipe }) => recipe),
      learn_from_examples: request.learnFromExamples,
      target: request.export.target,
    },
    result: {
      format_version: BUILD_FORMAT_VERSION,
      outcome: worstOutcome(recipes.map(({ outcome }) => outcome)),
      learned_from_examples: recipes.some(({ runs }) =>
        runs.some(({ kind, home }) => home && (kind === "pass" || kind === "fail")),
      ),
      recipes,
    },
    limitations: recipes.flatMap(({ limitations }) => limitations),
    isolation: request.isolated ? "container" : "process",
    locations: [{ kind: "build_folder", path: folder }],
    links,
  });
  writeEvidence(join(folder, BUILD_FILE), evidence);
  // The build stands without its page, and `rea report` can write that later.
  await writeReport({ folders: [folder], keepPages: true }, job).catch((error: unknown) => {
    job.signal.throwIfAborted();
    job.progress({ phase: "report", message: `report.html was not written: ${messageOf(error)}` });
  });
  return evidence;
}

async function buildOne(
  recipe: Recipe,
  folder: string,
  request: BuildRequest,
  job: Job,
): Promise<Evidence<BuildResult>> {
  using _ = lock(folder);
  const build = new Build(recipe, Ledger.open(folder, recipe.name), request, job);
  return await publish(folder, [await runSteps(build, request.lastStep)], build.links, request, job);
}

async function buildSeveral(
  candidates: readonly Candidate[],
  request: BuildRequest,
  job: Job,
): Promise<Evidence<BuildResult>> {
  using _ = lock(request.output);
  Ledger.open(request.output, null);
  withdrawOutcome(request.output);
  const links: string[] = [];
  const builds = candidates.map(async (candidate) => {
    if ("refused" in candidate) return [refusedBuild(candidate, candidate.refused)];
    const { recipe, folder } = candidate;
    const progress: Job["progress"] = ({ message, event, ...rest }) =>
      job.progress({
        ...rest,
        message: `${recipe.name}: ${message}`,
        ...(event && { event: { ...event, recipe: recipe.name } }),
      });
    try {
      const evidence = await buildOne(recipe, folder, request, { signal: job.signal, progress });
      links.push(evidence.evidence_id);
      return evidence.normalized_result.recipes;
    } catch (error) {
      job.signal.throwIfAborted();
      return [refusedBuild(candidate, asReaError(error))];
    }
  });
  return await publish(request.output, (await allOf(builds)).flat(), links.sort(), request, job);
}

/** Builds each recipe as far as it goes. Refuses, writing nothing, only when none of them can start. */
export async function buildRecipes(given: BuildRequest, job: Job): Promise<Evidence<BuildResult>> {
  if (!Ledger.find(given.output)) requireFreshFolder(given.output);
  const request = { ...given, output: resolve(given.output) };
  requireHarborRequest(request.export, request.export.target ?? "agentenv");
  if (request.export.image !== undefined && request.recipes.length > 1) {
    throw refusal("harbor_option", "--image names one image, and each recipe needs its own.", "Build them one by one.");
  }
  const several = request.recipes.length > 1 || Ledger.find(request.output)?.recipe === null;
  const folderOf = (name: string): string => (several ? join(request.output, name) : request.output);
  const candidates = await Promise.all(request.recipes.map((named) => examine(named, folderOf, request)));
  const [first] = candidates;
  if (first && "refused" in first && candidates.every((candidate) => "refused" in candidate)) throw first.refused;
  const twice = candidates.find(({ folder }, at) => candidates.findIndex((other) => other.folder === folder) < at);
  if (twice) {
    const message = `Two recipes are named ${basename(twice.folder)}, and would share one folder.`;
    throw refusal("recipe_name_repeated", message, "Rename one, or build them into different folders.");
  }

  requireDesktopPrograms(request);
  if (!Bun.which("xprop", { PATH: SYSTEM_PATH })) throw missingPackagesError("A capture", ["x11-utils"]);
  exposedPaths({ programFiles: [] }, request);
  if (request.isolated) await requireIsolation();
  const ticker = setInterval(() => job.progress({ phase: "build", message: "Building", count: { done: 0 } }), 1000);
  try {
    return await (!several && first && "recipe" in first
      ? buildOne(first.recipe, first.folder, request, job)
      : buildSeveral(candidates, request, job));
  } finally {
    clearInterval(ticker);
  }
}
