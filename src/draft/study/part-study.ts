import type { ViewSource } from "../../checks/view-source";
import type { Json } from "../../core/json";
import { type Delta, deltasBetween } from "../../views/tree/deltas";
import { counterpart, emptyLike, type Part, partsOf } from "../../views/tree/parts";
import { PathSet, pathKey } from "../../views/tree/paths";
import type { ChangedFile } from "./files";
import type { Runs } from "./runs";

/** One part of a changed file, held against the other runs. */
export interface PartStudy extends Part {
  file: ChangedFile;
  /** What the demonstration is measured from: an idle run where one saved, since it shares the rewriting. */
  base: Json;
  /** Whether an idle run saved this part, and so showed how the application rewrites it. */
  idleSaved: boolean;
  /** False when neither the seed nor an idle run has the part, so that all of it is new. */
  hasBase: boolean;
  replays: Json[];
  /** From `base` to the demonstration, without what the seed or an idle run holds too. */
  deltas: Delta[];
  /** Nodes of the demonstration's view that a replay wrote differently. */
  volatile: PathSet;
  /** Nodes of `base` that change when the application is merely used. */
  restless: PathSet;
}

function studyPart(part: Part, file: ChangedFile, seed: Json | undefined, idles: Json[], replays: Json[]): PartStudy {
  const between = (before: Json, after: Json): Delta[] => deltasBetween(part, before, after);
  const starts = [...idles, seed ?? emptyLike(part)].map((view) => ({ view, deltas: between(view, part.view) }));
  // With no seed an idle run is always the nearer; otherwise the fewest differences tell who shares the rewriting.
  const base = (seed === undefined && idles.length > 0 ? starts.slice(0, -1) : starts).reduce((best, start) =>
    start.deltas.length < best.deltas.length ? start : best,
  );
  const others = starts.filter((start) => start !== base);
  const newEverywhere = others.map(({ deltas }) => new PathSet(deltas.map(({ newPath }) => newPath)));
  const drift = others.flatMap(({ view }) => between(view, base.view).map((delta) => ({ ...delta, from: view })));
  const notInSeed = new PathSet(
    drift.filter(({ kind, from }) => kind === "added" && from === seed).map(({ newPath }) => newPath),
  );
  const droppedWhenIdle = new PathSet(
    drift.filter(({ kind, from }) => kind === "added" && idles.includes(from)).map(({ newPath }) => newPath),
  );
  const replayed = replays.flatMap((replay) => between(replay, part.view));
  // A list that a replay orders differently, as a hash table is, has no order to speak of.
  const shuffled = new Set(
    replayed.filter(({ kind }) => kind === "moved").map(({ newPath = [] }) => pathKey(newPath.slice(0, -1))),
  );
  const isShuffle = ({ kind, newPath = [], oldPath = [] }: Delta): boolean =>
    kind === "moved" && [newPath, oldPath].some((path) => shuffled.has(pathKey(path.slice(0, -1))));
  return {
    ...part,
    file,
    base: base.view,
    hasBase: seed !== undefined || idles.length > 0,
    idleSaved: idles.some((view) => !Bun.deepEquals(view, seed)),
    replays,
    deltas: base.deltas
      .filter((delta) => !isShuffle(delta))
      .filter(({ newPath, oldPath = [] }) =>
        newPath
          ? newEverywhere.every((paths) => paths.touches(newPath))
          : !notInSeed.covers(oldPath) && !droppedWhenIdle.covers(oldPath),
      ),
    volatile: new PathSet(replayed.filter(({ kind }) => kind !== "moved").map(({ newPath }) => newPath)),
    restless: new PathSet(
      drift.filter(({ kind, unit }) => kind === "changed" && unit !== "runs").map(({ newPath }) => newPath),
    ),
  };
}

export function studyFile(file: ChangedFile, runs: Runs): PartStudy[] {
  const read = (homes: readonly ViewSource[], path: string) => homes.map((home) => partsOf(home.view(path)));
  const seeds = file.origin === undefined ? [] : read([runs.seed], file.origin);
  const [idles, replays] = [read(runs.idles, file.origin ?? file.path), read(runs.replays, file.path)];
  return [...partsOf(runs.end.view(file.path)).values()].map((part) => {
    const viewsIn = (versions: Map<string, Part>[]): Json[] =>
      versions.map((parts) => counterpart(part, parts)).filter((view) => view !== undefined);
    return studyPart(part, file, viewsIn(seeds)[0], viewsIn(idles), viewsIn(replays));
  });
}
