import { unchangedDifferences } from "../../checks/kinds/unchanged";
import type { ViewSource } from "../../checks/view-source";
import type { Json } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { formatPlace, keySegment, selectorSegment } from "../../views/pointer/syntax";
import { factsOf } from "../../views/tree/nodes";
import { counterpart, emptyLike, type Part, partsOf } from "../../views/tree/parts";
import { holdsRandomId } from "../../views/tree/values";
import { valueAt } from "../../views/view";
import { locateInEnd, placeIn, type Requirement } from "../require/requirement";
import { isSettingsEntry, signAmong } from "../signs";
import type { Edit } from "../study/edits";
import type { Scene } from "../study/runs";
import { Allowances, type Guard } from "./allowances";
import { differencesIn, passingAll, viewOf } from "./objections";
import { allowRun, rootPlace } from "./part-guard";
import { passingPlaces } from "./shapes";

/** What guards are made from: they must pass every one of these homes. */
export interface GuardSources {
  seed: ViewSource;
  /** The demonstration first. */
  rights: readonly ViewSource[];
  idles: readonly ViewSource[];
  requirements: readonly Requirement[];
  scene: Scene;
}

/** A part that needs more places than this was rewritten from top to bottom. */
const MOST_PLACES_PER_PART = 60;
const MOST_PLACES_PER_OTHER_ENTRY = 8;
/** A guard that lists more changes than this would be as long as the file. */
const MOST_CHANGES_GUARDED = 1000;

function entryPlace({ prefix, entry }: Part): string {
  const folder = entry.slice(0, entry.lastIndexOf("/") + 1);
  if (folder === "" || !holdsRandomId(entry) || prefix.length > 3) return formatPlace(prefix.slice(0, -1));
  return formatPlace([keySegment("entries"), selectorSegment([{ field: "name", operator: "^=", value: folder }])]);
}

export function commentsSurvive(check: Guard, homes: readonly ViewSource[], seed: ViewSource): boolean {
  return homes.every((home) =>
    unchangedDifferences(check, { home, seed }).differences.every(({ scope }) => scope !== "comment"),
  );
}

function allowPart(
  entry: string,
  bare: Guard,
  versions: { home: ViewSource; parts: Map<string, Part>; isIdle: boolean }[],
  required: readonly string[],
  sources: GuardSources,
): Allowances {
  const { scene } = sources;
  const isDocument = scene.roleOf(bare.file) === "document";
  const seedFile = sources.seed.view(bare.from ?? bare.file);
  const seedParts = partsOf(seedFile);
  const present = versions.flatMap((version) =>
    [version.parts.get(entry)].filter((part) => part !== undefined).map((part) => ({ ...version, part })),
  );
  const sample = present[0]?.part ?? (seedParts.get(entry) as Part);
  const seed = counterpart(sample, seedParts);
  const own = required.filter((place) => place.startsWith(`${formatPlace(sample.prefix)}/`));
  const start = (): Allowances => {
    const allowances = new Allowances();
    for (const place of own) allowances.except.add(place);
    return allowances;
  };
  const allowances = start();
  const isAside = own.length === 0 && (signAmong([entry], ["view", "upkeep"], scene.prompt) || isSettingsEntry(entry));
  const comesAndGoes =
    seed === undefined || present.length < versions.length || present.some(({ part }) => part.format !== sample.format);
  if (
    entry !== "" &&
    (isAside || comesAndGoes || (sample.format === "binary" && present.some(({ part }) => part.view !== seed)))
  ) {
    allowances.except.add(entryPlace(sample));
    return allowances;
  }
  const isListing =
    signAmong([entry], ["about"], scene.prompt) && sample.format === "xml" && !textOf(valueAt(sample.view, ["root"]));
  if (isListing && own.length === 0) {
    allowances.except.add(entryPlace(sample));
    return allowances;
  }
  const rightViews = present.filter(({ isIdle }) => !isIdle).map(({ part }) => part.view);
  for (const segments of passingPlaces(sample, scene.prompt)) allowances.except.add(placeIn(sample, segments));
  for (const { part, home, isIdle } of present) {
    const whole = {
      seed: viewOf(seedFile),
      run: viewOf(home.view(bare.file)),
      seedPath: seedParts.get(entry)?.path ?? [],
    };
    const guard = { ...bare, within: [formatPlace(part.prefix)], ...allowances.fields() };
    const differences = differencesIn(guard, home, sources.seed, part.path.length);
    allowRun(
      { part, seed: seed ?? emptyLike(part), whole, differences, rightViews, isIdle, isDocument },
      allowances,
      scene,
    );
  }
  if (
    !isDocument ||
    sample.isResolved ||
    sample.format !== "xml" ||
    allowances.size - own.length <=
      (own.length > 0 || entry === "" ? MOST_PLACES_PER_PART : MOST_PLACES_PER_OTHER_ENTRY)
  )
    return allowances;
  if (!textOf(valueAt(sample.view, ["root"])) && own.length > 0) return allowances;
  const coarse = start();
  coarse.asText.add(rootPlace(sample));
  return coarse;
}

/** A record that is edited by making it anew lands elsewhere in its list. Where records have names, that is no damage. */
function namedListsAround({ part, kind, newPath = [] }: Edit, { prompt }: Scene): string[] {
  const hasName = (member: Json): boolean =>
    factsOf(member, 6).some(({ name, isText, names }) => isText && names.length === 1 && /^names?$/i.test(name));
  const depth = newPath.findLastIndex(
    (step, at) => typeof step === "number" && hasName(valueAt(part.view, newPath.slice(0, at + 1)) ?? null),
  );
  return kind === "changed" && depth >= 0 && !part.isAllContent
    ? [placeIn(part, locateInEnd(part, newPath.slice(0, depth), prompt))]
    : [];
}

/** The guard of one file that the seed holds, or that was made from `origin`. Undefined when none can hold. */
export function fileGuard(path: string, origin: string | undefined, sources: GuardSources): Guard | undefined {
  const { seed, rights, requirements, scene } = sources;
  const idles = origin === path ? sources.idles.filter((idle) => idle.view(path).state === "file") : [];
  const versions = [...rights, ...idles].map((home) => ({
    home,
    parts: partsOf(home.view(path)),
    isIdle: idles.includes(home),
  }));
  const seedFile = seed.view(origin ?? path);
  if (
    requirements.some(
      ({ file, edits, isWholeList }) =>
        file === path && !isWholeList && edits.some(({ part }) => part.deltas.length > MOST_CHANGES_GUARDED),
    )
  )
    return undefined;
  const required = requirements.filter(({ file }) => file === path).flatMap(({ places }) => places);
  const bare: Guard = {
    kind: "unchanged",
    file: path,
    ...(origin !== undefined && origin !== path && { from: origin }),
    ...(partsOf(seedFile).has("/document") && { resolved: true }),
  };
  const all = new Allowances();
  if (partsOf(seedFile).size === 0) for (const place of required) all.except.add(place);
  for (const entry of new Set(
    [...versions.map(({ parts }) => parts), partsOf(seedFile)].flatMap((parts) => [...parts.keys()]),
  )) {
    const part = allowPart(entry, bare, versions, required, sources);
    for (const list of ["except", "unordered", "asText", "asNumber"] as const)
      for (const place of part[list]) all[list].add(place);
    for (const [place, value] of part.defaults) all.defaults.set(place, value);
  }
  for (const edit of requirements.filter(({ file }) => file === path).flatMap(({ edits }) => edits)) {
    for (const place of namedListsAround(edit, scene)) all.unordered.add(place);
  }
  const homes = [...rights, ...idles];
  const comments = commentsSurvive({ ...bare, ...all.fields() }, homes, seed) ? {} : { comments: false };
  return passingAll(() => ({ ...bare, ...all.fields(), ...comments }), all, homes, sources);
}
