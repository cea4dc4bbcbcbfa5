import { haveSameBytes, type ViewSource } from "../checks/view-source";
import { isJsonObject, type Json } from "../core/json";
import { dirname } from "../host/path";
import type { Difference } from "../views/diff/change";
import { differencesOf } from "../views/diff/documents";
import { isScalar } from "../views/tree/leaves";
import { PathSet, pathKey } from "../views/tree/paths";
import { type FileView, type Format, type Path, valueAt } from "../views/view";
import { shapesAlong } from "./content";
import type { Reading } from "./reading";
import type { Homes } from "./scope";

// What the other runs show to be no part of the task.

/** Whether only the white space between elements differs. */
const isIndentation = ({ kind, before, after, oldPath, newPath }: Difference): boolean =>
  kind !== "moved" &&
  typeof (newPath ?? oldPath)?.at(-1) === "number" &&
  [before, after].every((side) => side === undefined || (typeof side === "string" && side.trim() === ""));

/** The differences of content between two views. */
export const changesBetween = (format: Format, before: Json, after: Json): Difference[] =>
  differencesOf(format, before, after).filter((each) => !each.spelling && (format === "text" || !isIndentation(each)));

/** A run's version of a file. A new file whose name the application made up is the one such file in its folder. */
export function versionIn(run: ViewSource, path: string, { seed, end }: Homes): FileView {
  const file = run.view(path);
  if (file.state !== "absent" || seed.view(path).state !== "absent") return file;
  const folder = dirname(path) === "." ? "" : dirname(path);
  const known = new Set([seed, end].flatMap((home) => home.list(folder).paths));
  const others = run.list(folder).paths.filter((other) => !known.has(other) && dirname(other) === dirname(path));
  return others.length === 1 ? run.view(others[0] ?? "") : file;
}

/** The paths of `after` at which two versions of one record differ, member by member. */
function* unlike(before: Json | undefined, after: Json, path: Path): Generator<Path> {
  const areAlike = isJsonObject(after)
    ? isJsonObject(before) && !isScalar(after)
    : Array.isArray(after) && Array.isArray(before) && after.length === before.length;
  if (!areAlike) return yield* Bun.deepEquals(before, after) ? [] : [path];
  for (const [key, member] of Object.entries(after as object)) {
    const step = Array.isArray(after) ? Number(key) : key;
    yield* unlike(valueAt(before ?? null, [step]), member, [...path, step]);
  }
}

/** Paths lead into the solution's view, unless they are said to be the seed's. */
export class Noise {
  /** What another right run has otherwise, or lacks. */
  readonly varying = new PathSet();
  /** The members that another right run has elsewhere. */
  readonly moving = new PathSet();
  /** For a varying text, what the other runs have in its place. */
  readonly otherTexts = new Map<string, string[]>();
  /** The shapes at which any run differs. */
  readonly shapes = new Set<string>();
  /** For each idle run, where the solution differs from it. */
  readonly #beyondIdle: PathSet[] = [];
  /** The seed's nodes that an idle run removes or moves as well, or that a right run keeps. */
  readonly #unneeded = new Set<string>();

  /** `base` is the seed's view, and `changes` lead from it to the solution's. */
  constructor(
    path: string,
    private readonly reading: Reading,
    private readonly base: Json | undefined,
    changes: readonly Difference[],
    homes: Homes,
  ) {
    const { seed, end, idles = [], replays = [], solutions = [] } = homes;
    for (const run of [...replays, ...solutions]) {
      const view = haveSameBytes(run, path, end, path) ? undefined : reading.viewOf(versionIn(run, path, homes));
      if (view !== undefined) this.#addRightRun(view, changes);
    }
    for (const run of idles) {
      const view = haveSameBytes(run, path, seed, path) ? undefined : reading.viewOf(run.view(path));
      if (view !== undefined) this.#addIdleRun(view);
    }
  }

  /** Whether an idle run has this node as the solution has it. */
  isAsIdle(path: Path): boolean {
    return this.#beyondIdle.some((beyond) => !beyond.touches(path));
  }

  /** Whether some run shows that the task is done without this removal or move. */
  isUnneeded({ kind, oldPath = [] }: Difference): boolean {
    return this.#unneeded.has(kind + pathKey(oldPath));
  }

  #noteShapes(before: Json, after: Json, differences: readonly Difference[]): void {
    for (const { oldPath = [], newPath } of differences)
      this.shapes.add((newPath ? shapesAlong(after, newPath) : shapesAlong(before, oldPath)).at(-1) ?? "");
  }

  #addRightRun(other: Json, changes: readonly Difference[]): void {
    const { format, view } = this.reading;
    const differences = changesBetween(format, other, view);
    this.#noteShapes(other, view, differences);
    const removals = differences.filter(({ kind }) => kind === "removed");
    const removedFrom = Map.groupBy(removals, ({ otherParent = [] }) => pathKey(otherParent));
    for (const { kind, oldPath, newPath } of differences) {
      if (!newPath) continue;
      if (kind === "moved") {
        this.moving.add(newPath);
        continue;
      }
      // A record under another random id looks like one that went and one that came.
      const twin = oldPath ?? removedFrom.get(pathKey(newPath.slice(0, -1)))?.shift()?.oldPath;
      const before = twin && valueAt(other, twin);
      for (const path of unlike(before, valueAt(view, newPath) ?? null, newPath)) {
        this.varying.add(path);
        const text = valueAt(before ?? null, path.slice(newPath.length));
        this.otherTexts.getOrInsert(pathKey(path), []).push(typeof text === "string" ? text : "");
      }
    }
    const needed = changes.filter(({ kind }) => kind === "removed" || kind === "moved");
    if (this.base === undefined || needed.length === 0 || differences.length === 0) return;
    const keyOf = ({ kind, oldPath = [] }: Difference) => kind + pathKey(oldPath);
    const shared = new Set(changesBetween(format, this.base, other).map(keyOf));
    for (const key of needed.map(keyOf)) if (!shared.has(key)) this.#unneeded.add(key);
  }

  #addIdleRun(idle: Json): void {
    const { format, view } = this.reading;
    this.#beyondIdle.push(new PathSet(changesBetween(format, idle, view).map(({ newPath }) => newPath)));
    if (this.base === undefined) return;
    const own = changesBetween(format, this.base, idle);
    this.#noteShapes(this.base, idle, own);
    for (const { kind, oldPath } of own) if (oldPath) this.#unneeded.add(kind + pathKey(oldPath));
  }
}
