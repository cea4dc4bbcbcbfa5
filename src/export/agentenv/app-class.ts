import { launchThroughShell } from "../../bundle/launch-command";
import type { Plan } from "../../bundle/plan-schema";
import type { Task } from "../../checks/task/schema";
import appTemplate from "../../guest/rea_agentenv_app.py" with { type: "text" };
import { withJson } from "../python-template";

export const INSTALL_SCRIPT = "install-package.sh";

const TEMPLATE_CLASS = "ExportedApplication";
const PYTHON_OWN_NAME =
  /^(None|True|False|Ellipsis|NotImplemented)$|(Error|Exception|Warning|Exit|Interrupt|Iteration)$/;

/** agentenv imports the file under its stem, so a plain `calendar.py` would shadow the standard library's. */
export const classFileName = (environmentName: string): string => `${environmentName.replaceAll("-", "_")}_app.py`;

export function className(environmentName: string): string {
  const taken = new Set(appTemplate.match(/\b[A-Z]\w*/g));
  let name = environmentName.replace(/(?:^|-)(\w)/g, (_, first: string) => first.toUpperCase());
  while (taken.has(name) || PYTHON_OWN_NAME.test(name)) name += "App";
  return name;
}

/** What the class closes an application with. */
const CLOSING_TOOLS = ["wmctrl", "xdotool"];

export const hasLineup = ({ other_applications, services }: Plan): boolean =>
  (other_applications ?? services) !== undefined;

/** agentenv starts it in the environment's own folder. */
function commandOf(plan: Plan): string[] {
  const command = launchThroughShell(plan.launch);
  if (!hasLineup(plan)) return command;
  const others = (plan.other_applications ?? []).map(({ launch }) => ({
    command: launchThroughShell(launch),
    class: launch.window.class,
  }));
  return ["python3", "-B", "rea_app_lineup.py", JSON.stringify({ services: plan.services ?? [], others, command })];
}

function declarationOf(plan: Plan, tasks: readonly Task[]) {
  const { name, install, launch, main_window_is_dialog, owned_paths, seed } = plan;
  const tools = tasks.some((task) => task.read_after === "quit") ? CLOSING_TOOLS : [];
  const { download } = install;
  return {
    name,
    architectures: install.supports,
    apt: [...new Set([...install.apt, ...tools])],
    sources: install.sources.map(({ uri, suite, components, key }) => ({ apt: uri, suite, components, key: key.path })),
    downloads: download
      ? [{ url: download.url, sha256: download.sha256, to: download.to, arch: download.architecture }]
      : [],
    scripts: download ? [INSTALL_SCRIPT] : [],
    command: commandOf(plan),
    window: { class: launch.window.class, is_dialog: main_window_is_dialog },
    paths: owned_paths,
    has_state: owned_paths.length > 0 || seed.dconf.subtrees.length > 0,
  };
}

export function classSource(plan: Plan, tasks: readonly Task[]): string {
  return withJson(appTemplate.replace(TEMPLATE_CLASS, className(plan.name)), declarationOf(plan, tasks), 2);
}
