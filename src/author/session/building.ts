import type { RecipeBuild, Step } from "../../build-format/build";
import type { Stage } from "../../build-format/witness";
import { readBundle } from "../../bundle/manifest";
import { failure, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { slotsFor } from "../../episode/parallel";
import type { ExportResult } from "../../export/export-capture";
import { requireHarborRequest } from "../../export/harbor/request";
import { buildRecipes, lock } from "../build";
import { Ledger } from "../ledger";
import { applicationsOf, type Recipe, readRecipe } from "../recipe";
import { runSteps } from "../recipe-build";
import { Build, type BuildSettings } from "../steps/build";
import type { AuthoringSession } from "./authoring-session";
import { abridged, screenshotAt, shortList } from "./brief";
import { installedApplication } from "./installed";
import { requireDemonstration, unmetChecks } from "./solutions";
import { evidenceAt } from "./status";
import type { Notes, Workspace } from "./workspace";

const PICTURED_STAGES = 2;

/** The work folder as a recipe. Scripts run on the host, so any but the driver's own logs is refused. */
function recipeOf(workspace: Workspace): Recipe {
  requireDemonstration(workspace);
  const recipe = readRecipe(workspace.path());
  for (const { desktop_entry = "" } of applicationsOf(recipe)) installedApplication(desktop_entry);
  const scripts = [recipe.demonstration, recipe.idle, ...recipe.rightSolutions, ...recipe.wrongSolutions];
  const foreign = scripts.find((script) => script && !script.path.endsWith(".jsonl"));
  if (!foreign) return recipe;
  const remedy = "Ask the user to move it to the saved recipe, and to run `rea build` there.";
  throw refusal("script_refused", `${foreign.path} is a script, and these tools run none.`, remedy);
}

function settingsOf({ workspace, conditions }: AuthoringSession): BuildSettings {
  const places = { output: workspace.output.root, slots: slotsFor({}) };
  const { export: options, vary } = workspace.notes;
  return { ...conditions, ...places, learnFromExamples: false, export: options, vary };
}

function requireNoError(workspace: Workspace, { error, steps }: RecipeBuild): void {
  if (!error) return;
  const failed = steps.find(({ status }) => status === "failed")?.name;
  const isOfReplay = failed === "capture" || failed === "draft";
  const screenshot = error.details?.screenshot ?? (isOfReplay && workspace.built("runs/demonstration/after.png"));
  throw failure(error.code, error.message, error.remediation, { screenshot });
}

/**
 * Runs the steps of `rea build` up to one, so what the tools make is what the recipe makes. Finished steps are kept.
 * `trial` changes the recipe for this build only.
 */
export async function buildUpTo(
  session: AuthoringSession,
  last: Step["name"],
  job: Job,
  settings: Partial<BuildSettings> = {},
  trial: Partial<Recipe> = {},
): Promise<RecipeBuild> {
  const { workspace } = session;
  const recipe = { ...recipeOf(workspace), ...trial };
  using _ = lock(workspace.built());
  const ledger = Ledger.open(workspace.built(), recipe.name);
  const build = await runSteps(new Build(recipe, ledger, { ...settingsOf(session), ...settings }, job), last);
  requireNoError(workspace, build);
  return build;
}

export async function exportBundle(session: AuthoringSession, options: Notes["export"], job: Job) {
  const { workspace } = session;
  requireHarborRequest(options, options.target ?? "agentenv");
  workspace.requireTask();
  if (options.variants && !workspace.notes.vary)
    throw refusal("family_needed", "variants needs a family, and the task is none.", "Call varyTask first.");
  if (!Bun.deepEquals(options, workspace.notes.export)) workspace.outdate("export");
  workspace.note({ export: options });
  await buildUpTo(session, "export", job);
  const { normalized_result: result, limitations } = evidenceAt<ExportResult>(workspace.built("export.json"));
  return {
    bundle: result.bundle,
    target: result.target,
    install: result.install.method,
    variants: result.tasks[0]?.variants,
    seedFiles: shortList(result.seed_files),
    privateData: shortList(result.private_data),
    limitations: shortList(limitations),
  };
}

function describeStages(workspace: Workspace, stages: readonly Stage[]) {
  const troubled = stages.filter(({ status }) => status !== "held");
  return {
    held: shortList(stages.filter(({ status }) => status === "held").map(({ name }) => name)),
    notHeld: abridged(
      troubled.map(({ name, status, expected, verdict, reason, checks }) => {
        return { stage: name, status, expected, verdict, reason, unmet: unmetChecks(checks) };
      }),
    ),
    screens: troubled
      .slice(0, PICTURED_STAGES)
      .flatMap(({ name, screenshots: { after } }) =>
        after ? { stage: name, ...screenshotAt(workspace.built("witness", after)) } : [],
      ),
  };
}

/** A whole `rea build`, which exports first if that is still to do. */
export async function witnessBundle(session: AuthoringSession, job: Job) {
  const { workspace } = session;
  workspace.requireTask();
  const request = { ...settingsOf(session), recipes: [recipeOf(workspace).folder], output: workspace.built() };
  const { outcome, recipes } = (await buildRecipes(request, job)).normalized_result;
  for (const build of recipes) requireNoError(workspace, build);
  return {
    outcome,
    unproven: shortList(recipes[0]?.witness?.reasons ?? []),
    ...describeStages(workspace, recipes[0]?.witness?.stages ?? []),
    bundle: workspace.built("bundle"),
    target: readBundle(workspace.built("bundle")).target,
    report: workspace.built("report.html"),
    limitations: shortList(recipes.flatMap(({ limitations }) => limitations)),
  };
}
