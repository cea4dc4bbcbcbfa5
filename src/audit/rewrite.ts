import type { ViewSource } from "../checks/view-source";
import { isJsonObject, type Json } from "../core/json";
import { isWithin } from "../host/file-tree";
import { mailboxPathOf } from "../views/formats/mail/maildir";
import { splitLines, textView } from "../views/formats/text";
import { numeralOf } from "../views/numerals";
import { textOf } from "../views/pointer/match";
import {
  asData,
  type Document,
  type FileView,
  isElement,
  type KeyFileView,
  type Path,
  type TextView,
} from "../views/view";

// Altered copies of views and homes. Only the way to the altered node is copied.

/** `change` gives the node's new value; undefined removes it. */
export function rewritten(view: Json, path: Path, change: (node: Json) => Json | undefined): Json {
  const [step, ...rest] = path;
  if (step === undefined) return change(view) ?? null;
  const next = (child: Json = null): Json | undefined =>
    rest.length > 0 ? rewritten(child, rest, change) : change(child);
  if (Array.isArray(view)) {
    const member = next(view[Number(step)]);
    return view.toSpliced(Number(step), 1, ...(member === undefined ? [] : [member]));
  }
  const members = new Map(Object.entries(isJsonObject(view) ? view : {}));
  const member = next(members.get(String(step)));
  if (member === undefined) members.delete(String(step));
  else members.set(String(step), member);
  return isElement(view) ? Object.fromEntries(members) : asData(Object.fromEntries(members));
}

export const without = (view: Json, path: Path): Json => rewritten(view, path, () => undefined);

export function inserted(view: Json, path: Path, node: Json): Json {
  const index = path.at(-1);
  if (typeof index !== "number") return rewritten(view, path, () => node);
  return rewritten(view, path.slice(0, -1), (members) =>
    Array.isArray(members) ? members.toSpliced(index, 0, node) : [node],
  );
}

/** The node with its text, or for a scalar its value, put through `change`. A number stays a number. */
export function withText(node: Json, change: (text: string) => string): Json {
  const text = change(textOf(node) ?? "");
  if (isElement(node)) return { ...node, children: [text] };
  if (typeof node === "boolean") return text === "true";
  return typeof node !== "string" && numeralOf(text) !== undefined ? Number(text) : text;
}

const OPPOSITES: Readonly<Record<string, string>> = {
  true: "false",
  false: "true",
  TRUE: "FALSE",
  FALSE: "TRUE",
  0: "1",
  1: "0",
};

/** A near miss of a value. With `telling`, the first such piece that it holds is what changes. */
export function nearMiss(text: string, telling: readonly string[] = []): string {
  if (Object.hasOwn(OPPOSITES, text)) return OPPOSITES[text] ?? text;
  if (numeralOf(text) !== undefined)
    return String(Number((Number(text) + (Math.abs(Number(text)) > 1e8 ? Number(text) / 100 : 1)).toPrecision(14)));
  const found =
    telling.map((piece) => text.toLowerCase().indexOf(piece.toLowerCase())).find((index) => index >= 0) ?? 0;
  const at = found + Math.max(0, text.slice(found).search(/[\p{L}\d]/u));
  const old = text[at] ?? "";
  return text.slice(0, at) + (/\d/.test(old) ? (Number(old) + 1) % 10 : old === "Q" ? "Z" : "Q") + text.slice(at + 1);
}

/** A key file's text with only the lines of changed keys touched, since line checks and comments read the text. */
function keyFileText(text: string, { groups }: KeyFileView): string {
  const pending = new Map(Object.entries(groups).map(([name, keys]) => [name, new Map(Object.entries(keys))]));
  let group = "";
  const lines = splitLines(text).flatMap((line) => {
    group = /^\s*\[(.*)\]\s*$/.exec(line)?.[1] ?? group;
    const [, start, key = ""] = /^(\s*([^#;[=][^=]*?)\s*=\s*)/.exec(line) ?? [];
    if (start === undefined) return [line];
    const value = pending.get(group)?.get(key);
    pending.get(group)?.delete(key);
    return value === undefined ? [] : [start + value];
  });
  const added = [...pending].flatMap(([name, keys]) =>
    keys.size > 0 ? [`[${name}]`, ...[...keys].map((pair) => pair.join("="))] : [],
  );
  return [...lines, ...added, ""].join("\n");
}

export function documentWith(document: Document, view: Json): FileView {
  const { format, unviewed } = document;
  const text =
    format === "text"
      ? `${(view as TextView).lines.join("\n")}\n`
      : format === "keyfile"
        ? keyFileText(document.text ?? "", view as KeyFileView)
        : document.text;
  return {
    state: "file",
    document: {
      format,
      view: format === "text" ? textView(text ?? "") : view,
      text,
      unviewed,
      error: null,
    } as Document,
  };
}

export function homeWith(home: ViewSource, path: string, file: FileView): ViewSource {
  // A Maildir that is gone takes its messages along.
  const isReplaced = (other: string) => other === path || (file.state === "absent" && mailboxPathOf(other) === path);
  return {
    view: (wanted) => (isReplaced(wanted) ? file : home.view(wanted)),
    list(folder) {
      const listing = home.list(folder);
      const own = file.state === "file" && path !== folder && isWithin(path, folder) ? [path] : [];
      return { ...listing, paths: [...listing.paths.filter((other) => !isReplaced(other)), ...own].sort() };
    },
  };
}
