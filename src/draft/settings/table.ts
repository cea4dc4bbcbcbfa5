import { fitsPattern } from "../../checks/sameness/patterns";
import { isBookkeeping, isSwitch, SAYS_DEFAULT } from "../../checks/sameness/preferences";
import { canonicalJson, type Json } from "../../core/json";
import { isResaved } from "../../views/numerals";
import { textOf } from "../../views/pointer/match";
import { isScalar } from "../../views/tree/leaves";
import type { Document } from "../../views/view";
import { classify, type Ruling } from "../classify";
import type { Row } from "../row";
import type { Probes, Scene } from "../scene";
import { indexesWhere } from "../study";
import { differingPieces, merged, patternOf, randomPieces, stampPieces } from "../values/pieces";
import { type Setting, settingsIn } from "./flatten";

/** One file of settings in each home. Undefined where a home lacks it. */
export interface SettingsVersions extends Probes<Document | undefined> {
  file: string;
  seed: Document | undefined;
  end: Document | undefined;
  /** The places that the cleaning of a real home took out. */
  forgotten: readonly string[];
}

/** One setting, tabulated against the runs. */
export interface SettingRow {
  place: string;
  setting: Setting;
  row: Row;
  ruling: Ruling;
  seeded: Json | undefined;
  /** In the demonstration. */
  value: Json | undefined;
  /** Some run that has the file lacks it. */
  mayBeMissing: boolean;
  /** A list, or a text with a piece that differs from run to run: it is compared as a document is. */
  isCompound: boolean;
  /** A default that the application wrote out on the demonstration's route, or by chance. */
  comesWithRoute: boolean;
  /** Several runs without the task all wrote this value, so it equals a typed one only by chance. */
  isStock: boolean;
  /** The omit probes that hold something else, and those that hold what was there without the task. */
  lostIn: number[];
  undoneIn: number[];
}

export const spelled = (value: Json | undefined): string =>
  isScalar(value) ? (textOf(value) ?? "") : canonicalJson(value);

const same = (left: Json | undefined, right: Json | undefined): boolean =>
  Bun.deepEquals(left, right) || (typeof left === "string" && typeof right === "string" && isResaved(left, right));

/** What a person picks or types in a dialog: no path, no list and no serialized object. */
export const isPlain = (value: string): boolean =>
  isSwitch(value) || /^['"]?[\p{L}\d#-][\p{L}\d #._-]{0,39}['"]?$/u.test(value);

/** What is known of the documents beside the settings. */
export interface Beside {
  hasEditedDocument: boolean;
  /** Whether a value repeats a document's name, or what was entered in one. */
  echoes(value: string): boolean;
}

/** An application that writes more keys than this unasked keeps its own affairs in the file, and may add more on any route. */
const MOST_KEYS_OF_A_QUIET_FILE = 40;
/** Where this many numbered keys of one name differ in a replay, their numbers are handed out by chance. */
const FEWEST_SHUFFLED_KEYS = 5;

/** Fewer new keys than this may be the work of a step that no probe left out. */
const FEWEST_KEYS_OF_A_ROUTE = 5;

/** Such as `org.example.SpellChecker`: which of the installed components the application found. */
const CLASS_NAME = /^[a-z]+(?:\.[a-z]\w*)+\.[A-Z]\w+$/;

/** Such as `system_theme`: what a first start takes from the desktop that it finds, which an environment's is not. */
const FOLLOWS_DESKTOP = /\/system[^/]*$/i;
const DIGEST = /^(?!\/|.*\/[a-z]{3,}\/)(?=.*\d)[A-Za-z\d+/]{40,}=*$/;

const unnumbered = (place: string): string => place.replace(/\d+/g, "#");

const sectionOf = (place: string): string => place.slice(0, place.lastIndexOf("/"));

/** The sections of which a replay lacks many keys and has many others: which defaults are written there is chance. */
function chanceSections(end: Map<string, Setting>, replays: Map<string, Setting>[]): Set<string> {
  const beyond = (one: Map<string, Setting>, other: Map<string, Setting>): Set<string> => {
    const groups = Map.groupBy(new Set(one.keys()).difference(other), sectionOf);
    return new Set([...groups].flatMap(([section, { length }]) => (length >= FEWEST_KEYS_OF_A_ROUTE ? section : [])));
  };
  return new Set(replays.flatMap((replay) => [...beyond(end, replay).intersection(beyond(replay, end))]));
}

export function tabulateSettings(versions: SettingsVersions, beside: Beside, scene: Scene): SettingRow[] {
  const [seed, end] = [settingsIn(versions.seed), settingsIn(versions.end)];
  const [replays, idles] = [versions.replays.map(settingsIn), versions.idles.map(settingsIn)];
  const [omits, others] = [versions.omits.map(settingsIn), versions.others.map(settingsIn)];
  const all = new Map([...others, ...idles, ...replays, seed, end].flatMap((settings) => [...settings]));
  const seedText = versions.seed?.text ?? JSON.stringify(versions.seed?.view ?? null);
  const fileIsBusy = all.size - seed.size > MOST_KEYS_OF_A_QUIET_FILE;
  const varying = [...end].filter(([place, { value }]) =>
    replays.some((replay) => replay.has(place) && !same(replay.get(place)?.value, value)),
  );
  const shuffled = Map.groupBy(varying, ([place]) => unnumbered(place));
  const isInEveryOmit = ([place, { value }]: [string, Setting]): boolean =>
    ![seed, ...idles].some((run) => run.has(place)) &&
    scene.typed.in(spelled(value)).length === 0 &&
    omits.every((omit) => same(omit.get(place)?.value, value));
  const ofRoute = new Map(scene.omitsEveryGroup && omits.length > 1 ? [...end].filter(isInEveryOmit) : []);
  const byChance = chanceSections(end, replays);
  return [...all].map(([place, setting]): SettingRow => {
    const at = (settings: Map<string, Setting>): Json | undefined => settings.get(place)?.value;
    const [seeded, value] = [at(seed), at(end)];
    const text = spelled(value ?? setting.value);
    const isChanged = !same(seeded, value);
    const written = (runs: Map<string, Setting>[]): Json[] =>
      runs.flatMap((run) => (at(run) === undefined || same(at(run), seeded) ? [] : [at(run) as Json]));
    const [inIdles, inReplays] = [written(idles), written(replays).filter((other) => !same(other, value))];
    const isUndone = isChanged && replays.some((replay) => same(at(replay), seeded));

    // What is left of the value once the pieces that differ from run to run are taken out.
    const pieces = inReplays.map((other) =>
      typeof value === "string" && typeof other === "string" ? differingPieces(value, other, scene) : undefined,
    );
    const shapes =
      !scene.isCalibrated && isChanged
        ? [stampPieces(text, scene), randomPieces(text, (id) => seedText.includes(id))]
        : [];
    const generated = shapes.filter((each) => each !== undefined);
    const blanks = [...pieces, ...generated].reduce((left, right) => (right ? merged(left, right) : left), undefined);
    const pattern = blanks && patternOf(text, blanks);
    const fits = (other: Json | undefined): boolean =>
      pattern === undefined ? same(other, value) : typeof other === "string" && fitsPattern(other, pattern);
    const isTyped = scene.typed.in(text).length > 0;
    const isList = !isScalar(value) && inIdles.length === 0;
    const isOwnPattern = pattern !== undefined && ![seeded, ...inIdles].some(fits);
    const isTrusted = isTyped || (inIdles.length === 0 && pieces.every(Boolean));
    const hasSteadyPart = isChanged && (isList || (isOwnPattern && isTrusted));

    const comesWithRoute =
      (ofRoute.has(place) && (ofRoute.size >= FEWEST_KEYS_OF_A_ROUTE || SAYS_DEFAULT.test(text))) ||
      (byChance.has(sectionOf(place)) && seeded === undefined && !isTyped);
    const isMadeByIdleRun =
      comesWithRoute || (isChanged && idles.some((idle) => idle.size > 0 && same(at(idle), value)));
    const differsInRightRun = isChanged
      ? (inReplays.length > 0 && !hasSteadyPart && !(isTyped && pieces.includes(undefined) && inIdles.length === 0)) ||
        (isUndone && !isPlain(text) && !isTyped)
      : [...replays, ...others].some((run) => at(run) !== undefined && !same(at(run), setting.value));
    const movesAlone = inIdles.some((other) => !same(other, seeded !== undefined ? value : inIdles[0]));
    // An application may rewrite the seed's value as it loads it. The demonstration's is then still its own.
    const isOwnValue =
      isChanged && !isMadeByIdleRun && (isTyped || isPlain(text)) && inIdles.every((other) => same(other, inIdles[0]));
    const row: Row = {
      area: "settings",
      names: setting.names,
      isInRecord: false,
      value: text,
      change: isChanged && !isMadeByIdleRun ? "changed" : "none",
      differsInRightRun:
        differsInRightRun ||
        (!isTyped && (shuffled.get(unnumbered(place))?.length ?? 0) >= FEWEST_SHUFFLED_KEYS) ||
        (isMadeByIdleRun && written(others).some((other) => !same(other, value))),
      differsInIdleRuns: movesAlone && !isOwnValue,
      shows: {
        isCalibrated: scene.isCalibrated,
        hasIdles: idles.length > 0,
        looksGenerated: generated.length > 0 && !hasSteadyPart,
        fileIsBusy,
        comesOnClosing: versions.end?.format === "dconf" && others.some((run) => same(at(run), seeded)),
        isObscure:
          (seeded === undefined && idles.length === 0 && (text === "" || FOLLOWS_DESKTOP.test(place))) ||
          (beside.hasEditedDocument &&
            (!isPlain(text) || CLASS_NAME.test(text) || (/^\d+$/.test(text) && isBookkeeping(setting.names, text)))),
        isDigest: DIGEST.test(text) && (!seedText.includes(text) || (!isChanged && idles.length === 0)),
        echoesDocument: !isSwitch(text) && beside.echoes(text),
      },
    };
    const ruling = classify(row);
    const undoneIn = indexesWhere(omits, (omit) => [seeded, ...inIdles].some((other) => same(other, at(omit))));
    return {
      place,
      setting,
      row,
      ruling:
        ruling.is === "kept" && isMadeByIdleRun ? classify({ ...row, change: "changed", isMadeByIdleRun }) : ruling,
      seeded,
      value,
      mayBeMissing: [end, ...replays, ...idles, ...others].some(
        (run) => (run === end || run.size > 0) && at(run) === undefined,
      ),
      isCompound:
        value !== undefined &&
        (!isScalar(value) || blanks !== undefined || scene.localTexts.some((home) => text.includes(home))),
      comesWithRoute,
      isStock: idles.length > 1 && idles.every((idle) => same(at(idle), value)),
      lostIn: isScalar(value) ? indexesWhere(omits, (omit) => !fits(at(omit))) : undoneIn,
      undoneIn,
    };
  });
}
