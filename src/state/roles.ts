import { foldName } from "../capture-format/application";
import { type CaptureResult, everyApplication } from "../capture-format/capture";
import { enclosing } from "../capture-format/history";
import type { CapturedWindow } from "../capture-format/session";
import type { Root } from "../capture-format/state";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { basename, dirname, join } from "../host/path";
import { type HomePaths, relativeTo } from "./home-paths";
import { isHidden, type TransientKind, transientKind } from "./transient";

/** From the most telling to the least. */
export const ROLES = ["document", "application_state", "shared_desktop", "unrelated"] as const;
export type Role = (typeof ROLES)[number];

const ROLE_BY_REASON = {
  selected: "document",
  window_title: "document",
  visible_in_whole_home: "document",
  state_directory: "application_state",
  held_open: "application_state",
  named_after_application: "application_state",
  hidden_in_whole_home: "application_state",
  dconf_keys: "application_state",
  desktop_service: "shared_desktop",
  no_link: "unrelated",
} as const satisfies Record<string, Role>;

export interface Reason {
  code: keyof typeof ROLE_BY_REASON | "database_log";
  text: string;
}

export interface Classification {
  role: Role;
  /** Every reason that applies. The first decides the role. */
  reasons: Reason[];
  transient: TransientKind | null;
}

type Evidence = Reason & { code: keyof typeof ROLE_BY_REASON };

const DESKTOP_SERVICES: readonly (readonly [string, RegExp])[] = [
  ["the Trash", /^\.local\/share\/Trash(\/|$)/],
  [
    "a list of recent files",
    /^(\.local\/share\/)?(\.?recently-used(\.xbel[^/]*)?|RecentDocuments|user-places\.xbel[^/]*)(\/|$)/,
  ],
  ["a cache", /^\.(cache|thumbnails|fontconfig|nv)(\/|$)/],
  ["the settings of all applications", /^\.config\/dconf(\/|$)/],
  [
    "a toolkit's own file",
    /^\.config\/(gtk-[\d.]+|QtProject\.conf[^/]*|Trolltech\.conf|kdeglobals|fontconfig|enchant)(\/|$)/,
  ],
  ["a file of the desktop session", /^\.(dbus|gvfs|pki|Xauthority|ICEauthority|xsession-errors[^/]*)(\/|$)/],
  ["a file of a desktop service", /^\.config\/(pulse|ibus|fcitx5?|session|mimeapps\.list|user-dirs\.\w+)(\/|$)/],
  [
    "a file of a desktop service",
    /^\.local\/(share|state)\/(gvfs-metadata|keyrings|kwalletd|pki|mime|fonts|icons|applications|tracker\d?|baloo|kactivitymanagerd|zeitgeist|gnome-shell|wireplumber|xorg)(\/|$)/,
  ],
];

/** Whether a file belongs to the desktop as a whole, and to no one application. */
export const isDesktopService = (homePath: string): boolean =>
  DESKTOP_SERVICES.some(([, pattern]) => pattern.test(homePath));

const stemOf = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, "");

/** Whether a title holds a file's name whole, or its name without the extension as one of the title's parts. */
function titleNames(title: string, name: string, ownNames: ReadonlySet<string>): boolean {
  const stem = stemOf(name);
  if (!title.includes(stem)) return false;
  const inName = "[\\p{L}\\p{N}_-]";
  if (stem !== name && new RegExp(`(?<!${inName}|\\.)${RegExp.escape(name)}(?!\\.?${inName}|~)`, "u").test(title))
    return true;
  const parts = title.split(/\s[-–—|:]\s/).map((part) => part.replace(/^[\s*•●[]+|[\s*•●\]]+$/g, ""));
  return !ownNames.has(foldName(stem)) && parts.some((part) => part === stem || part.endsWith(`/${name}`));
}

/** Tells the hidden files of a program that the application started, such as the browser that shows its help. */
function guestRule({ session }: CaptureResult, ownNames: ReadonlySet<string>): (homePath: string) => boolean {
  const hasName = (names: readonly string[], text: string): boolean => {
    const name = foldName(text);
    return name.length > 3 && names.some((each) => each.startsWith(name) || name.startsWith(each));
  };
  const own = [...ownNames, foldName(session.window_class ?? "")].filter(Boolean);
  const classes = session.windows.map((window) => foldName(window.class ?? ""));
  const guests = classes.filter((name) => name.length > 3 && !hasName(own, name));
  return (homePath) => isHidden(homePath) && homePath.split("/").some((step) => hasName(guests, step));
}

/** The rule that gives any physical path its role, whether the capture recorded the path or not. */
export function roleRule(
  result: CaptureResult,
  homePaths: HomePaths,
  recorded: readonly string[],
): (physical: string) => Classification {
  const { state, session } = result;
  const selected = new Map(state.selected_paths.map((root) => [root.path, root]));
  const stateDirectories = new Map(state.state_directories.map((root) => [root.path, root]));
  // A dialog's title, such as "Preferences", is no file's name unless it holds the extension too.
  const titlesOf = ({ titles, transient, types }: CapturedWindow): string[] =>
    titles
      .map(({ title }) => title)
      .filter((title) => !(transient || types.includes("dialog")) || /\S\.\w|\//.test(title));
  const titles = [...new Set(session.windows.flatMap(titlesOf))];
  const ownNames = new Set(
    everyApplication(result)
      .flatMap(({ name, names }) => [name, ...names])
      .map(foldName)
      .filter((name) => name.length > 2),
  );
  const isGuests = guestRule(result, ownNames);
  const heldOpen = new Set(
    session.open_files.map(({ path }) => path).filter((path) => !isGuests(homePaths.homePathOf(path) ?? "")),
  );

  const byStem = Map.groupBy(new Set([...selected.keys(), ...heldOpen, ...recorded]), (path) => stemOf(basename(path)));
  const isOpened = (path: string): boolean => heldOpen.has(path) || selected.has(path);
  const showsFolder = (title: string, path: string): boolean => {
    const folder = homePaths.homePathOf(dirname(path)) ?? dirname(path);
    const shown = [dirname(path), join(result.host.home, folder), join("~", folder)];
    return shown.some((each) =>
      new RegExp(`${RegExp.escape(each)}(?:/${RegExp.escape(basename(path))}|/?(?:$|[)\\]]|\\s[-–—|]))`).test(title),
    );
  };
  /** Of several files with one name, a title means the one whose folder it shows, or else one that was opened. */
  const titleMeans = (title: string, physical: string): boolean => {
    if (!titleNames(title, basename(physical), ownNames)) return false;
    if (isOpened(physical) || showsFolder(title, physical)) return true;
    if (title.includes(`/${basename(physical)}`) && /(^|[\s*([])~?\/\S/.test(title)) return false;
    return !byStem
      .get(stemOf(basename(physical)))
      ?.some(
        (other) =>
          dirname(other) !== dirname(physical) &&
          titleNames(title, basename(other), ownNames) &&
          (isOpened(other) || showsFolder(title, other)),
      );
  };

  const spell = ({ named }: Root): string => {
    const homePath = relativeTo(named, result.host.home);
    return homePath === undefined ? named : `~/${homePath}`;
  };

  function* evidenceFor(physical: string, homePath: string | undefined): Generator<Evidence> {
    const root = selected.get(enclosing(physical, selected) ?? "");
    const directory = stateDirectories.get(enclosing(physical, stateDirectories) ?? "");
    const hidden = isHidden(homePath ?? physical);
    const selection: Evidence | undefined = root && {
      code: "selected",
      text: `${root.path === physical ? "it" : spell(root)} was given as ${root.origin === "argument" ? "--argument" : "--state-path"}`,
    };
    const selectionIsNearer = (root?.path.length ?? 0) >= (directory?.path.length ?? 0);
    if (selection && selectionIsNearer) yield selection;
    if (directory)
      yield { code: "state_directory", text: `${spell(directory)} is one of the application's state paths` };
    if (selection && !selectionIsNearer) yield selection;
    const service = DESKTOP_SERVICES.find(([, pattern]) => pattern.test(homePath ?? ""));
    if (service) yield { code: "desktop_service", text: `it is ${service[0]}` };
    const title = titles.find((each) => titleMeans(each, physical) && (!hidden || each.includes(basename(physical))));
    if (title !== undefined) yield { code: "window_title", text: `the window title "${title}" names it` };
    const inWholeHome = state.whole_home && homePath !== undefined;
    if (inWholeHome && !hidden)
      yield { code: "visible_in_whole_home", text: "it is a visible file of a home captured whole" };
    if (heldOpen.has(physical)) yield { code: "held_open", text: "the application held it open" };
    if (
      !directory &&
      homePath?.startsWith(".") &&
      homePath
        .split("/")
        .slice(0, 5)
        .some((name) => ownNames.has(foldName(stemOf(name))))
    ) {
      yield { code: "named_after_application", text: "it is a hidden path named after the application" };
    }
    if (inWholeHome && hidden)
      yield { code: "hidden_in_whole_home", text: "it is a hidden file of a home captured whole" };
  }

  /** The caller's choice overrules a name: a selected file, or a selected cache, is wanted for what it holds. */
  const transientOf = (physical: string, homePath: string | undefined, first: Evidence): TransientKind | null => {
    const root = enclosing(physical, selected);
    if (root === physical || first.code === "window_title") return null;
    const rootIsTransient = root !== undefined && transientKind(homePaths.homePathOf(root) ?? "");
    return transientKind((rootIsTransient ? relativeTo(physical, root) : homePath) ?? basename(physical)) ?? null;
  };

  const classify = (physical: string): Classification => {
    const homePath = homePaths.homePathOf(physical);
    const reasons = [...evidenceFor(physical, homePath)];
    const [first = { code: "no_link", text: "nothing links it to the application" } satisfies Evidence] = reasons;
    const own: Classification = {
      role: ROLE_BY_REASON[first.code],
      reasons: reasons.length > 0 ? reasons : [first],
      transient: transientOf(physical, homePath, first),
    };
    const suffix = SQLITE_LOG_SUFFIXES.find((each) => physical.endsWith(each));
    if (!suffix || selected.has(physical)) return own;
    const database = classify(physical.slice(0, -suffix.length));
    if (ROLES.indexOf(database.role) > ROLES.indexOf("application_state")) return own;
    const text = `it is the log of the database ${basename(physical.slice(0, -suffix.length))}`;
    return {
      role: "application_state",
      reasons: [{ code: "database_log", text }, ...reasons],
      transient: database.transient,
    };
  };
  return classify;
}
