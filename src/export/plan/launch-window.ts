import type { LaunchPlan } from "../../bundle/launch-schema";
import type { CapturedWindow } from "../../capture-format/session";
import { refusal } from "../../core/errors";

/** A window that stayed this long was more than a passing stage of the start. */
const SETTLED_MS = 5000;

const lifetime = (window: CapturedWindow): number => window.last_seen_ms - window.first_seen_ms;
const isListed = (window: CapturedWindow): boolean => !window.skips_taskbar && !window.types.includes("splash");
const isOrdinary = (window: CapturedWindow): boolean => !window.transient && !window.types.includes("dialog");

/** The windows that pass `test`, or all of them when none does. */
function preferring(windows: readonly CapturedWindow[], test: (window: CapturedWindow) => boolean) {
  return windows.some(test) ? windows.filter(test) : windows;
}

/**
 * The window that tells that the application has started: the first lasting one, past splashes and dialogs. Later ones
 * may only have come from what the user did. A window of one of `expectedClasses` is preferred, the first above all.
 */
export function chooseMainWindow(
  windows: readonly CapturedWindow[],
  expectedClasses: readonly string[],
): { window: LaunchPlan["window"]; limitations: string[] } {
  const hasClass = (name: string) => (window: CapturedWindow) =>
    [window.class, window.instance].some((half) => half?.toLowerCase() === name.toLowerCase());
  const candidates = [isListed, isOrdinary, ...expectedClasses.map(hasClass)].reduce(
    preferring,
    windows.filter((window) => window.class),
  );
  const lasting = Math.min(SETTLED_MS, Math.max(...candidates.map(lifetime)) / 2);
  const main = candidates.toSorted((a, b) => a.first_seen_ms - b.first_seen_ms).find((one) => lifetime(one) >= lasting);
  if (!main?.class) {
    throw refusal(
      "capture_saw_no_window",
      windows.length > 0
        ? "None of the application's windows had a class, so the computer could not tell when it is ready."
        : "The capture saw no window of the application, so the computer could not tell when it is ready.",
      "Capture it again, and let its main window open before you stop.",
    );
  }
  const onlySplashes = `The capture saw only splash screens or windows that skip the taskbar, so the application counts as ready only if its main window also has the class ${main.class}.`;
  return { window: { class: main.class, instance: main.instance }, limitations: isListed(main) ? [] : [onlySplashes] };
}
