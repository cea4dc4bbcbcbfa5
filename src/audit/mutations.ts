import { isJsonObject, type Json } from "../core/json";
import type { Difference } from "../views/diff/change";
import { likenessOf } from "../views/formats/table";
import { isScalar, kindOf } from "../views/tree/leaves";
import { isElement, type Path, valueAt } from "../views/view";
import { canGo, forEachMember, type Role } from "./content";
import type { Aspect } from "./freed";
import { COLUMN, missedPieces, nearMisses, piecesOf } from "./near-miss";
import { inserted, replaced, without } from "./rewrite";
import type { MutationKind } from "./schema";
import type { Site } from "./sites";
import { nodeInWords, placeInWords, quoted } from "./wording";

// The ways to get a task wrong, as alterations of the solution's view.

export interface Mutation {
  kind: MutationKind;
  /** In the solution's view. */
  path: Path;
  /** What is done to that node. A `removal` is free where all that the node holds is. */
  aspect: Aspect | "removal";
  /** Where the altered view has a node that the solution's lacks. */
  addedAt?: Path;
  /** Completes "the task still passes when …". */
  when(): string;
  altered(): Json;
}

const beside = (path: Path, index: number): Path => path.with(-1, index);

export function alteration(kind: MutationKind, view: Json, path: Path, miss: Json): Mutation {
  const value = valueAt(view, path) ?? null;
  const wrong = () => (likenessOf(value) ? "are others" : `is ${quoted(miss, value)} and not ${quoted(value, miss)}`);
  return {
    kind,
    path,
    aspect: "value",
    when: () => `${placeInWords(view, path)} ${wrong()}`,
    altered: () => replaced(view, path, miss),
  };
}

function removal(kind: MutationKind, view: Json, path: Path, words: string): Mutation {
  const when = () => `${nodeInWords(view, path)} ${words}`;
  return { kind, path, aspect: "removal", when, altered: () => without(view, path) };
}

function addition(kind: MutationKind, view: Json, path: Path, [addedAt, node]: [Path, Json], words: string): Mutation {
  const when = () => `${nodeInWords(view, path)} ${words}`;
  return { kind, path, aspect: "additions", addedAt, when, altered: () => inserted(view, addedAt, node) };
}

function move(kind: MutationKind, view: Json, path: Path, to: Path, words: string): Mutation {
  const altered = () => inserted(without(view, path), to, valueAt(view, path) ?? null);
  return { kind, path, aspect: "order", when: () => `${nodeInWords(view, path)} ${words}`, altered };
}

/** A row's copy needs a primary key of its own. */
function copyOf(view: Json, { path, node, role }: Site): Json {
  const keys = role === "row" ? valueAt(view, [...path.slice(0, -2), "primary_key", 0]) : undefined;
  if (typeof keys !== "string") return node;
  const key = valueAt(node, [keys]) ?? null;
  return replaced(node, [keys], typeof key === "number" ? key + 1000 : (nearMisses(key)[0] ?? null));
}

/** The node with other words or, where it has none, as it is. */
function strayLike(node: Json, role: Role): Json {
  if (typeof node === "string") return "Stray text";
  let stray: Json = node;
  forEachMember(node, role, (member, memberRole, step) => {
    const isFrame = isElement(node) && step === "attributes" && node.children.length > 0;
    if (stray !== node || isFrame || (typeof member === "string" && !/\p{L}/u.test(member))) return;
    const other = strayLike(member, memberRole);
    if (other !== member) stray = replaced(node, [step], other);
  });
  return stray;
}

const missesAt = (path: Path, value: Json): Json[] =>
  typeof value === "string" && path.at(-1) === "formula" ? missedPieces(value, undefined, COLUMN) : nearMisses(value);

const strayProperty = (view: Json, path: Path): Mutation =>
  addition("add_property", view, path, [[...path, "attributes", "stray"], "true"], "has one more property");

const isListed = ({ path, role }: Site): boolean => typeof path.at(-1) === "number" && role !== "entry";

/** Of a node that the solution added or changed. `before` is what the seed has in its place, if anything. */
export function* spoil(view: Json, site: Site, before: Json | undefined, isDocument: boolean): Generator<Mutation> {
  const { path, node, role } = site;
  if (isScalar(node)) {
    const old = piecesOf(typeof before === "string" ? before : "");
    const isText = typeof node === "string" && !likenessOf(node) && path.at(-1) !== "formula";
    const novel = isText && old.size > 0 ? missedPieces(node, (piece) => !old.has(piece)) : [];
    for (const miss of new Set([...novel, ...missesAt(path, node)])) yield alteration("alter_value", view, path, miss);
    if (isText && /\p{L} +\p{L}/u.test(node)) {
      yield alteration("alter_value", view, path, node.slice(0, node.length >> 1));
      yield alteration("alter_value", view, path, `${node} and more`);
    }
  }
  if (canGo(role)) yield removal("drop_part", view, path, "is left out");
  if (!isDocument) return;
  if (isElement(node)) {
    const when = () => `${placeInWords(view, path)} is an element of another kind`;
    const altered = () => replaced(view, path, { ...node, name: `${node.name}Other` });
    yield { kind: "alter_value", path, aspect: "value", when, altered };
    yield strayProperty(view, path);
  }
  if (isListed(site)) {
    const next = beside(path, Number(path.at(-1)) + 1);
    yield addition("duplicate", view, path, [next, copyOf(view, site)], "is there twice");
  }
}

/** Of a node that the solution left as it was. `isKept` says whether it left another node so. */
export function* damage(
  view: Json,
  site: Site,
  isKept: (path: Path) => boolean,
  isDocument: boolean,
): Generator<Mutation> {
  const { path, node, role } = site;
  const [miss] = isScalar(node) ? missesAt(path, node) : [];
  if (miss !== undefined) yield alteration("alter_content", view, path, miss);
  if (canGo(role)) yield removal("delete_content", view, path, "is deleted on the side");
  if (!isDocument) return;
  if (isElement(node)) yield strayProperty(view, path);
  if (!isListed(site)) return;
  const stray = strayLike(copyOf(view, site), role);
  yield addition("add_content", view, path, [path, stray], "gets something unrelated beside it");
  const next = beside(path, Number(path.at(-1)) + 1);
  const neighbour = valueAt(view, next);
  if (role !== "row" && neighbour !== undefined && kindOf(neighbour) === kindOf(node) && isKept(next))
    yield move("reorder_content", view, path, next, "changes places with the next");
}

export function undone(
  view: Json,
  base: Json,
  { kind, oldPath = [], newPath = [], otherParent = [] }: Difference,
): Json {
  const old = valueAt(base, oldPath) ?? null;
  if (kind === "added") return without(view, newPath);
  if (kind === "removed") return inserted(view, [...otherParent, oldPath.at(-1) ?? 0], old);
  if (kind === "changed") return replaced(view, newPath, old);
  return inserted(without(view, newPath), newPath.with(-1, oldPath.at(-1) ?? 0), valueAt(view, newPath) ?? null);
}

const UNDONE = { added: "is missing", removed: "is still there", changed: "is as it was", moved: "has not moved" };

export function undo(view: Json, base: Json, change: Difference): Mutation {
  const { kind, oldPath = [], newPath, otherParent = [] } = change;
  return {
    kind: "undo",
    path: newPath ?? otherParent,
    aspect: kind === "moved" ? "order" : "value",
    when: () => `${newPath ? nodeInWords(view, newPath) : nodeInWords(base, oldPath)} ${UNDONE[kind]}`,
    altered: () => undone(view, base, change),
  };
}

/** The same place in the nearest other record that has something else there. */
function neighbourOf(view: Json, path: Path): Path | undefined {
  for (let depth = path.length - 1; depth > 0; depth--) {
    const step = path[depth];
    if (typeof step !== "number") continue;
    const kindAt = (each: Path) => kindOf(valueAt(view, each.slice(0, depth + 1)));
    const found = [path.with(depth, step + 1), path.with(depth, step - 1)].find((other) => {
      const there = valueAt(view, other);
      return there !== undefined && kindAt(other) === kindAt(path) && !Bun.deepEquals(there, valueAt(view, path));
    });
    if (found) return found;
  }
  return undefined;
}

/** The right change in the wrong place. */
export function* misplace(view: Json, base: Json, change: Difference): Generator<Mutation> {
  const { kind, newPath: path } = change;
  if (!path || kind === "moved") return;
  const [node, index] = [valueAt(view, path) ?? null, path.at(-1)];
  if (kind === "changed" || typeof index !== "number") {
    const other = neighbourOf(view, kind === "changed" ? path : path.slice(0, -1));
    const to = other && (kind === "changed" ? other : [...other, index ?? ""]);
    if (!to || (kind === "added" && !isJsonObject(valueAt(view, to.slice(0, -1))))) return;
    const when = () => `the change to ${nodeInWords(view, path)} is made to ${placeInWords(view, to)} instead`;
    return yield {
      kind: "move_value",
      path,
      aspect: "value",
      when,
      altered: () => replaced(undone(view, base, change), to, node),
    };
  }
  const members = valueAt(view, path.slice(0, -1));
  const last = Array.isArray(members) ? members.length - 1 : 0;
  const places = new Map([
    [index - 1, "comes one place earlier"],
    [index + 1, "comes one place later"],
    [0, "comes first"],
    [last, "comes last"],
  ]);
  for (const [to, words] of places)
    if (to !== index && to >= 0 && to <= last) yield move("move_value", view, path, beside(path, to), words);
  const holder = neighbourOf(view, path.slice(0, -1));
  if (holder) yield move("move_value", view, path, [...holder, 0], `is put into ${placeInWords(view, holder)}`);
}
