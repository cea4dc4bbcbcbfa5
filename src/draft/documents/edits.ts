import type { Patch } from "../../checks/sameness/changes";
import { documentDifferences } from "../../checks/sameness/document-differences";
import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import { kindOf } from "../../views/diff/members";
import { pairMembers } from "../../views/diff/pair-members";
import { UNPAIRED } from "../../views/diff/pairing";
import { spelledLike } from "../../views/formats/office/alike";
import { RESOLVED_KEYS } from "../../views/formats/office/resolved-view";
import { numeralsOf, READERS } from "../../views/formats/table";
import { sameAcrossSaves } from "../../views/numerals";
import { isScalar } from "../../views/tree/leaves";
import { PathMap } from "../../views/tree/paths";
import { type Document, isElement, type Path, valueAt } from "../../views/view";

/** One step from an old view to a new one. `newPath` is where it shows there; for a member that is gone, its list. */
export type Edit = Patch & { newPath: Path; was?: Json | undefined };

export const isOfMember = ({ op, path }: Edit): boolean => op !== "set" && typeof path.at(-1) === "number";

/** Such as an empty line, or the indentation between two elements. */
export const isBlank = (edit: Edit): boolean =>
  "value" in edit && typeof edit.value === "string" && edit.value.trim() === "";

interface Walk {
  edits: Edit[];
  /**
   * Given for another run of the same steps, in which what is left over of one kind is the same record. It gathers
   * the records that stand under another key there.
   */
  renamed: Path[] | undefined;
  /** The paths of the old view at which, above which or below which content differs. */
  differing: PathMap<true> | undefined;
}

function listEdits(olds: Json[], news: Json[], path: Path, newPath: Path, walk: Walk): void {
  let [start, end] = [0, 0];
  const shortest = Math.min(olds.length, news.length);
  while (start < shortest && Bun.deepEquals(olds[start], news[start])) start++;
  while (start + end < shortest && Bun.deepEquals(olds.at(-1 - end), news.at(-1 - end))) end++;
  const [left, right] = [olds.slice(start, olds.length - end), news.slice(start, news.length - end)];
  const pairing = pairMembers({ olds: left, news: right, allOlds: olds, allNews: news });
  if (walk.renamed)
    pairing.pairByKey(
      pairing.free(),
      (at) => kindOf(left[at]),
      (at) => kindOf(right[at]),
    );
  const stays = new Set(pairing.inOrder());
  const anchors: number[] = [];
  for (let at = right.length - 1, anchor = left.length; at >= 0; at--) {
    if (stays.has(pairing.oldOf[at] ?? UNPAIRED)) anchor = pairing.oldOf[at] ?? 0;
    anchors[at] = anchor;
  }
  for (const at of pairing.free().olds)
    walk.edits.push({ op: "remove", path: [...path, start + at], newPath, was: left[at] });
  for (const [at, value] of right.entries()) {
    const old = pairing.oldOf[at] ?? UNPAIRED;
    const from = [...path, start + old];
    const to = [...newPath, start + at];
    const before = [...path, start + (anchors[at] ?? 0)];
    if (old === UNPAIRED) walk.edits.push({ op: "insert", path: before, newPath: to, value });
    else {
      if (!stays.has(old)) walk.edits.push({ op: "move", path: before, from, newPath: to });
      nodeEdits(left[old], value, from, to, walk);
    }
  }
}

/** Records that each side keeps under a made-up key of its own, paired in order. */
function renamedKeys(was: JsonObject, value: JsonObject): Map<string, string> {
  const onlyIn = (one: JsonObject, other: JsonObject): string[] =>
    Object.keys(one).filter((key) => !Object.hasOwn(other, key) && !isScalar(one[key]) && /\d/.test(key));
  const [olds, news] = [onlyIn(was, value), onlyIn(value, was)];
  return new Map(olds.length === news.length ? olds.map((key, at) => [key, news[at] ?? key]) : []);
}

function nodeEdits(was: Json | undefined, written: Json | undefined, path: Path, newPath: Path, walk: Walk): void {
  if (was === written || walk.differing?.touches(path) === false || Bun.deepEquals(was, written)) return;
  const isOffice =
    walk.differing && RESOLVED_KEYS.some((key) => key === path[0]) && isElement(was) && isElement(written);
  const value = isOffice ? spelledLike(was, written) : written;
  const isSameKind = !isScalar(was) && !isScalar(value) && isElement(was) === isElement(value);
  if (value === undefined) walk.edits.push({ op: "remove", path, newPath, was });
  else if (Array.isArray(was) && Array.isArray(value)) listEdits(was, value, path, newPath, walk);
  else if (isSameKind && isJsonObject(was) && isJsonObject(value)) {
    const renamed = walk.renamed ? renamedKeys(was, value) : new Map<string, string>();
    const taken = new Set(renamed.values());
    for (const key of new Set([...Object.keys(was), ...Object.keys(value).filter((each) => !taken.has(each))])) {
      const newKey = renamed.get(key) ?? key;
      if (newKey !== key) walk.renamed?.push([...path, key]);
      const inner = newKey === key ? walk : { ...walk, differing: undefined };
      nodeEdits(valueAt(was, [key]), valueAt(value, [newKey]), [...path, key], [...newPath, newKey], inner);
    }
  } else walk.edits.push({ op: "set", path, newPath, value, was });
}

/** Every order counts here, but for those that the format itself says do not. */
const STRICTLY = { ordered: ["/**"], comments: false };

export const haveSameContent = (old: Document, next: Document): boolean =>
  documentDifferences(STRICTLY, old, next, true).next().done === true;

/** Rows and the entries of an archive have no order. */
const isUnordered = ({ format }: Document, { path }: Edit): boolean =>
  (format === "sqlite" && path.at(-2) === "rows") || (READERS[format].layout === "zip" && path.at(-2) === "entries");

/** What makes one document's content of another's. Both have a view of the same format. Spelling is left out unless `isExact`. */
export function editsBetween(old: Document, next: Document, how: { renamed?: Path[]; isExact?: boolean } = {}): Edit[] {
  const { renamed, isExact } = how;
  const hasSameBytes = old.bytes && next.bytes && Buffer.compare(old.bytes, next.bytes) === 0;
  if (old === next || (hasSameBytes && old.format !== "sqlite")) return [];
  const differing = isExact ? undefined : new PathMap<true>();
  if (differing) {
    for (const { kind, oldPath, otherParent = [], newPath = [] } of documentDifferences(STRICTLY, old, next, true)) {
      const isMember = kind !== "changed" && typeof (oldPath ?? newPath).at(-1) === "number";
      // The two comparisons may pair a list's members differently, so all of the list is looked at.
      const list = oldPath ? oldPath.slice(0, -1) : otherParent;
      differing.set(isMember ? list : (oldPath ?? [...otherParent, newPath.at(-1) ?? ""]), true);
    }
    for (const [key, { aside }] of Object.entries(READERS[old.format].shape?.fields ?? {}))
      if (aside) differing.set([key], true);
  }
  const walk: Walk = { edits: [], renamed, differing };
  nodeEdits(old.view, next.view, [], [], walk);
  return walk.edits.filter((edit) =>
    edit.op === "move" ? !isUnordered(old, edit) : isExact || !isSpelling(old, edit),
  );
}

/** In a list that was looked at whole, a value may differ only in how it is written. */
function isSpelling({ format, view }: Document, edit: Edit): boolean {
  if (edit.op !== "set" || edit.was === undefined) return false;
  const owner = valueAt(view, edit.path.slice(0, -1));
  const isEntry = READERS[format].layout === "zip" && isJsonObject(owner) && "sha256" in owner;
  if (isEntry) return edit.path.at(-1) === "size" || (edit.path.at(-1) === "sha256" && owner.view !== null);
  return sameAcrossSaves(numeralsOf(format, view))(edit.value, edit.was, edit.path);
}
