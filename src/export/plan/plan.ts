import type { Plan } from "../../bundle/plan-schema";
import type { Application, Distribution } from "../../capture-format/application";
import { hasClassOf } from "../../capture-format/application";
import { enclosing } from "../../capture-format/history";
import { isWithin } from "../../host/file-tree";
import { dirname } from "../../host/path";
import type { ApplicationState } from "../../state/application-state";
import { DCONF_PATH } from "../../state/dconf-database";
import { relativeTo } from "../../state/home-paths";
import type { Seed } from "../../state/seed";
import { listed } from "../wording";
import type { InstallRequest } from "./install";
import { planInstallTogether } from "./install-together";
import { planLaunch } from "./launch";
import { environmentName } from "./names";

export interface PlanRequest extends Omit<InstallRequest, "base"> {
  name?: string | undefined;
  /** The class that the caller expects of the main window, such as a recipe's. */
  windowClass?: string | undefined;
  otherWindowClasses?: readonly (string | undefined)[] | undefined;
}

/** Where the seed puts a path that the launch names, be it by its physical spelling or as the caller spelled it. */
function launchPathMapping({ capture, homePaths }: ApplicationState): (path: string) => string | undefined {
  const { selected_paths, state_directories } = capture.result.state;
  const roots = [...selected_paths, ...state_directories].sort((left, right) => right.named.length - left.named.length);
  return (path) => {
    const root = roots.find(({ named }) => isWithin(path, named));
    return homePaths.homePathOf(root ? root.path + path.slice(root.named.length) : path);
  };
}

function* partlyRetained(state: ApplicationState): Generator<string> {
  const { homePaths, history } = state;
  const { session, state: captured } = state.capture.result;
  const contentRoots = new Set(captured.content_roots);
  const spell = (folder: string): string => {
    const homePath = homePaths.homePathOf(folder);
    return homePath === undefined ? folder : `~/${homePath}`;
  };
  const mayBeStartingContent = (path: string): boolean => {
    const { role, transient } = state.classifyPhysical(path);
    // Many applications save by writing a temporary file and renaming it.
    return role !== "shared_desktop" && !transient && !path.endsWith(".tmp") && history.at(path, 0).state !== "absent";
  };
  const heldOpen = session.open_files.filter(
    ({ path }) => !enclosing(path, contentRoots) && mayBeStartingContent(path),
  );
  const folders = [...new Set(heldOpen.map(({ path }) => dirname(path)))].sort();
  if (folders.length > 0) {
    yield `The seed lacks what was in ${listed(folders.map(spell))}, although the application used files there. If the task depends on them, add each folder with --state-path and capture again.`;
  }
  const partial = state.ownedPaths.map(homePaths.physicalOf).filter((path) => {
    const observation = history.at(path, 0);
    const isFolder = observation.state === "present" && observation.version.type === "directory";
    return isFolder && !enclosing(path, contentRoots) && !folders.includes(path);
  });
  if (partial.length > 0) {
    yield `Of ${listed(partial.map(spell))}, only the files that the capture retained are seeded. To seed a whole folder, capture with --state-path for it.`;
  }
}

function* pathLimitations(state: ApplicationState, seed: Seed): Generator<string> {
  const { homePaths, history } = state;
  const { host, state: captured } = state.capture.result;
  for (const { homePath, used, leftOut } of homePaths.collisions) {
    yield `${used} and ${leftOut} are both ~/${homePath} to the application. The first is used, and ${leftOut} is left out.`;
  }
  for (const { named, homePath } of homePaths.broughtIn) {
    yield `${named} lies outside the home, so the environment has it at ~/${homePath}.`;
  }
  const isOwn = (path: string): boolean =>
    ["document", "application_state"].includes(state.classifyPhysical(path).role);
  const isFile = (path: string): boolean =>
    captured.checkpoints.some((_, index) => {
      const observation = history.at(path, index);
      return observation.state === "present" && observation.version.type === "file";
    });
  const homeless = history.paths.filter(
    (path) => homePaths.homePathOf(path) === undefined && isOwn(path) && isFile(path),
  );
  if (homeless.length > 0) {
    yield `These files of the application lie outside the home, and are neither seeded nor served: ${listed(homeless)}.`;
  }
  if (seed.unseeded.length > 0) {
    const named = seed.unseeded.map(({ path, reason }) => `~/${path} (${reason})`);
    yield `The seed lacks what the capture did not retain: ${listed(named)}.`;
  }
  yield* partlyRetained(state);
  if (relativeTo(captured.dconf_database.named, host.home) !== DCONF_PATH) {
    yield "The capture ran with XDG_CONFIG_HOME elsewhere than ~/.config, so the application may not find its seeded settings on the computer.";
  }
  if ("unknown" in seed.dconf) yield `No dconf keys are seeded, because they are unknown: ${seed.dconf.unknown}`;
  if (state.ownedPaths.length === 0 && state.dconf.subtrees.length === 0) {
    yield "The capture saw no state of the application, so nothing is seeded or served. Some applications save only when they quit.";
  }
}

/** Everything but the seed's files, whose shipped form is known only once they are written. */
export function planEnvironment(
  state: ApplicationState,
  seed: Seed,
  base: Distribution,
  request: PlanRequest,
): { plan: Omit<Plan, "seed">; limitations: string[] } {
  const {
    application,
    session,
    host,
    other_applications: others = [],
    opened_applications: opened = [],
    services,
  } = state.capture.result;
  const name = environmentName(application, request.name);
  const usesDconf = state.dconf.subtrees.length > 0;
  const extraPackages = [
    ...(request.extraPackages ?? []),
    ...(usesDconf ? ["dconf-cli"] : []),
    ...(services ?? []).flatMap((each) => each.package ?? []),
  ];
  const installation = planInstallTogether(application, [...others, ...opened], { ...request, base, extraPackages });
  const launchOf = (each: Application, windowClass: string | undefined) =>
    planLaunch(each, {
      windows: others.length > 0 ? session.windows.filter((window) => hasClassOf(each, window)) : session.windows,
      processes: session.processes,
      windowClass,
      homes: [host.home, host.physical_home],
      homePathOf: launchPathMapping(state),
    });
  const { launch, limitations } = launchOf(application, request.windowClass);
  const ofOthers = others.map((each, at) => ({
    title: each.name,
    ...launchOf(each, request.otherWindowClasses?.[at]),
  }));
  const beside = {
    ...(others.length > 0 && { other_applications: ofOthers.map(({ title, launch }) => ({ title, launch })) }),
    ...(opened.length > 0 && { opened_applications: opened.flatMap(({ desktop_entry }) => desktop_entry?.id ?? []) }),
    ...(services && { services: services.map(({ command, port }) => ({ command, port })) }),
  };
  const main_window_is_dialog = session.windows
    .filter(
      (window) => window.class === launch.window.class && !window.skips_taskbar && !window.types.includes("splash"),
    )
    .every((window) => window.transient || window.types.includes("dialog"));
  const { install } = installation;
  return {
    plan: {
      name,
      title: application.name,
      install,
      launch,
      ...beside,
      main_window_is_dialog,
      owned_paths: state.ownedPaths,
    },
    limitations: [
      ...installation.limitations,
      ...limitations,
      ...ofOthers.flatMap((each) => each.limitations),
      ...pathLimitations(state, seed),
    ],
  };
}
