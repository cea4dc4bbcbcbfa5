import type { Path } from "../view";

interface Branch {
  marked: boolean;
  below: Map<string | number, Branch>;
}

export const pathKey = (path: Path): string => JSON.stringify(path);

/** Marked nodes of one view. */
export class PathSet {
  readonly #root: Branch = { marked: false, below: new Map() };

  constructor(paths: Iterable<Path | undefined> = []) {
    for (const path of paths) if (path) this.add(path);
  }

  add(path: Path): void {
    let branch = this.#root;
    for (const step of path) {
      const next = branch.below.get(step) ?? { marked: false, below: new Map() };
      branch.below.set(step, next);
      branch = next;
    }
    branch.marked = true;
  }

  /** Whether the node, or one that holds it, is marked. */
  covers(path: Path): boolean {
    return this.#follow(path) === "covered";
  }

  /** Whether the node is covered or holds a marked one. */
  touches(path: Path): boolean {
    return this.#follow(path) !== "apart";
  }

  #follow(path: Path): "covered" | "holds" | "apart" {
    let branch: Branch | undefined = this.#root;
    for (const step of path) {
      if (branch.marked) return "covered";
      branch = branch.below.get(step);
      if (!branch) return "apart";
    }
    return branch.marked ? "covered" : branch.below.size > 0 ? "holds" : "apart";
  }
}
