import type { Document, Path, Unviewed } from "../view";

/** What the view of an archive's entry leaves out. `index` is the entry's place among the entries. */
export function unviewedInEntry(document: Document, name: string, index: number): Unviewed[] {
  const top: Path = ["entries", index, "view"];
  return (document.unviewed ?? []).map(({ kind, path, text }) => ({
    kind,
    path: [...top, ...path],
    text: `${name}: ${text}`,
  }));
}

/** A remark on how a value is written. It names the value by its keys alone, since members of a list may shift. */
export const spellingAt = (path: Path, remark: string, kind: Unviewed["kind"] = "spelling"): Unviewed => ({
  kind,
  path: [...path],
  text: `${path.filter((step) => typeof step === "string").join("/")}: ${remark}`,
});
