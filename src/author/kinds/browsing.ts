import type { LogStep } from "../../driver/log/step";
import { chordOf, elementOf, natureOf, textsOf } from "../probes/nature";
import type { WindowsOfRuns } from "./destination";

// A browser writes all over its profile, by timers and for every page. That is the task only if its own features were used.

const BROWSER = /chrom|firefox|navigator|brave|edge|vivaldi/i;
const PROFILES = ["chromium", "google-chrome", "BraveSoftware", "microsoft-edge", "vivaldi", "mozilla"]
  .map((name) => `.config/${name}`)
  .concat(".mozilla");

const WEB_ADDRESS = /^(https?|file):/;
const BLANK_ADDRESS = /^(about:(blank|newtab|home)|chrome:\/\/new-?tab)/;
const OWN_ADDRESS = /^(about|chrome|brave|edge|vivaldi):/;
const BROWSING_CHORD = /^(ctrl\+[clftw]|alt\+(d|Left|Right|Tab)|ctrl\+Tab|F5|F6)$/;
/** Buttons beside the page that store something at one click. */
const STORING_BUTTON = /bookmark|^(allow|block|never)|password/i;

function staysInPage(step: LogStep): boolean {
  const [chord, { role = "", name = "" }] = [chordOf(step), elementOf(step)];
  if (step.window?.dialog || step.operation === "drag") return false;
  if (chord) return natureOf(step) !== "command" || BROWSING_CHORD.test(chord);
  if (step.operation === "scroll") return step.input.modifiers === undefined;
  if (natureOf(step) === "edit") return !textsOf(step).some((text) => OWN_ADDRESS.test(text));
  const isInOwnMenu = step.popup !== undefined && !/^(list item|option)$/.test(role);
  return natureOf(step) === "view" || !(isInOwnMenu || STORING_BUTTON.test(name) || step.input.button === "right");
}

/** The browsers' profiles, if the demonstration only read and used web pages. Otherwise none. */
export function profilesBesideTask(
  steps: readonly LogStep[],
  { demonstration = [], untouched = [] }: WindowsOfRuns,
): string[] {
  const addresses = [...demonstration, ...untouched].flatMap(({ address }) => address ?? []);
  const isOnWeb =
    addresses.some((address) => WEB_ADDRESS.test(address)) &&
    addresses.every((address) => WEB_ADDRESS.test(address) || BLANK_ADDRESS.test(address));
  return isOnWeb &&
    steps.filter(({ input: { app } }) => app === undefined || BROWSER.test(String(app))).every(staysInPage)
    ? PROFILES
    : [];
}

/** Bookmarks are the user's own, and no page changes them. */
export const isInProfile = (profiles: readonly string[], path: string): boolean =>
  profiles.some((folder) => path.startsWith(`${folder}/`)) && !path.endsWith("/Bookmarks");
