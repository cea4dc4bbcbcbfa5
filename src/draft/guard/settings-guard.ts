import { isJsonObject, type Json } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { formatPlace, keySegment } from "../../views/pointer/syntax";
import { isScalar, namesAlong } from "../../views/tree/nodes";
import { partsOf } from "../../views/tree/parts";
import { pathKey } from "../../views/tree/paths";
import { type Format, isTagged, type Path, valueAt } from "../../views/view";
import { wordsOf } from "../prompt/words";
import { isChoice, isOption, isPlainValue, isSwitch, type Sign, signAmong } from "../signs";
import { isPassingSwitch, namesPassingState } from "../study/asked-settings";
import { Allowances, type Guard } from "./allowances";
import type { GuardSources } from "./file-guard";
import { passingAll } from "./objections";
import { defaultChoices } from "./schema-defaults";

/** An application that writes more keys than this unasked keeps its own affairs here, and may add more at any time. */
const MOST_KEYS_OF_A_QUIET_FILE = 40;
const MOST_DEFAULTS = 150;

const isCoordinate = (name: string, value: Json): boolean =>
  /^\d/.test(textOf(value) ?? "") && /^(?:x|y|left|top|width|height|pos|offset)$/.test(wordsOf(name).at(-1) ?? "");

/** The values under keys, and lists as single values. */
function* settingsIn(node: Json, path: Path = []): Generator<Path> {
  if (!isJsonObject(node) || isTagged(node)) return yield path;
  for (const [key, member] of Object.entries(node)) yield* settingsIn(member, [...path, key]);
}

export const isKeyed = (format: Format | undefined): boolean =>
  format === "keyfile" || format === "dconf" || format === "json";

/**
 * Guards the preferences in a file of keys: those that the seed holds, and the switches that every run wrote alike.
 * Undefined when there is nothing to guard.
 */
export function settingsGuard(file: string, sources: GuardSources): Guard | undefined {
  const { seed, rights, idles, scene } = sources;
  const homes = [...rights, ...idles].filter((home) => home.view(file).state === "file");
  const { format = "json" } = partsOf((rights[0] ?? seed).view(file)).get("") ?? {};
  const [inSeed = null, ...inRuns] = [seed, ...homes].map((home) => partsOf(home.view(file)).get("")?.view ?? null);
  const requirements = sources.requirements.filter((requirement) => requirement.file === file);
  const edited = requirements.flatMap(({ edits }) => edits.map(({ newPath, oldPath = [] }) => newPath ?? oldPath));
  const paths = [
    ...new Map(
      [inSeed, ...inRuns]
        .flatMap((view) => (view === null ? [] : [...settingsIn(view)]))
        .map((path) => [pathKey(path), path]),
    ).values(),
  ];
  const placeOf = (path: Path): string => formatPlace(path.map(keySegment));
  const isPassing = (names: string[], value: Json): boolean => {
    // Where a bar stands is a preference. Where a window stands is not, though it may stand at 0.
    const isPlacement = isOption(textOf(value) ?? "") && !isCoordinate(names.at(-1) ?? "", value);
    const signs: Sign[] = ["view", "history", "time", "upkeep", ...(isPlacement ? [] : ["geometry" as const])];
    return namesPassingState(names, scene.prompt) || signAmong(names, signs, scene.prompt) !== undefined;
  };

  const isPassingItself = (name: string, value: Json): boolean =>
    isSwitch(textOf(value) ?? "") && !isCoordinate(name, value)
      ? isPassingSwitch(name, scene.prompt)
      : isPassing([name], value);

  const isPassingAt = (names: string[], value: Json): boolean =>
    isPassing(isSwitch(textOf(value) ?? "") ? names.filter((name) => !/^windows?$/i.test(name)) : names, value);
  // Of fonts, colours and the like, only those that an idle run wrote too are known not to follow from the route.
  const isKnownPreference = (path: Path, value: Json): boolean =>
    isChoice(textOf(value) ?? "") ||
    (isPlainValue(textOf(value) ?? "") &&
      inRuns.slice(rights.length).some((view) => valueAt(view, path) !== undefined));

  const allowances = new Allowances();
  for (const place of requirements.flatMap(({ places }) => places)) allowances.except.add(place);
  const groupOf = (path: Path): string => placeOf(path.slice(0, format === "json" ? 1 : 2));
  const editedGroups = new Set(edited.map(groupOf));
  const groups = new Set(editedGroups);
  const isQuiet = paths.filter((path) => valueAt(inSeed, path) === undefined).length <= MOST_KEYS_OF_A_QUIET_FILE;
  const written: [Path, Json][] = [];
  for (const path of paths) {
    const [seeded, values] = [valueAt(inSeed, path), inRuns.map((view) => valueAt(view, path))];
    const held = [seeded, ...values].filter((value) => value !== undefined);
    const [value = null] = held;
    const names = namesAlong(format, inSeed, path);
    // Under "window" or "state" a switch is as often a preference as not; only its own name tells against it.
    const isSteady =
      held.every((each) => Bun.deepEquals(each, value)) &&
      !(editedGroups.has(groupOf(path)) ? isPassingItself(names.at(-1) ?? "", value) : isPassingAt(names, value));
    if (isSteady && seeded !== undefined) {
      groups.add(groupOf(path));
      if (values.includes(undefined)) allowances.defaults.set(placeOf(path), value);
    } else if (isSteady && requirements.length > 0 && isScalar(value) && isKnownPreference(path, value))
      written.push([path, value]);
    else if (seeded !== undefined || (isQuiet && held.some((each) => isSwitch(textOf(each) ?? ""))))
      allowances.except.add(placeOf(path));
  }
  const rank = ([path, value]: [Path, Json]): number =>
    Number(!isChoice(textOf(value) ?? "")) * 4 +
    Number(!editedGroups.has(groupOf(path))) * 2 +
    Number(!isSwitch(textOf(value) ?? ""));
  for (const [path, value] of written.toSorted((left, right) => rank(left) - rank(right)).slice(0, MOST_DEFAULTS)) {
    allowances.defaults.set(placeOf(path), value);
    groups.add(groupOf(path));
  }
  if (groups.size === 0) return undefined;

  // A dconf key exists only once it is set, so the damage may be in a folder beside the one that was edited.
  const neighbours = edited.flatMap(([top = "", group]) => {
    const parent = String(group).replace(/[^/]*$/, "");
    return format === "dconf" && parent.split("/").length > 4 ? [`${placeOf([top, parent])}*`] : [];
  });
  const within = [...new Set([...neighbours, ...groups])].filter(
    (place) => !neighbours.some((glob) => place !== glob && place.startsWith(glob.slice(0, -1))),
  );
  const isWithin = (place: string): boolean =>
    within.some((group) => `${place}/`.startsWith(group.endsWith("*") ? group.slice(0, -1) : `${group}/`));
  if (format === "dconf" && requirements.length > 0) {
    const folders = edited.map(([, group]) => String(group).split("/").slice(0, 3).join("/"));
    for (const { group, key, value } of defaultChoices(folders)) {
      const path = ["groups", group, key];
      if (!isWithin(placeOf(path)) || valueAt(inSeed, path) !== undefined) continue;
      if (!/^(?:true|false)$/.test(value)) {
        // Other values also measure windows and remember choices, so only a name that shows none of that is a preference's.
        const isSteady = inRuns.every((view) => (valueAt(view, path) ?? value) === value);
        if (isSteady && !isPassing([group.replace(/.*\//, ""), key], value))
          allowances.defaults.getOrInsert(placeOf(path), value);
      } else if (isPassingItself(key, value)) allowances.except.add(placeOf(path));
      else allowances.defaults.getOrInsert(placeOf(path), value);
    }
  }
  const spellsSwitchesAsDigits = requirements.some(({ edits }) =>
    edits.some(
      ({ kind, after, stated }) => kind === "added" && stated.length === 0 && (after === "0" || after === "1"),
    ),
  );
  const guard = (): Guard => {
    const { except, ...fields } = allowances.fields();
    const new_keys = isQuiet && requirements.length > 0 ? (spellsSwitchesAsDigits ? "digits" : "switches") : "none";
    return {
      kind: "unchanged",
      file,
      within,
      new_keys,
      ...(except?.some(isWithin) && { except: except.filter(isWithin) }),
      ...fields,
    };
  };
  return passingAll(guard, allowances, homes, sources);
}
