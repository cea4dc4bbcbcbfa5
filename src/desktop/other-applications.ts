import { linkSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { attempt } from "../host/attempt";
import { basename, isAbsolute, join } from "../host/path";
import { createPrivateFile, makePrivateFolder } from "../host/private-files";
import { SYSTEM_PATH } from "./requirements";

// A file chooser, a link or an "Open with" menu does not know the application that it starts. It looks one up among the
// desktop entries, or asks the session bus for one. So the desktop gets a data folder that comes before the machine's, and
// there takes back what the other applications have registered. Helpers are run by name, or are services without an entry.

const DATA_FOLDERS = ["/usr/local/share", "/usr/share"];

/** GLib skips a hidden entry only if it is valid. xdg-open runs it all the same, and looks further unless that succeeds. */
const HIDDEN_ENTRY = "[Desktop Entry]\nType=Application\nName=Not available\nExec=true\nHidden=true\n";

interface Registration {
  /** A desktop entry's file name, or a service's name on the bus. */
  id: string;
  path: string;
  /** The real path of what it runs. */
  program: string | undefined;
  text: string;
}

function realProgram(name: string): string | undefined {
  const path = isAbsolute(name) ? name : Bun.which(name, { PATH: SYSTEM_PATH });
  return path ? attempt(() => realpathSync(path)) : undefined;
}

function programIn(text: string): string | undefined {
  const [, quoted, plain] = /^Exec *= *(?:\S*\benv +(?:\w+=\S* +)*)?(?:"([^"\n]+)"|(\S+))/m.exec(text) ?? [];
  const name = quoted ?? plain;
  return name && realProgram(name);
}

function registrations(below: string, suffix: string, idOf: (name: string, text: string) => string): Registration[] {
  return DATA_FOLDERS.flatMap((data) => {
    const names = attempt(() => readdirSync(join(data, below), { recursive: true, encoding: "utf8" })) ?? [];
    return names.flatMap((name) => {
      const path = join(data, below, name);
      const text = name.endsWith(suffix) && attempt(() => readFileSync(path, "latin1"));
      return text ? { id: idOf(name, text), path, program: programIn(text), text } : [];
    });
  });
}

/** The desktop entries that the installed package `name` holds. */
function entriesOfPackage(name: string): string[] {
  const lists = ["", ":amd64", ":arm64"].map((suffix) => `/var/lib/dpkg/info/${name}${suffix}.list`);
  return lists.flatMap((list) => attempt(() => readFileSync(list, "latin1"))?.match(/^.*\.desktop$/gm) ?? []);
}

interface Masks {
  entries: Set<string>;
  /** The text of the service file for each name on the bus. */
  services: Map<string, string>;
}

const desktopEntries = () => registrations("applications", ".desktop", (name) => name.replaceAll("/", "-"));
const isInNoMenu = ({ text }: Registration): boolean => /^NoDisplay *= *true/m.test(text);
const typesOf = ({ text }: Registration): string[] => /^MimeType *= *(.*)/m.exec(text)?.[1]?.match(/[^;\s]+/g) ?? [];

function sortEntries(allowed: readonly string[]): Record<"ours" | "others", Registration[]> {
  const entries = desktopEntries();
  const paths = new Set(allowed.flatMap(entriesOfPackage));
  const ids = new Set(allowed.flatMap((name) => [basename(name), `${name}.desktop`]));
  const named = entries.filter(({ id, path }) => ids.has(id) || paths.has(path));
  const own = new Set([...allowed.map(realProgram), ...named.map(({ program }) => program)]);
  own.delete(undefined);
  const others = entries.filter((entry) => !named.includes(entry) && !own.has(entry.program));
  return { ours: entries.filter((entry) => !others.includes(entry)), others };
}

function masksFor(allowed: readonly string[]): Masks {
  const { others } = sortEntries(allowed);
  // An entry that no menu shows belongs to a helper, such as a portal or a password prompt.
  const barred = new Set(others.flatMap((entry) => (!isInNoMenu(entry) && entry.program) || []));

  const busName = (_: string, text: string) => /^Name *= *([\w.-]+)/m.exec(text)?.[1] ?? "";
  const providers = Map.groupBy(registrations("dbus-1/services", ".service", busName), ({ id }) => id);
  const services = new Map<string, string>();
  for (const [name, alike] of providers) {
    const left = alike.filter(({ program = "" }) => !barred.has(program));
    if (name === "" || left.length === alike.length) continue;
    services.set(name, left[0]?.text ?? `[D-BUS Service]\nName=${name}\nExec=/bin/false\n`);
  }
  return { entries: new Set(others.map(({ id }) => id)), services };
}

/** Every reset asks the same. An authoring session may install an application, but then names it. */
const known = new Map<string, Masks>();

/**
 * Fills the new data folder `folder`, so that only the `allowed` applications are registered. Each is named by its
 * package, its program or its desktop entry.
 */
export function hideOtherApplications(folder: string, allowed: readonly string[]): void {
  const masks = known.get(allowed.join("\0")) ?? masksFor(allowed);
  known.set(allowed.join("\0"), masks);
  const hidden = join(folder, "hidden-entry");
  createPrivateFile(hidden, HIDDEN_ENTRY);
  makePrivateFolder(join(folder, "applications"));
  for (const id of masks.entries) linkSync(hidden, join(folder, "applications", id));
  // xdg-open falls back on mimeopen, which reads the machine's entries past the hidden ones.
  makePrivateFolder(join(folder, "bin"));
  symlinkSync("/bin/false", join(folder, "bin/mimeopen"));
  for (const [name, text] of masks.services)
    createPrivateFile(join(folder, "dbus-1/services", `${name}.service`), Buffer.from(text, "latin1"));
}

/** In place of that: every application stays registered, and a file that one of the `allowed` can open is opened by it. */
export function preferApplications(folder: string, allowed: readonly string[]): void {
  const ours = sortEntries(allowed).ours.toSorted((left, right) => (left.id < right.id ? -1 : 1));
  const byType = Map.groupBy(
    ours.flatMap((entry) => typesOf(entry).map((type) => ({ type, id: entry.id }))),
    ({ type }) => type,
  );
  const lines = [...byType].map(([type, all]) => `${type}=${all.map(({ id }) => id).join(";")};\n`);
  createPrivateFile(join(folder, "applications/mimeapps.list"), `[Default Applications]\n${lines.join("")}`);
}

/** The path of the desktop entry that a window is of, by the halves of its class. A helper has none. */
export function entryOfWindow(classes: readonly string[]): string | undefined {
  const entries = desktopEntries().filter((entry) => !isInNoMenu(entry) || typesOf(entry).length > 0);
  const isClass = (name: string | undefined) => classes.some((half) => half.toLowerCase() === name?.toLowerCase());
  const tests = [
    ({ id }: Registration) => isClass(basename(id, ".desktop")) || isClass(id.split(".").at(-2)),
    ({ text }: Registration) => isClass(/^StartupWMClass *= *(.*\S)/m.exec(text)?.[1]),
    ({ program }: Registration) => program !== undefined && isClass(basename(program)),
  ];
  return tests.flatMap((test) => entries.filter(test))[0]?.path;
}

/** The variables that put that folder, as the desktop spells it, into effect. */
export const hidingVariables = (folder: string) => ({
  PATH: `${join(folder, "bin")}:${SYSTEM_PATH}`,
  XDG_DATA_DIRS: [folder, ...DATA_FOLDERS].join(":"),
  // Where no application is registered for a file or an address, xdg-open and its like try these.
  MAILCAPS: "/dev/null",
  BROWSER: "true",
});
