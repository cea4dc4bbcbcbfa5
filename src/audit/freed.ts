import { guardedNames } from "../checks/guarded-files";
import { type Freed, treePathOf } from "../checks/task/check-schema";
import type { Json } from "../core/json";
import type { Difference } from "../views/diff/change";
import { numeralsOf } from "../views/formats/table";
import { sameAcrossSaves } from "../views/numerals";
import { resolvePlace } from "../views/pointer/resolve";
import { isScalar } from "../views/tree/leaves";
import { PathSet } from "../views/tree/paths";
import { type Format, type Path, valueAt } from "../views/view";
import { forEachMember, type Role, shapesAlong } from "./content";
import type { Noise } from "./noise";
import type { Reading } from "./reading";
import type { Excuse } from "./schema";

// Where a mutation may pass. What a check leaves out is no reason: that is what the audit is there to question.

export const VARIES: Excuse = { by: "run", because: "Another right run has it otherwise." };
export const OWN_DOING: Excuse = { by: "run", because: "The application writes it without the task being done." };
export const UNKNOWN: Excuse = {
  by: "unknown",
  because: "It is in a hidden file, where only an idle run and a replay tell a preference from remembered state.",
};

/** The declarations whose file, folder or glob takes in this path. */
export const freedIn = (declared: readonly Freed[], path: string): Freed[] =>
  declared.filter(({ file }) => {
    const except_files = [treePathOf(file) || "**"];
    return guardedNames({ kind: "unchanged", file: ".", except_files }, "", [path]).length === 0;
  });

export function pathsAt(places: readonly string[], format: Format, view: Json): PathSet {
  const same = sameAcrossSaves(numeralsOf(format, view));
  return new PathSet(places.flatMap((place) => resolvePlace(view, place, same)));
}

/** What a mutation does to a node. */
export type Aspect = NonNullable<Freed["only"]> | "value";

/** Says why a node of one file is free. */
export class Freedom {
  readonly #resolved = new WeakMap<object, Map<Freed, PathSet>>();

  /** With `testsRuns`, a place that is said to be freed by a run is freed only if some run differs in that field. */
  constructor(
    private readonly declared: readonly Freed[],
    private readonly reading: Reading,
    private readonly noise: Noise,
    /** What the solution added or changed. */
    private readonly changed: PathSet,
    private readonly testsRuns: boolean,
  ) {}

  /** By the task's declarations alone, in the solution's view or in another version's. */
  declaredAt(path: Path, aspect: Aspect, view = this.reading.view): Excuse | undefined {
    if (this.declared.length === 0) return undefined;
    const sets = isScalar(view) ? new Map<Freed, PathSet>() : this.#resolved.getOrInsert(view as object, new Map());
    return this.declared.find((freed) => {
      if (freed.only !== undefined && freed.only !== aspect) return false;
      const paths = sets.getOrInsertComputed(freed, () => pathsAt(freed.places ?? [""], this.reading.format, view));
      if (!paths.covers(path)) return false;
      const isTested = freed.by === "run" && this.testsRuns;
      return !isTested || ["", ...shapesAlong(view, path)].some((shape) => this.noise.shapes.has(shape));
    });
  }

  /** Of a node of the solution. */
  at(path: Path, aspect: Aspect = "value"): Excuse | undefined {
    const { varying, moving } = this.noise;
    if (varying.covers(path) || (aspect === "order" && moving.covers(path))) return VARIES;
    if (aspect === "value" && this.changed.covers(path) && this.noise.isAsIdle(path)) return OWN_DOING;
    return this.declaredAt(path, aspect);
  }

  /** A node may go if it is free, or if all that it holds is. */
  ofWhole(path: Path, role: Role = "data", view = this.reading.view): Excuse | undefined {
    const own = view === this.reading.view ? this.at(path) : this.declaredAt(path, "value", view);
    if (own) return own;
    let [excuse, isHeld]: [Excuse | undefined, boolean] = [undefined, false];
    forEachMember(valueAt(view, path) ?? null, role, (member, memberRole, step) => {
      const isEmptyFrame = memberRole.startsWith("list of") && Object.keys(member ?? {}).length === 0;
      if (isHeld || isEmptyFrame) return;
      excuse = this.ofWhole([...path, step], memberRole, view);
      isHeld = excuse === undefined;
    });
    return excuse;
  }

  /** Why the solution need not make one of its changes to `base`, the seed's view. */
  ofChange(change: Difference, base: Json): Excuse | undefined {
    const { kind, oldPath = [], newPath = [] } = change;
    if (kind === "added" || kind === "changed") return this.ofWhole(newPath);
    if (this.noise.isUnneeded(change)) return OWN_DOING;
    return kind === "moved" ? this.at(newPath, "order") : this.ofWhole(oldPath, "data", base);
  }
}
