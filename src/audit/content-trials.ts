import { type Freed, fileChecksOf } from "../checks/task/check-schema";
import type { Json } from "../core/json";
import type { Difference } from "../views/diff/change";
import { Locator } from "../views/diff/locator";
import { isScalar } from "../views/tree/leaves";
import { PathSet, pathKey } from "../views/tree/paths";
import { type Path, valueAt } from "../views/view";
import { roleOfView, shapesAlong, sizeOf } from "./content";
import { Freedom, pathsAt, UNKNOWN } from "./freed";
import { haveSameContent } from "./grading";
import { alteration, damage, type Mutation, misplace, spoil, undo, undone } from "./mutations";
import { missedPieces, piecesOf } from "./near-miss";
import { changesBetween, Noise } from "./noise";
import type { Reading } from "./reading";
import { coarseToFine, inTurn } from "./sampling";
import type { Excuse } from "./schema";
import { type AuditedFile, type Homes, isCalibrated } from "./scope";
import { type Site, Sites, sortSites } from "./sites";
import type { Series, Trial } from "./trial";

/** Of one shape, such as the cells of a sheet. No budget reaches further. */
const MOST_SITES = 2048;
const MOST_FREED_SITES = 2;
const MOST_UNDONE_TOGETHER = 64;
/** A shorter text that varies is one id or one time. A longer one may hold the task's words beside such a piece. */
const isComposite = (text: string): boolean => text.length >= 60 && text.includes(" ");

/** The alterations of what one file holds. */
export class ContentTrials {
  readonly size: number;
  readonly #view: Json;
  /** The seed's view. Undefined for a file that is new, or that had another format. */
  readonly #base: Json | undefined;
  readonly #changes: Difference[];
  readonly #changed: PathSet;
  readonly #noise: Noise;
  readonly #freedom: Freedom;
  readonly #zones = {
    changed: new Sites(MOST_SITES),
    /** What a check leaves out, and so the likeliest place of a hole. */
    excepted: new Sites(MOST_SITES),
    around: new Sites(MOST_SITES),
    freed: new Sites(MOST_FREED_SITES),
  };

  constructor(
    private readonly file: AuditedFile,
    private readonly reading: Reading,
    declared: readonly Freed[],
    private readonly homes: Homes,
  ) {
    const { format, view } = reading;
    const base = file.isTouched ? reading.viewOf(homes.seed.view(file.path)) : view;
    [this.#view, this.#base, this.size] = [view, base, sizeOf(view)];
    this.#changes = base === undefined || base === view ? [] : changesBetween(format, base, view);
    const written = this.#changes.map(({ kind, newPath }) => (kind === "moved" ? undefined : newPath));
    this.#changed = new PathSet(base === undefined ? [[]] : written);
    this.#noise = new Noise(file.path, reading, base, this.#changes, homes);
    const testsRuns = file.isDocument && isCalibrated(homes);
    this.#freedom = new Freedom(declared, reading, this.#noise, this.#changed, testsRuns);

    const places = fileChecksOf(file.readers).flatMap((check) => ("except" in check && check.except) || []);
    const excepted = pathsAt(places, format, view);
    const zones = this.#zones;
    sortSites(view, roleOfView(format), (path) => {
      if (this.#freedom.at(path)) return zones.freed;
      if (this.#changed.covers(path)) return zones.changed;
      if (this.#changed.touches(path) || !(file.isDocument || file.readers.length > 0)) return undefined;
      return excepted.covers(path) ? zones.excepted : zones.around;
    });
  }

  get isWhole(): boolean {
    const { changed, excepted, around } = this.#zones;
    return changed.isWhole && excepted.isWhole && around.isWhole;
  }

  /** Why the file may go, or hold anything. */
  get excuseOfAll(): Excuse | undefined {
    return this.#freedom.ofWhole([], roleOfView(this.reading.format));
  }

  /** Why the file may stay as the seed has it. `same` where its content has not changed. */
  get excuseOfChanges(): Excuse | "same" | undefined {
    const base = this.#base;
    if (base === undefined) return this.excuseOfAll;
    let excuse: Excuse | "same" | undefined = "same";
    for (const change of this.#changes) excuse &&= this.#freedom.ofChange(change, base);
    return excuse;
  }

  series(): Series[] {
    const { changed, excepted, around } = this.#zones;
    return [
      this.#ofChanges(),
      ...[changed, excepted, around].map((sites) => this.#ofSites(sites)),
      this.#ofComposites(),
    ];
  }

  /** Alterations of freed places, to show what passes there. */
  examples(): Series {
    return this.#ofSites(this.#zones.freed);
  }

  #trial(mutation: Mutation, excuse: Excuse | undefined, isOrderAsked = false): Trial {
    const { file, reading } = this;
    const { kind, path, addedAt, when } = mutation;
    const view = mutation.altered();
    const altered = reading.fileWith(view);
    // The readers ignore the order of named records, which a solution that sorts them must not be allowed to.
    const isSame = () =>
      isOrderAsked
        ? Bun.deepEquals(view, this.#view)
        : haveSameContent(file.path, altered, reading.fileWith(this.#view));
    const judge = () =>
      isSame()
        ? "same"
        : (excuse ??
          (addedAt && this.#freedom.declaredAt(addedAt, "additions", view)) ??
          (file.isDocument || isCalibrated(this.homes) ? undefined : UNKNOWN));
    const place = () => new Locator(this.#view).pointerOf(path);
    return { kind, file, altered, cost: this.size, when, place, excuse, judge };
  }

  #excuseOf({ path, aspect }: Mutation, { role }: Pick<Site, "role">): Excuse | undefined {
    return aspect === "removal" ? this.#freedom.ofWhole(path, role) : this.#freedom.at(path, aspect);
  }

  *#ofSites(sites: Sites): Generator<Trial> {
    const [view, { isDocument }] = [this.#view, this.file];
    const edits = this.#changes.filter(({ kind }) => kind === "changed");
    const olds = new Map(
      sites === this.#zones.changed ? edits.map((each) => [pathKey(each.newPath ?? []), each.before]) : [],
    );
    const isKept = (path: Path) => !this.#changed.touches(path) && !this.#freedom.at(path, "order");
    for (const site of sites) {
      const mutations = this.#changed.covers(site.path)
        ? spoil(view, site, olds.get(pathKey(site.path)), isDocument)
        : damage(view, site, isKept, isDocument);
      for (const mutation of mutations) {
        const excuse = this.#excuseOf(mutation, site);
        if (sites === this.#zones.freed ? excuse : !excuse) yield this.#trial(mutation, excuse);
      }
    }
  }

  /** The words that every right run has in a long text that varies, such as a list of alarms with their random ids. */
  *#ofComposites(): Generator<Trial> {
    for (const [key, others] of this.#noise.otherTexts) {
      const path = JSON.parse(key) as Path;
      const text = valueAt(this.#view, path);
      if (typeof text !== "string" || !isComposite(text) || !this.#changed.covers(path)) continue;
      const known = others.map(piecesOf);
      const declared = this.#freedom.declaredAt(path, "value");
      if ((declared && declared.by !== "run") || this.#noise.isAsIdle(path)) continue;
      const isShared = (piece: string) =>
        /\p{L}{4}/u.test(piece) && /[^a-f]/i.test(piece) && known.every((pieces) => pieces.has(piece));
      for (const miss of missedPieces(text, isShared))
        yield this.#trial(
          alteration("alter_value", this.#view, path, miss),
          this.file.isDocument ? undefined : declared,
        );
    }
  }

  *#ofChanges(): Generator<Trial> {
    const [view, base] = [this.#view, this.#base];
    if (base === undefined) return;
    const needed = this.#changes.filter((change) => !this.#freedom.ofChange(change, base));
    yield* this.#halfDone(needed, base);
    const shapeOf = ({ kind, oldPath = [], newPath }: Difference) =>
      kind + (newPath ? shapesAlong(view, newPath) : shapesAlong(base, oldPath)).at(-1);
    for (const change of inTurn(Map.groupBy(needed, shapeOf).values().map(coarseToFine))) {
      yield this.#trial(undo(view, base, change), undefined, change.kind === "moved" && this.file.isDocument);
      if (!this.file.isDocument) continue;
      for (const mutation of misplace(view, base, change))
        if (!this.#excuseOf(mutation, { role: "data" })) yield this.#trial(mutation, undefined);
    }
  }

  /** From the last change backwards, so that each path still leads to its node. */
  *#halfDone(needed: readonly Difference[], base: Json): Generator<Trial> {
    const written = needed.filter(
      ({ kind, newPath }) =>
        kind !== "moved" && newPath && (kind === "added" || isScalar(valueAt(this.#view, newPath))),
    );
    const rest = written.slice(Math.max(written.length >> 1, written.length - MOST_UNDONE_TOGETHER));
    if (rest.length < 2) return;
    const mutation: Mutation = {
      kind: "half_done",
      path: rest[0]?.newPath ?? [],
      aspect: "value",
      when: () => `the last ${rest.length} of its ${written.length} changes are not made`,
      altered: () => rest.reduceRight((view, change) => undone(view, base, change), this.#view),
    };
    yield this.#trial(mutation, undefined);
  }
}
