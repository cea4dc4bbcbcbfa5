import { isBookkeeping, isLayout, isRemembered, isSwitch } from "../checks/sameness/preferences";
import { ownName, wordsOf } from "../views/tree/leaves";
import type { ChoiceKind } from "./choices";
import type { Row } from "./row";

// Everything that the drafter assumes without having seen it in a run. A prior only ever frees, each use of one is a
// listed choice, and none outweighs a typed value or the only effect of a group of steps (see `meant.ts`).

export interface Prior {
  kind: ChoiceKind;
  because: string;
  /** It speaks of the name, and so of that field in every record. */
  isByName?: true;
  applies(row: Row): boolean;
}

const spacedNames = new Map<string, string>();

/** Whether one of the names has one of the words, which may be written apart or together. */
function saying(words: string): (...names: (string | undefined)[]) => boolean {
  const pattern = new RegExp(`\\b(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ?")})\\b`);
  const spaced = (name: string): string =>
    spacedNames.getOrInsertComputed(name, () => wordsOf(name.replace(/^\w+:(?=\w)/, "")).join(" "));
  return (...names) => names.some((name) => name !== undefined && pattern.test(spaced(name)));
}

const saysCursor = saying("cursor caret");
const saysSelection = saying("select selections? selected scroll_[xy] named_view viewport view_state view_settings");
const saysView =
  saying(`zoom scroll window top_left focus(?:ed)? (?:active|current)_(?:tab|sheet|page|layer|view|node|cell)
  c[xy] ui`);
const saysFolded = saying("expanded collapsed folded");
const saysStamp =
  saying(`modified modification updated accessed [am]time timestamp edit(?:ing)?_(?:time|duration|cycles)
  last_(?:used|saved?|seen|changed?|edited|opened|visited|modified)`);
const saysCreation = saying("created? creation added entered inserted");
const saysCounter = saying(
  "next\\w*_\\w*id (?:max|last|top)_\\w*id \\w*id_(?:max|counter|seq) edit(?:ing)?_(?:time|duration|cycles)",
);
const saysChecksum = saying("checksum digest etag");
const saysVersions = saying("history versions revisions");
const saysStateFile =
  saying(`recent(?:ly|s)? history\\w* sessions? states? metadata last\\w* mru stats metrics cookies favicons
  visited top_sites journal index accels storage\\w* thumbnails? geometry layout persistence salt ukm telemetry`);

const BACKUP = /~$|[._-](?:bak|backup|old|orig|tmp)\d*$|(?:^|\/)backups?\//i;
const TIME = /^(?:0|\d{9,}(?:\.\d+)?)$|\d:\d\d:\d\d|\d{4}-\d\d-\d\d|\dT\d{6}/;

const inContent = ({ area }: Row): boolean => area === "document" || area === "store";
const isSetting = ({ area, isInRecord }: Row): boolean => area === "settings" || (area === "store" && !isInRecord);
const isInUsersRecord = ({ isInRecord, names }: Row): boolean => isInRecord && !saysVersions(...names);
const lastNames = ({ names }: Row): string[] => names.slice(-2);

/** Whether a place is named as what says where the cursor, the selection or the view stood. */
export function namesView(row: Row): boolean {
  const isPlain = !/^c[xy]$/.test(wordsOf(ownName(row.names)).at(-1) ?? "") || saysSelection(...row.names);
  return (
    saysCursor(...lastNames(row)) || (isPlain && (saysView(ownName(row.names)) || saysSelection(...lastNames(row))))
  );
}

export const namesStamp = ({ names, value }: Row): boolean => saysStamp(ownName(names)) && TIME.test(value.trim());

export const namesIdCounter = (name: string): boolean => saysCounter(name) && /id/i.test(name);

export const namesFolding = (name: string): boolean => saysFolded(name);

export const namesOwnId = (name: string): boolean => /^(?:\w+:)?_?(?:[uox]?id|uuid|guid|key|rowid|pk)$/i.test(name);

export const isBackup = (path: string): boolean => BACKUP.test(path);

/** LevelDB numbers its files anew at each start. None has a view, although one that is empty or short may read as text. */
export const isOfLevelDb = (path: string): boolean => /\/(?:\d{6}\.(?:log|ldb)|MANIFEST-\d{6}|CURRENT)$/.test(path);

export const namesLastTimer = (text: string): boolean => /timer.?last|last.?timer/i.test(text);

/** What editors leave beside a document on one route and not on another. */
export const BY_PRODUCTS = ["**/.*", "**/*~", "**/*.bak", "**/*.lock", "**/#*#", "**/~$*"];

/** Whether a hidden file's name says that it holds settings, whatever its structure. */
export const namesSettings = (name: string): boolean =>
  /pref|profile$|conf|setting|option|registry|rc$|\.ini$|\.cfg$/i.test(name);

export const namesGeometry = (name: string): boolean =>
  /(?:^|[.:_-])(?:c?[xy][12]?|width|height|pos|bb|box|corner|points|transform)$|^(?:from|to|position[HV]|dist)[.A-Z]/.test(
    name,
  );

/** The first row that applies decides. */
export const PRIORS: readonly Prior[] = [
  {
    kind: "file",
    because: "it looks like a backup or a companion of another file",
    applies: ({ area, names, change, shows }) =>
      area === "file" &&
      (shows.isCompanion === true || (isBackup(names.join("/")) && (change !== "none" || shows.isHidden === true))),
  },
  {
    kind: "file",
    because: "its name says that it holds what the application remembers",
    applies: ({ area, names, shows }) =>
      area === "file" &&
      shows.isHidden === true &&
      saysStateFile(...names.slice(-2).filter((name) => name !== "state" || name === names.at(-1))),
  },
  {
    kind: "file",
    because: "it is a hidden file that has no view",
    applies: ({ area, names, shows }) =>
      area === "file" && shows.isHidden === true && (shows.isOpaque === true || isOfLevelDb(names.join("/"))),
  },
  {
    kind: "file",
    because: "the application makes it by itself, and the demonstration added nothing",
    applies: ({ area, shows }) => area === "file" && shows.isMadeOnStarting === true,
  },
  {
    kind: "file",
    because: "it notes when a timer last fired, and no replay shows another day",
    applies: ({ area, change, shows }) => area === "file" && change === "none" && shows.notesTimer === true,
  },
  {
    kind: "id",
    because: "an application hands out the id of a new record",
    applies: ({ shows }) => shows.isFreshId === true,
  },
  {
    kind: "stamp",
    because: "its name says when something was last touched",
    isByName: true,
    applies: (row) => inContent(row) && row.shows.fileIsStamped === true && namesStamp(row),
  },
  {
    kind: "stamp",
    because: "its name says when the record was made",
    applies: (row) =>
      inContent(row) &&
      row.change === "new" &&
      (saysCreation(...lastNames(row)) || namesStamp(row)) &&
      /\d:\d\d:\d\d|^\d{10,}$/.test(row.value),
  },
  {
    kind: "upkeep",
    because: "the application counts or derives it for itself",
    isByName: true,
    applies: (row) =>
      inContent(row) &&
      ((!isInUsersRecord(row) && saysCounter(ownName(row.names)) && /^\d+$|^PT/.test(row.value)) ||
        (!row.isInRecord && row.change === "changed" && saysChecksum(ownName(row.names))) ||
        (row.shows.growsOnSaving === true && saysVersions(...row.names))),
  },
  {
    kind: "view",
    because: "it says how the document was being looked at",
    isByName: true,
    applies: (row) => {
      if (!inContent(row)) return false;
      if (saysFolded(ownName(row.names))) return row.change !== "changed" && isSwitch(row.value);
      if (row.change === "new") return saysCursor(ownName(row.names)) && /^-?\d+$/.test(row.value);
      if (!namesView(row)) return false;
      // In one of several like records a name is the user's, so "window" may be a room's.
      if (row.isInRecord) return row.shows.fieldMoves === true;
      return (
        row.shows.fileKeepsView === true ||
        (row.change !== "none" && (saysCursor(...lastNames(row)) || saysSelection(...lastNames(row))))
      );
    },
  },
  {
    kind: "layout",
    because: "it is the place or size of a window, a pane or a column",
    applies: (row) => isSetting(row) && isLayout(row.names, row.value),
  },
  {
    kind: "remembered",
    because: "its name says that it is what was last used or shown",
    applies: (row) => isSetting(row) && isRemembered(row.names, row.value),
  },
  {
    kind: "remembered",
    because: "it repeats a document's name or what was entered there",
    applies: (row) => row.area === "settings" && row.shows.echoesDocument === true,
  },
  {
    kind: "remembered",
    because: "it is a count or no plain value, and the application writes it with state of its own",
    applies: ({ area, change, shows }) =>
      area === "settings" &&
      change !== "none" &&
      Boolean(shows.isObscure && (shows.fileIsBusy || shows.comesOnClosing)),
  },
  {
    kind: "upkeep",
    because: "the application counts or stamps it for itself",
    applies: (row) =>
      isSetting(row) &&
      (row.shows.isDigest === true ||
        ((row.change === "none" || !row.shows.hasIdles) && isBookkeeping(row.names, row.value))),
  },
  {
    kind: "stamp",
    because: "it holds the time of the demonstration or a random id, and no replay shows what another run writes",
    applies: ({ change, shows }) => change !== "none" && !shows.isCalibrated && shows.looksGenerated === true,
  },
];
