import { haveSameBytes, type ViewSource } from "../../checks/view-source";
import type { Json } from "../../core/json";
import { SQLITE_COMPANION } from "../../core/sqlite-files";
import { dirname } from "../../host/path";
import { isHidden, transientKind } from "../../state/transient";
import type { Difference } from "../../views/diff/change";
import { differencesOf } from "../../views/diff/documents";
import { resolvedDocument } from "../../views/formats/office/resolved-view";
import type { Format, Path } from "../../views/view";

/** One way in which a home differs from the demonstration's. */
export interface Departure {
  /** A folder, where the home has other files in it. */
  file: string;
  inDocument: boolean;
  /** What the home has there. It is the same text for two homes that depart alike. */
  found: string;
  /** Absent where only a number of members differs. */
  difference?: Difference;
  /** For a file or a record that is missing: there is another in its stead, as when each run makes up a name for it. */
  isReplaced?: true;
}

/** By place. A place is named by its path in the demonstration's file, so it means the same for every home. */
export type Departures = ReadonlyMap<string, Departure>;

export const lastingFiles = (home: ViewSource): string[] =>
  home.list("").paths.filter((path) => !transientKind(path) && !SQLITE_COMPANION.test(path));

/** What a file holds. Of an office file that is its resolved view, without the entries that every save rewrites. */
export function contentOf(home: ViewSource, path: string): { format: Format | "whole"; view: Json } {
  const file = home.view(path);
  if (file.state !== "file") return { format: "whole", view: file.state };
  const document = resolvedDocument(file.document);
  if (document.error || document.format === "binary")
    return { format: "whole", view: Bun.hash(document.bytes ?? "").toString() };
  if (document.format !== "zip" || !("document" in document.view)) return document;
  const { entries: _, entry_count: __, truncated: ___, ...resolved } = document.view;
  return { format: "json", view: resolved as Json };
}

function differencesIn(path: string, demonstrated: ViewSource, home: ViewSource): Difference[] {
  if (haveSameBytes(demonstrated, path, home, path)) return [];
  const [before, after] = [contentOf(demonstrated, path), contentOf(home, path)];
  if (before.format === after.format && before.format !== "whole")
    return differencesOf(before.format, before.view, after.view).filter(({ spelling }) => !spelling);
  if (Bun.deepEquals(before.view, after.view)) return [];
  return [{ kind: "changed", before: before.view, after: after.view, oldPath: [], newPath: [] }];
}

/** The list that gained or lost the member. Undefined for any other difference. */
function listOf({ kind, oldPath = [], newPath = [], otherParent }: Difference): Path | undefined {
  if (kind === "added" && typeof newPath.at(-1) === "number") return otherParent;
  return kind === "removed" && typeof oldPath.at(-1) === "number" ? oldPath.slice(0, -1) : undefined;
}

function placeOf(difference: Difference): Path {
  const { oldPath, newPath = [], otherParent = [] } = difference;
  return oldPath ?? [...otherParent, listOf(difference) ? "+" : (newPath.at(-1) ?? "")];
}

/**
 * Compares two homes through their views alone, with no task. A record or a file that gets a random name in each run is
 * removed and added in every replay, so the number of members of each list and folder is a place of its own.
 */
export function departuresOf(demonstrated: ViewSource, home: ViewSource): Departures {
  const departures = new Map<string, Departure>();
  const note = (file: string, place: Path, found: Json, difference?: Difference): Departure => {
    const key = JSON.stringify([file, ...place]);
    const all = `${departures.get(key)?.found ?? ""}${Bun.hash(JSON.stringify(found))} `;
    const departure = { file, inDocument: !isHidden(file), found: all, ...(difference && { difference }) };
    departures.set(key, departure);
    return departure;
  };
  const lists = new Map<string, { file: string; list: Path; members: Departure[] }>();
  const enlist = (file: string, list: Path, member: Departure): void => {
    lists.getOrInsert(JSON.stringify([file, list]), { file, list, members: [] }).members.push(member);
  };
  // A hidden file may lie among documents, and is counted apart from them.
  const folderOf = (path: string) =>
    `${dirname(`/${path}`).slice(1)}/${isHidden(path) ? ".*" : "*"}`.replace(/^\//, "");

  const [shown, own] = [new Set(lastingFiles(demonstrated)), new Set(lastingFiles(home))];
  for (const path of shown.difference(own))
    enlist(folderOf(path), [], note(path, [], null, { kind: "removed", oldPath: [] }));
  for (const path of [...own.difference(shown)].sort())
    enlist(folderOf(path), [], note(folderOf(path), ["+"], path, { kind: "added", newPath: [] }));
  for (const path of shown.intersection(own)) {
    for (const difference of differencesIn(path, demonstrated, home)) {
      const departure = note(path, placeOf(difference), [difference.kind, difference.after ?? null], difference);
      const list = listOf(difference);
      if (list) enlist(path, list, departure);
    }
  }
  for (const { file, list, members } of lists.values()) {
    const missing = members.filter(({ difference }) => difference?.kind === "removed");
    const surplus = members.length - 2 * missing.length;
    if (surplus !== 0) note(file, [...list, "#"], surplus);
    if (surplus < 0) continue;
    // A line of text has no name to make up.
    for (const member of missing) if (typeof member.difference?.before !== "string") member.isReplaced = true;
  }
  return departures;
}
