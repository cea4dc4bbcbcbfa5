import { gunzipSync, gzipSync } from "node:zlib";
import { isJsonObject, type Json } from "../../core/json";
import { resolvePointer } from "../../views/pointer/resolve";
import { parsePointer } from "../../views/pointer/syntax";
import { asData, isElement, type Path, valueAt } from "../../views/view";
import { Obstacle } from "../result";
import { type Change, changesSchema } from "../task/check-schema";

/** More than the view of the largest file that is read. */
const MAX_UNPACKED_BYTES = 1024 * 1024 * 1024;

/** A change by paths into the untouched view. Members arrive before the index that ends `path`, which may be the length. */
export type Patch =
  | { op: "set"; path: Path; value: Json }
  | { op: "remove"; path: Path }
  | { op: "insert"; path: Path; value: Json }
  | { op: "move"; path: Path; from: Path };

interface Patches {
  below: Map<string | number, Patches>;
  own?: Patch;
  arriving?: Patch[];
  hasMoved?: boolean;
}

function patched(node: Json | undefined, { below, own }: Patches): Json | undefined {
  if (own) return own.op === "set" ? own.value : undefined;
  if (Array.isArray(node)) {
    const at = (index: number): Json | undefined => {
      const inner = below.get(index);
      return inner ? patched(node[index], inner) : node[index];
    };
    const members: (Json | undefined)[] = [];
    for (let index = 0; index <= node.length; index++) {
      const { arriving = [], hasMoved } = below.get(index) ?? {};
      for (const patch of arriving)
        members.push(patch.op === "move" ? at(Number(patch.from.at(-1))) : "value" in patch ? patch.value : undefined);
      if (!hasMoved) members.push(at(index));
    }
    return members.filter((member) => member !== undefined);
  }
  if (below.size === 0 || !isJsonObject(node)) return node;
  const copy = Object.assign(Object.create(null), node);
  for (const [key, inner] of below) {
    copy[key] = patched(valueAt(node, [key]), inner);
    if (copy[key] === undefined) delete copy[key];
  }
  return isElement(node) ? copy : asData(copy);
}

/** A view with the patches made. It shares with `view` all that they leave alone. */
export function withPatches(view: Json, patches: Iterable<Patch>): Json {
  const root: Patches = { below: new Map() };
  const at = (path: Path): Patches =>
    path.reduce((node: Patches, step) => node.below.getOrInsertComputed(step, () => ({ below: new Map() })), root);
  for (const patch of patches) {
    const node = at(patch.path);
    if (patch.op === "set" || patch.op === "remove") node.own = patch;
    else if (node.arriving) node.arriving.push(patch);
    else node.arriving = [patch];
    if (patch.op === "move") at(patch.from).hasMoved = true;
  }
  return patched(view, root) ?? null;
}

/** The last step may be a key that is not there yet, or `-` for the end of an array. */
function pathOf(view: Json, pointer: string, mayBeNew: boolean): Path {
  const segments = parsePointer(pointer);
  const found = resolvePointer(view, segments);
  if (found.state === "found") return found.path;
  const [parent, last] = [resolvePointer(view, segments.slice(0, -1)), segments.at(-1)];
  if (mayBeNew && found.state === "absent" && parent.state === "found" && last?.type === "key") {
    if (isJsonObject(parent.value)) return [...parent.path, last.key];
    if (Array.isArray(parent.value) && last.key === "-") return [...parent.path, parent.value.length];
  }
  throw new Obstacle(
    "undecided",
    `the seed's file has no single ${pointer}, so it is not the one that the task is about`,
  );
}

export function patchesOf(view: Json, change: Change): Patch[] {
  if ("remove" in change) return [{ op: "remove", path: pathOf(view, change.remove, false) }];
  if ("set" in change) return [{ op: "set", path: pathOf(view, change.set, true), value: change.to }];
  const path = pathOf(view, change.before, true);
  const from = "move" in change ? pathOf(view, change.move, false) : path;
  if (typeof path.at(-1) !== "number" || !Bun.deepEquals(from.slice(0, -1), path.slice(0, -1)))
    throw new Obstacle("undecided", `${change.before} is not in the list that the change needs`);
  return "move" in change
    ? [{ op: "move", path, from }]
    : change.insert.map((value) => ({ op: "insert", path, value }));
}

export const packed = (changes: readonly Change[]): string => gzipSync(JSON.stringify(changes)).toBase64();

export function unpacked(changes: Change[] | string): Change[] {
  if (typeof changes !== "string") return changes;
  try {
    const text = gunzipSync(Buffer.from(changes, "base64"), { maxOutputLength: MAX_UNPACKED_BYTES }).toString();
    return changesSchema.parse(JSON.parse(text));
  } catch {
    throw new Obstacle("undecided", 'the packed "changes" are damaged; draft the task again');
  }
}
