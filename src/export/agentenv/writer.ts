import type { Plan } from "../../bundle/plan-schema";
import { UBUNTU_24_04 } from "../../capture-format/archives";
import type { Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import lineupModule from "../../guest/rea_app_lineup.py" with { type: "text" };
import { installPackageScript } from "../plan/install-download";
import { AGENT_SECONDS, type BundleContents, type BundleFile, type TargetWriter, type WrittenVariant } from "../target";
import { taskSlug } from "../tasks/read-tasks";
import { verifierSource } from "../verifier";
import { jsonFile } from "../wording";
import { classFileName, className, classSource, hasLineup, INSTALL_SCRIPT } from "./app-class";
import { readmeDocument, skillDocument } from "./documents";
import { beyondAgentenv, notOnAgentenv } from "./expressible";
import { RUNTIME_MODULES } from "./runtime-modules";
import { ownEnvironmentOf } from "./variant-environment";

const SMOKE_TASK = "smoke";
const UNCONFIRMED =
  "This bundle is unconfirmed: it is written for agentenv-framework 0.9.1431 or later, whose computer-app API rea has not been run against.";

const artifactName = (task: Task): string => `check-${taskSlug(task)}`;
const verifierPath = (task: Task): string => `artifacts/${artifactName(task)}/verify.py`;
const seedFolder = (name: string): string => `envs/${name}/seed`;
const deployStep = (environment: string) => ({ id: "env", type: "deploy_env", env_id: environment });

function environmentFiles({ plan, capture, tasks }: BundleContents): BundleFile[] {
  const { name, install } = plan;
  const module = `${classFileName(name)}:${className(name)}`;
  const keys = new Map(install.sources.map(({ key }) => [key.path, key.sha256]));
  const files: BundleFile[] = [
    {
      path: "env.toml",
      content: `type = "computer_app"\nmodule = "${module}"\ncomputer = "ubuntu-24.04"\ndriver = "reference"\n`,
    },
    { path: classFileName(name), content: classSource(plan, tasks) },
    ...Object.entries(RUNTIME_MODULES).map(([module, content]) => ({ path: `${module}.py`, content })),
    ...(hasLineup(plan) ? [{ path: "rea_app_lineup.py", content: lineupModule }] : []),
    { path: "seed.json", content: jsonFile(plan.seed) },
    { path: "SKILL.md", content: skillDocument(plan) },
    ...[...keys].map(([path, sha256]) => ({ path, content: capture.readContent(sha256) })),
    ...(install.download
      ? [{ path: INSTALL_SCRIPT, content: installPackageScript(install.download), executable: true }]
      : []),
  ];
  return files.map((file) => ({ ...file, path: `envs/${name}/${file.path}` }));
}

function taskFiles(task: Task, { plan, seedAsShipped }: BundleContents): BundleFile[] {
  const { name } = plan;
  const steps = [
    deployStep(name),
    { id: "agent", type: "deploy_agent", env_ids: [name] },
    { id: "skills", type: "add_skills", env_ids: [name] },
    { id: "task", type: "prompt_agent", prompt: task.prompt, timeout_seconds: AGENT_SECONDS },
    {
      id: "check",
      type: "env_outcome_verifier",
      env_id: name,
      file_artifact_id: artifactName(task),
      verifier_id: task.name,
      ...(task.goals?.length && { score_aggregator: "weighted_average" }),
    },
  ];
  const verifier = verifierSource({
    task,
    environmentName: name,
    seed: seedAsShipped,
    plan,
  });
  return [
    { path: `tasks/${task.name}.json`, content: jsonFile(steps) },
    { path: verifierPath(task), content: verifier },
  ];
}

/** A variant's task, with an environment of its own where its seed differs. */
function variantFiles(variant: WrittenVariant, contents: BundleContents, isOnlyFamily: boolean): BundleFile[] {
  const { plan = contents.plan, seedFiles } = ownEnvironmentOf(contents.plan, variant, isOnlyFamily) ?? {};
  const own = { ...contents, plan, tasks: [variant.task], seedAsShipped: variant.seed };
  const seed = seedFiles?.map((file) => ({ ...file, path: `${seedFolder(plan.name)}/${file.path}` }));
  return [...(seed ? [...environmentFiles(own), ...seed] : []), ...taskFiles(variant.task, own)];
}

function limitationsFor({ owned_paths }: Omit<Plan, "seed">, tasks: readonly Task[]): string[] {
  const unnameable = owned_paths.find((path) => path.includes("\\") || !path.isWellFormed());
  if (unnameable !== undefined) {
    const message = `agentenv cannot own ~/${unnameable}, because its name holds a backslash or is not UTF-8.`;
    throw refusal("path_not_portable", message, "Rename it, and capture again.");
  }
  if (tasks.some((task) => taskSlug(task) === SMOKE_TASK)) {
    const message = `The name ${SMOKE_TASK} belongs to the bundle's own task, which only deploys the application.`;
    throw refusal("task_name_taken", message, 'Change "name" in the task file.');
  }
  for (const task of tasks) {
    const why = beyondAgentenv(task);
    if (why) throw notOnAgentenv(task.name, why);
  }
  return [UNCONFIRMED];
}

function limitationsOfPlace(path: string): string[] {
  const odd = /[^\p{L}\p{N}\p{M} /._~@()+,&-]/u.exec(path)?.[0];
  return odd === undefined
    ? []
    : [`agentenv refuses a bundle whose path holds ${JSON.stringify(odd)}. Move it before you run it there.`];
}

export const agentenvWriter: TargetWriter = {
  base: () => UBUNTU_24_04,
  seedFolder,
  verifierPath,
  limitationsFor,
  limitationsOfPlace,
  render(contents) {
    const { plan, tasks, variants } = contents;
    const isOnlyFamily = [...variants.values()].filter(({ number }) => number === 0).length === 1;
    const evaluation = `tasks = [${tasks.map(({ name }) => JSON.stringify(name)).join(", ")}]\n`;
    return [
      ...environmentFiles(contents),
      { path: `tasks/${SMOKE_TASK}.json`, content: jsonFile([deployStep(plan.name)]) },
      ...tasks.flatMap((task) => {
        const variant = variants.get(task.name);
        return variant ? variantFiles(variant, contents, isOnlyFamily) : taskFiles(task, contents);
      }),
      ...(tasks.length > 0 ? [{ path: `evals/${plan.name}.toml`, content: evaluation }] : []),
      { path: "README.md", content: readmeDocument(contents) },
    ];
  },
};
