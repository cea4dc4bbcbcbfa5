import type { Json } from "../../core/json";
import { textOf } from "../../views/pointer/match";
import { type Leaf, labelOf, leavesAt, ownName, wordsOf } from "../../views/tree/leaves";
import { type Format, isElement, type Path, valueAt } from "../../views/view";

// An application keeps what a person prefers in one file with what it merely remembers. Where no run tells the two
// apart, the English words of a setting's name and the shape of its value do.

const anyOf = (words: string): RegExp => new RegExp(`\\b(?:${words.trim().split(/\s+/).join("|")})\\b`);

/** These ask for something, so `remember-recent-files` is a preference. */
const ASKS = anyOf(`prefs? show hide enabled? disabled? use remember restore save always auto confirm default keep allow
  start startup ask warn clear ^(?:auto)?(?:check|load|reopen|close|purge|apply|leave|fit|store)`);
const SETS_A_BOUND = anyOf("max maximum limit default");
/** In `sort-hidden-last`, "last" is an order. */
const REMEMBERS = anyOf(`last(?<!sort.{0,24})\\w* recents? recently history mru sessions? states? search find
  replace(?:ment)? dialogs? chooser tab\\s(?:pages|index) (?:panel|deck)\\slist filedialog previous visited remembered`);
const STATE_SECTION = anyOf("states? dialogs (?:search|find)\\soptions");
const POINTS_AT_VIEW =
  /\b(?:active|current|selected|open|opened) (?:tab|sheet|page|view|node|item|pane|panel|file|dir|folder|path|row|index|account)/;
const VIEW = anyOf("geometry zoom expanded collapsed selected selection position\\s(?:shift|x|y)");
const FILLS_SCREEN = anyOf("maximi[sz]ed? minimi[sz]ed fullscreen iconified");
const FRAME = anyOf(
  "\\w*win(?:dows?)? wnd \\w?pane[ds]? panels? splitter sash docks? columns? cols? sidebar dlg layout views",
);
const MEASURE = anyOf(
  "[wh] \\w*widths? \\w*heights? sizes? [xy]?pos positions? left top right bottom order offset percent",
);
const SIZES_CONTENT = anyOf(
  "font tabs? icons? indent margin wrap lines? cache buffer image thumbnails? page paper file",
);
const BOOKKEEPING = anyOf(`metrics usage stats counter count seen shown first\\s?(?:run|start|launch|load|time|use)\\w*
  version(?!\\scontrol) migrat\\w+ timestamp engagement impressions promo tips? checksum hash salt updated modified accessed next
  initiali[sz]ed exit\\stype exited crashed`);

const SETTINGS_FILE =
  /(?:\.(?:conf|cfg|ini|properties)|(?<!\.\w)rc|(?:pref(?:erence)?s|settings|config|options)(?:\.(?:xml|json|js|ya?ml|toml|txt))?)$/i;
const BY_PRODUCT = anyOf("\\w*cache[sd]? backups? te?mp logs? crash\\w* recovery geometry windows? \\w*state(?:rc)?");

const NUMBERS = /^[[(]?(?:u?int\d\d )?-?\d[\d.]*(?:[ ,;:x+]+-?\d[\d.]*)*[ ;]*[\])]?$/;
const SERIALIZED_LAYOUT = /^"?@(?:ByteArray|Point|Size|Rect|Invalid)\(/;

export const isSwitch = (value: string): boolean => /^(?:true|false|yes|no|on|off|[01])$/i.test(value);

const spaced = (names: readonly string[]): string => names.flatMap(wordsOf).join(" ");

/** The words of a setting's own name, and of all the names on the way to it. */
function wordsAround(names: readonly string[]): { own: string; all: string } {
  const steps = names.flatMap((name) => name.split(/[/\\]/));
  return { own: spaced([ownName(steps)]), all: spaced(steps) };
}

/** Whether a setting is a window's place or size, or the like of a pane or a column. */
export function isLayout(names: readonly string[], value: string): boolean {
  const { own, all } = wordsAround(names);
  if (SERIALIZED_LAYOUT.test(value)) return true;
  if (FILLS_SCREEN.test(own)) return !ASKS.test(own);
  if (!NUMBERS.test(value) || SIZES_CONTENT.test(own) || SETS_A_BOUND.test(own)) return false;
  if (/\b[xy](?:pos)?\b|geometry/.test(own)) return true;
  // Where a bar stands is a preference, and a digit says it.
  if (/^\d$/.test(value)) return FRAME.test(all) && /width|height|size|left|top|order/.test(own);
  const isList = /\d[ ,;:x+]+-?\d/.test(value);
  if (MEASURE.test(own)) return FRAME.test(all) || isList || /\d{3}|-/.test(value);
  return isList && FRAME.test(all);
}

/** Whether a setting is what was last searched for, opened, shown or chosen in a dialog. */
export function isRemembered(names: readonly string[], value: string): boolean {
  const { own, all } = wordsAround(names);
  const isUnderState = STATE_SECTION.test(all) && !STATE_SECTION.test(own) && !/\bprefs?\b/.test(own);
  if (!isUnderState && (isSwitch(value) ? ASKS : SETS_A_BOUND).test(own)) return false;
  return REMEMBERS.test(all) || POINTS_AT_VIEW.test(all) || (!isSwitch(value) && VIEW.test(all));
}

/** Whether a setting is what the application counts, stamps or serializes for itself. */
export function isBookkeeping(names: readonly string[], value: string): boolean {
  const { own, all } = wordsAround(names);
  if (/^\d{10,}(?:\.\d+)?$|^\d{4}-\d\d-\d\d|^"?@Variant\(|^[\da-f-]{32,}$/i.test(value)) return true;
  return BOOKKEEPING.test(all) && !(isSwitch(value) && ASKS.test(own));
}

/** Whether a path below an application's folder is named as a file of preferences, and not as one of what it remembers. */
export function namesPreferencesFile(path: string): boolean {
  if (!SETTINGS_FILE.test(path)) return false;
  const words = spaced(path.split("/"));
  return ![REMEMBERS, BY_PRODUCT, BOOKKEEPING].some((pattern) => pattern.test(words));
}

/** Whether a leaf only says which setting its element is, or of what type. */
export function isLabel(view: Json, path: Path): boolean {
  const owner = path.at(-2) === "attributes" && valueAt(view, path.slice(0, -2));
  return (
    isElement(owner) && (labelOf(owner) === path.at(-1) || /^(?:\w+:)?(?:type|op|id|nil)$/.test(String(path.at(-1))))
  );
}

/** A key that was not there and says this has the value that it had before. */
export const SAYS_DEFAULT = /^['"]?(?:any|(?:system(?:'s)? )?default|unset)['"]?$/i;

export const isPreference = (names: readonly string[], value: string): boolean =>
  !SAYS_DEFAULT.test(value) && ![isLayout, isRemembered, isBookkeeping].some((is) => is(names, value));

/** The values at or below a path that are settings, and neither labels nor the blanks between elements. */
export function* settingsAt(format: Format, view: Json, path: Path): Generator<Leaf & { text: string }> {
  for (const leaf of leavesAt(format, view, path)) {
    const text = textOf(leaf.value) ?? "";
    if (!isLabel(view, leaf.path) && (typeof leaf.path.at(-1) === "string" || text.trim() !== ""))
      yield { ...leaf, text };
  }
}
