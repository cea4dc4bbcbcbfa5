import { gradeViews } from "../../checks/grade";
import type { Check } from "../../checks/task/schema";
import type { ViewSource } from "../../checks/view-source";
import { basename, extname } from "../../host/path";
import { isHidden } from "../../state/transient";
import { layoutOf, READERS } from "../../views/formats/table";
import { type Condition, formatSelector } from "../../views/pointer/syntax";
import { factsOf } from "../../views/tree/nodes";
import { partsOf } from "../../views/tree/parts";
import type { ZipEntry, ZipView } from "../../views/view";
import { type ChangedFile, exists } from "../study/files";
import type { Runs, Scene } from "../study/runs";
import type { Requirement } from "./requirement";

// Files, folders and entries of archives that came or went.

const SIGNATURE_BYTES = 3;

const whole = (file: string, checks: Check[]): Requirement => ({ file, checks, places: [], edits: [], values: [] });

/** Some applications keep each of the user's records in a file among their settings. */
function holdsNamedRecord(path: string, { seed }: Runs, { prompt }: Scene): boolean {
  const facts = [...partsOf(seed.view(path)).values()].flatMap(({ view }) => factsOf(view, 200));
  return facts.some(
    ({ name, value }) => /name$|title$|summary$/i.test(name) && /\p{L}{3}/u.test(value) && prompt.names(value),
  );
}

/** A document that must be there, or be gone. */
export function requireFile({ path, role, origin, isDeleted }: ChangedFile, runs: Runs, scene: Scene): Requirement[] {
  const isNamed =
    [basename(path), basename(path, extname(path))].some((name) => scene.prompt.standsOut(name)) ||
    (isDeleted && holdsNamedRecord(path, runs, scene));
  if (!(isNamed || (role === "document" && !isHidden(path))) || (origin === path && !isDeleted)) return [];
  if (runs.idles.some((idle) => exists(idle, path) !== isDeleted)) return [];
  if (isDeleted) return [whole(path, [{ kind: "file_absent", file: path }])];
  // All that can be told of a new binary file, or of a picture or PDF that cannot be decoded, is its kind.
  const made = runs.end.view(path);
  const bytes =
    origin === undefined &&
    made.state === "file" &&
    (made.document.error ? READERS[made.document.format].isRendered : made.document.format === "binary") &&
    made.document.bytes;
  const start = bytes ? { starts_with: Buffer.from(bytes.subarray(0, SIGNATURE_BYTES)).toString("hex") } : {};
  const isSteady = (home: ViewSource): boolean =>
    gradeViews({ name: "start", checks: [{ kind: "file_present", file: path, ...start }] }, { home }).verdict ===
    "pass";
  return [whole(path, [{ kind: "file_present", file: path, ...(runs.replays.every(isSteady) && start) }])];
}

/** The folders that the prompt names. A new one that holds files is required with them. */
export function requireFolders({ seed, end, idles }: Runs, { prompt, changedFolders = [] }: Scene): Requirement[] {
  return changedFolders.flatMap((path) => {
    const has = (home: ViewSource): boolean => home.view(path).state !== "absent";
    const isAsked = !isHidden(path) && (prompt.text === "" || prompt.states(basename(path)) !== undefined);
    if (!isAsked || [seed, ...idles].some((home) => has(home) === has(end)) || end.list(path).paths.length > 0)
      return [];
    return [whole(path, [{ kind: has(end) ? "file_present" : "file_absent", file: path }])];
  });
}

/** An archive of the user's files, whose members are packed as they are, and not an application's own format. */
export const isPlainArchive = (path: string): boolean => /\.(?:zip|tar|tgz|tar\.gz)$/i.test(path);

function entriesIn(home: ViewSource, path: string | undefined): Map<string, ZipEntry> | undefined {
  const file = path === undefined ? undefined : home.view(path);
  if (file?.state !== "file" || layoutOf(file.document.format) !== "zip" || !file.document.view) return undefined;
  if (partsOf(file).has("/document")) return undefined;
  return new Map((file.document.view as ZipView).entries.map((entry) => [entry.name, entry]));
}

/** The members of a plain archive that came or went, and those of any other that the prompt names. */
export function requireEntries({ path, role, origin }: ChangedFile, runs: Runs, { prompt }: Scene): Requirement[] {
  const [before = new Map<string, ZipEntry>(), after] = [entriesIn(runs.seed, origin), entriesIn(runs.end, path)];
  if (!after || role !== "document") return [];
  const isPlain = isPlainArchive(path);
  const idles = runs.idles.flatMap((idle) => entriesIn(idle, path) ?? []);
  const count = (conditions: Condition[], equals: number): Check => ({
    kind: "member_count",
    file: path,
    pointer: "/entries",
    ...(conditions.length > 0 && { matching: formatSelector(conditions) }),
    equals,
  });
  const checks = [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const isNew = after.has(name);
    const isAsked = !name.endsWith("/") && (isPlain || prompt.states(basename(name)) !== undefined);
    if (!isAsked || [before, ...idles].some((entries) => entries.has(name) === isNew)) return [];
    const hash = isPlain ? after.get(name)?.sha256 : undefined;
    const content: Condition[] = hash ? [{ field: "sha256", operator: "=", value: hash }] : [];
    return [count([{ field: "name", operator: "=", value: name }, ...content], Number(isNew))];
  });
  // No guard holds a new archive, so its size is held here.
  const size = isPlain && origin === undefined ? [count([], after.size)] : [];
  return checks.length > 0 ? [whole(path, [...checks, ...size])] : [];
}
