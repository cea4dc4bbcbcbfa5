import { chmodSync, readFileSync } from "node:fs";
import { CONTAINER } from "../../bundle/container-layout";
import type { Application } from "../../capture-format/application";
import type { Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import { DEFAULT_SCREEN, type ScreenSize, screenSizeText } from "../../core/screen-size";
import { readScript } from "../../desktop/script";
import { actionLogText, readActionLog } from "../../driver/log/action-log";
import { extname, join } from "../../host/path";
import { listNames, systemPath } from "../../host/path-bytes";
import type { BundleContents, BundleFile, TargetWriter } from "../target";
import { taskSlug } from "../tasks/read-tasks";
import { verifierSource } from "../verifier";
import { chooseBase } from "./base-image";
import { linkOrCopy, OWN_ARCHITECTURE, placeExecutable } from "./executable";
import { imageContextFiles, SEED_FOLDER } from "./image-context";
import { readme } from "./readme";
import type { HarborRequest } from "./request";
import { type Solution, taskFiles } from "./task-files";

type Shipped = Pick<BundleContents, "plan" | "tasks" | "variants">;

const SHARED_CONTEXT = "image";

const SHARED_LOOPBACK =
  "Harbor's container has one loopback, so an agent with a shell there can reach the services without the desktop.";

const taskFolder = (task: Task): string => `tasks/${taskSlug(task)}`;
const verifierPath = (task: Task): string => `${taskFolder(task)}/tests/verify.py`;

function within(folder: string, files: readonly BundleFile[]): BundleFile[] {
  return files.map((file) => ({ ...file, path: `${folder}/${file.path}` }));
}

/** The oracle would be refused at its first step, and the task would look unsolvable. */
function requireScreenOfLog(path: string, screen: string): void {
  const other = readActionLog(path).find(({ input }) => (input.screen ?? screen) !== screen);
  if (!other) return;
  const message = `${path}, line ${other.line}, is for a screen of ${other.input.screen}, and the bundle's is ${screen}.`;
  throw refusal("screen_mismatch", message, `Pass --screen ${other.input.screen}, or record the solution again.`);
}

function readSolution(named: string, screen: ScreenSize): Solution {
  const { path } = readScript(named);
  if (extname(path) === ".jsonl") requireScreenOfLog(path, screenSizeText(screen));
  return { extension: /^\.\w+$/.exec(extname(path))?.[0] ?? "", bytes: readFileSync(systemPath(path)) };
}

export function harborWriter(request: HarborRequest, application: Application): TargetWriter {
  const base = chooseBase(application.system.distribution, request.baseImage);
  const solutions = (request.solutions ?? []).map((named) => readSolution(named, request.screen ?? DEFAULT_SCREEN));
  const imageOf = ({ plan, variants }: Shipped): string | undefined =>
    request.image ?? (variants.values().some(({ number }) => number > 0) ? `rea-${plan.name}` : undefined);
  const contextsOf = (shipped: Shipped): string[] =>
    imageOf(shipped) === undefined ? shipped.tasks.map((task) => `${taskFolder(task)}/environment`) : [SHARED_CONTEXT];
  const solutionOf = ({ variants }: Shipped, task: Task, index: number): Solution | undefined => {
    const oracle = variants.get(task.name)?.oracle;
    return solutions[index] ?? (oracle && { extension: ".jsonl", bytes: Buffer.from(actionLogText(oracle)) });
  };

  return {
    base: () => base.distribution,
    seedFolder: () => SEED_FOLDER,
    verifierPath,

    limitationsFor({ install, services = [] }, tasks) {
      if (services.some(({ port }) => port === CONTAINER.mcpPort)) {
        const message = `A service listens on port ${CONTAINER.mcpPort}, where Harbor's container serves the agent's tools.`;
        throw refusal("port_taken", message, "Give the service another port.");
      }
      if (tasks.length === 0) {
        throw refusal("task_needed", "A Harbor bundle is made of tasks, and none was given.", "Pass --task FILE.");
      }
      if (solutions.length > 0 && solutions.length !== tasks.length) {
        const message = `--solution was given ${solutions.length} times and --task ${tasks.length} times.`;
        throw refusal("solution_count", message, "Give one --solution for each --task, in the same order, or none.");
      }
      if (!install.supports.includes(OWN_ARCHITECTURE)) {
        const message = `The application installs only on ${install.supports.join(" and ")}, and the image would carry this rea, which is for ${OWN_ARCHITECTURE}.`;
        throw refusal("architecture_mismatch", message, "Export on a machine like the one that it was captured on.");
      }
      return [
        ...base.limitations,
        `The image runs on ${OWN_ARCHITECTURE} only, as the rea executable in it does.`,
        ...(services.length > 0 ? [SHARED_LOOPBACK] : []),
      ];
    },

    render(contents) {
      const { plan, tasks, variants, seedAsShipped } = contents;
      const image = imageOf(contents);
      const context = imageContextFiles(contents, base.image, solutions.length > 0);
      return [
        { path: "README.md", content: readme(contents, base.image, image) },
        ...contextsOf(contents).flatMap((folder) => within(folder, context)),
        ...tasks.flatMap((task, index) => [
          ...within(taskFolder(task), taskFiles(contents, task, solutionOf(contents, task, index), image)),
          {
            path: verifierPath(task),
            content: verifierSource({
              task,
              environmentName: plan.name,
              seed: variants.get(task.name)?.seed ?? seedAsShipped,
              plan,
            }),
          },
        ]),
      ];
    },

    async finish(bundle, shipped, job) {
      const { plan, tasks } = shipped;
      // Harbor keeps modes when it uploads a solution, which the agent's user runs. The folders above stay private.
      for (const task of tasks.filter(({ name }, index) => solutions[index] ?? shipped.variants.has(name))) {
        const folder = join(bundle, taskFolder(task), "solution");
        for (const name of ["", ...listNames(folder)]) chmodSync(join(folder, name), 0o755);
      }
      const seedFiles = plan.seed.files.map((file) => `${SEED_FOLDER}/${file.stored_as ?? file.path}`);
      const [executable = "", ...further] = contextsOf(shipped).map((context) => join(bundle, context, "rea"));
      await placeExecutable(executable, job);
      for (const path of further) linkOrCopy(executable, path);
      return contextsOf(shipped).flatMap((context) => {
        for (const path of seedFiles) linkOrCopy(join(bundle, path), join(bundle, context, "bundle", path));
        return [`${context}/rea`, ...seedFiles.map((path) => `${context}/bundle/${path}`)];
      });
    },
  };
}
