import { isPreference, isSwitch } from "../../checks/sameness/preferences";
import type { Check, CheckOf, Freed } from "../../checks/task/check-schema";
import type { Json } from "../../core/json";
import { basename } from "../../host/path";
import { defaultChoices } from "../../state/dconf-defaults";
import { formatPlace, formatPointer, keySegment } from "../../views/pointer/syntax";
import { isScalar, ownName } from "../../views/tree/leaves";
import type { Document } from "../../views/view";
import { choiceId, type IsHeld, type OpenChoice } from "../choices";
import { classify } from "../classify";
import { studyDocument } from "../documents/document-study";
import { withoutLocalTexts } from "../documents/places";
import { quoted } from "../documents/wording";
import type { Row } from "../row";
import type { Scene } from "../scene";
import { type Drafted, joined, type Study } from "../study";
import { elementsWithout, narrowed, settingsIn } from "./flatten";
import { type Beside, isPlain, type SettingRow, type SettingsVersions, spelled, tabulateSettings } from "./table";

/** A file with this many times is written on timers, which add other keys in a longer episode than any run was. */
const FEWEST_TIMES_OF_TIMERS = 8;
const SECRET = /pass|secret|token|credential/i;

const titleOf = (file: string): string => basename(file.replace(/dconf\/user$/, "dconf"));
const placeOf = ({ setting }: SettingRow, { localTexts }: Scene): string =>
  formatPlace(withoutLocalTexts(setting.segments, localTexts));
const nameOf = ({ setting }: SettingRow): string => ownName(setting.names);

const inWords = (each: SettingRow): string =>
  each.value === undefined
    ? `${nameOf(each)} is removed`
    : `${nameOf(each)} is ${quoted(isScalar(each.value) ? each.value : spelled(each.value))}`;

function choiceOf(file: string, each: SettingRow, scene: Scene): OpenChoice | undefined {
  const { ruling, row, place } = each;
  const prior = ruling.is === "free" ? ruling.prior : undefined;
  const isTyped = scene.typed.in(row.value).length > 0;
  const isOpen =
    ruling.is === "rewritten"
      ? isTyped && !each.isStock
      : row.change !== "none" && (prior !== undefined || (ruling.is === "required" && !isTyped));
  if (!isOpen) return undefined;
  const kind = prior?.kind ?? (ruling.is === "rewritten" ? "rewriting" : "setting");
  const isState = kind === "layout" || kind === "stamp" || row.shows.echoesDocument;
  const mayBeMeant = !isState && isPlain(row.value) && (isSwitch(row.value) || /\p{L}/u.test(row.value));
  const isConcealed = SECRET.test(nameOf(each)) || (prior && !isPlain(row.value));
  const shown = isConcealed ? `${nameOf(each)} is as the demonstration left it` : inWords(each);
  const undoneIn = kind === "stamp" || kind === "upkeep" || row.shows.echoesDocument ? [] : each.undoneIn;
  return {
    id: choiceId(file, kind, place),
    kind,
    description: `In ${titleOf(file)}, ${shown}`,
    held: ruling.is === "required",
    because: ruling.because,
    statement: `Make sure that ${shown}.`,
    ...(ruling.is === "required"
      ? { opens: () => ({ file, as: "except", places: [placeOf(each, scene)] }) }
      : { change: { values: [row.value], undoneIn, mayBeMeant } }),
  };
}

/** A list, or a text with free pieces, is compared as a small document of its own. */
function compoundChecks(versions: SettingsVersions, { place }: SettingRow, scene: Scene): Drafted {
  const only = (document: Document | undefined): Document | undefined => {
    const paths = settingsIn(document).get(place)?.paths;
    return document && paths && narrowed(document, paths);
  };
  const end = only(versions.end) as Document;
  const probes = { replays: versions.replays.map(only), idles: [], omits: [], others: [] };
  const part = { file: versions.file, area: "document", base: undefined, end, ...probes } as const;
  const study = studyDocument(part, { format: end.format, within: [place] }, scene);
  return study.draft(({ held }) => held);
}

function requirementOf(versions: SettingsVersions, each: SettingRow, scene: Scene): Drafted {
  const { file } = versions;
  const { value, lostIn, seeded } = each;
  const pointer = formatPointer(each.setting.segments);
  const compound = each.isCompound ? compoundChecks(versions, each, scene) : undefined;
  const plain: Check =
    value === undefined
      ? { kind: "value_absent", file, pointer, if_absent: "pass" }
      : { kind: "value_equals", file, pointer, value };
  const checks = compound?.requirements?.flatMap((requirement) => requirement.checks) ?? [plain];
  const told = { words: [inWords(each)], values: [spelled(value)], replaced: [spelled(seeded)] };
  return { requirements: [{ file, checks, lostIn, ...told, isInDocument: false }], freed: compound?.freed };
}

/** The preferences that no run wrote, with their defaults. */
function schemaDefaults(rows: readonly SettingRow[], { subtrees }: Scene): [string, Json][] {
  const written = rows.map(({ setting }) => String(setting.paths[0]?.[1]));
  const own = subtrees.flatMap((subtree) => subtree.slice(1, -1) || []);
  const groups = new Set([...written, ...own].map((group) => group.split("/").slice(0, 3).join("/")));
  const known = new Set(rows.map(({ place }) => place));
  return defaultChoices([...groups]).flatMap(({ group, key, value }) => {
    const place = formatPlace(["groups", group, key].map(keySegment));
    const row: Row = { area: "settings", names: [group, key], isInRecord: false, value, change: "none", shows: {} };
    return known.has(place) || classify(row).is !== "kept" || !isPlain(value) ? [] : [[place, value]];
  });
}

/** Requires the settings that the demonstration's steps changed, and guards the preferences among the rest. */
export function studySettings(versions: SettingsVersions, beside: Beside, scene: Scene): Study {
  const { file } = versions;
  const rows = tabulateSettings(versions, beside, scene);
  const choices = new Map(rows.map((each) => [each, choiceOf(file, each, scene)]));
  const format = (versions.end ?? versions.seed)?.format;
  const fromSchemas = format === "dconf" ? schemaDefaults(rows, scene) : [];
  // However many keys an application writes out, a new one is none of its own if a replay wrote the same ones.
  const written = new Set(settingsIn(versions.end).keys());
  const isSteady = (replay: Document | undefined) => written.symmetricDifference(settingsIn(replay)).size === 0;
  const hasTimers = rows.filter(({ row }) => /^\d{10,}$/.test(row.value)).length >= FEWEST_TIMES_OF_TIMERS;
  const isForeseen = !hasTimers && versions.replays.some(isSteady);
  // The schemas list every preference, so any other key is the application's own.
  const isQuiet = (isForeseen || !rows.some(({ row }) => row.shows.fileIsBusy)) && fromSchemas.length === 0;
  // dconf's database is gone once its last key is reset.
  const mayGo = format === "dconf" || [versions.seed, versions.end, ...versions.idles].includes(undefined);
  const isStrict = isQuiet || rows.some(({ ruling }) => ruling.is === "required");
  const others: OpenChoice = {
    id: choiceId(file, "other_settings", ""),
    kind: "other_settings",
    description: `${titleOf(file)} gains no preference that no run wrote`,
    held: isStrict,
    because: isStrict
      ? "a new key that is not named as remembered state is taken for a changed preference"
      : "the application adds many keys of its own to this file",
    statement: "Leave the other preferences as they are.",
  };
  // Other applications write to dconf too.
  const own = (format === "dconf" ? scene.subtrees : []).flatMap((subtree) => {
    const group = formatPlace(["groups", subtree.slice(1, -1)].map(keySegment));
    return subtree === "/" ? [] : [group, `${group}~1*`];
  });
  const asked = new Map<SettingRow, Drafted>();
  const isLocal = (text: string): boolean => scene.localTexts.some((home) => text.replaceAll("~1", "/").includes(home));

  function draft(isHeld: IsHeld): Drafted {
    const drafts: Drafted[] = [];
    const isOpen = !isHeld(others);
    const [except, defaults] = [new Set<string>(), new Map<string, Json>(fromSchemas)];
    const held: SettingRow[] = [];
    const freed: Freed[] = [];
    const declare = (by: Freed["by"], because: string, at: string) => freed.push({ file, places: [at], by, because });
    for (const each of rows) {
      const { ruling, seeded, value, row } = each;
      const [choice, place] = [choices.get(each), placeOf(each, scene)];
      const free = (by: Freed["by"], because: string): void => {
        const mayCome = isOpen || (by !== "run" && isScalar(each.setting.value) && !isPreference(row.names, row.value));
        if (seeded !== undefined || !mayCome) except.add(place);
        if (value !== undefined || seeded !== undefined) declare(by, because, place);
      };
      const usual = value ?? each.setting.value;
      const isKnown = each.comesWithRoute ? !each.isCompound : isPlain(spelled(usual));
      if (each.comesWithRoute) declare("prior", "it is a default that the application writes out", place);
      const isApplications = seeded === undefined ? !isKnown : ruling.is === "rewritten";
      if (isLocal(each.place) && ruling.is !== "free") free("format", "its name holds the home's own path");
      else if ((choice ? isHeld(choice) : ruling.is === "required") && !isLocal(each.place)) {
        held.push(each);
        drafts.push(asked.getOrInsertComputed(each, () => requirementOf(versions, each, scene)));
        except.add(place);
      } else if (ruling.is === "free") free(ruling.prior ? "prior" : "run", ruling.because);
      else if (ruling.is === "required") free("choice", `${choice?.description}: this is left free`);
      else if (ruling.is === "kept" && seeded !== undefined && !each.mayBeMissing) held.push(each);
      else if (isApplications || SECRET.test(nameOf(each)))
        free("run", "the application writes it without the task too");
      else {
        defaults.set(place, usual);
        if (seeded !== undefined) declare("run", "some runs leave it out", place);
      }
    }
    for (const place of versions.forgotten) {
      except.add(place);
      declare("prior", "the seed lost it for naming a private folder, and the application writes it anew", place);
    }
    const settings = held.map(({ setting }) => setting);
    const frames = [versions.seed, versions.end].flatMap((each) => elementsWithout(each, settings));
    for (const place of new Set(frames.map((segments) => formatPlace(withoutLocalTexts(segments, scene.localTexts)))))
      declare("prior", "it holds no preference that the seed or the task sets", place);
    const isSeeded = held.length > drafts.length;
    const guard: CheckOf<"unchanged"> = {
      kind: "unchanged",
      file,
      ...(!isSeeded && mayGo && { if_absent: "pass" }),
      ...(own.length > 0 && { within: own }),
      new_keys: isOpen ? "listed" : "preferences",
      comments: false,
      ...(except.size > 0 && { except: [...except] }),
      ...(defaults.size > 0 && { defaults: Object.fromEntries(defaults) }),
    };
    const because = isOpen ? others.because : "a new key that is named as remembered state is no damage";
    freed.push({ file, only: "additions", by: "prior", because });
    freed.push({ file, only: "order", by: "format", because: "settings have no order" });
    const guards = isOpen && !isSeeded && defaults.size === 0 ? [] : [guard];
    return joined([{ guards, freed }, ...drafts]);
  }
  return { choices: [...choices.values(), others].filter((choice) => choice !== undefined), draft };
}
