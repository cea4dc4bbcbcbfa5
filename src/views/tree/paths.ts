import type { Path } from "../view";

export const pathKey = (path: Path): string => JSON.stringify(path);

/** Values by their path into a view. */
export class PathMap<Value> {
  #value: Value | undefined;
  #below: Map<string | number, PathMap<Value>> | undefined;

  set(path: Path, value: Value): void {
    let node: PathMap<Value> = this;
    for (const step of path) {
      node.#below ??= new Map();
      node = node.#below.getOrInsertComputed(step, () => new PathMap());
    }
    node.#value = value;
  }

  /** The node at a path, or the first on the way that has a value. */
  #reach(path: Path): PathMap<Value> | undefined {
    let node: PathMap<Value> | undefined = this;
    for (const step of path) if (node && node.#value === undefined) node = node.#below?.get(step);
    return node;
  }

  /** The value at this path or above it. */
  covering(path: Path): Value | undefined {
    const node = this.#reach(path);
    return node === undefined ? undefined : node.#value;
  }

  /** Whether there is a value at this path, above it or below it. */
  touches(path: Path): boolean {
    const node = this.#reach(path);
    return node !== undefined && (node.#value !== undefined || node.#below !== undefined);
  }
}

/** Marked nodes of one view. */
export class PathSet extends PathMap<true> {
  constructor(paths: Iterable<Path | undefined> = []) {
    super();
    for (const path of paths) if (path) this.add(path);
  }

  add(path: Path): void {
    this.set(path, true);
  }

  /** Whether the node, or one that holds it, is marked. */
  covers(path: Path): boolean {
    return this.covering(path) === true;
  }
}
