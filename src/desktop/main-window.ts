import type { XConnection } from "../driver/x11/connection";
import { waitUntilSettled } from "../driver/x11/settle";
import { type ClientWindow, listWindows, ping, waitForWindows } from "../driver/x11/windows";
import type { DesktopProcesses } from "./processes";

/** The main window of one application among several. */
export interface AwaitedWindow {
  /** In lower case. Either half of its WM_CLASS is one of them. */
  classes: readonly string[];
  titleSigns?: readonly string[] | undefined;
}

export interface Expectation {
  /** With several applications, the window of each, in place of `windowClass` and `titleSigns`. */
  lineup?: readonly AwaitedWindow[] | undefined;
  /** Either half of WM_CLASS, in any case. Without it, any window counts. */
  windowClass?: string;
  /** Text that the title holds only once the application is loaded, such as the name of its document. */
  titleSigns?: readonly string[];
  /** The windows with which an earlier start became ready. When given, only the same windows allow the short wait. */
  earlier?: Readiness | undefined;
}

export interface Readiness {
  window: ClientWindow;
  /** Every window's title and size. */
  layout: string;
  /** False for an application that answers but never stops drawing or computing. */
  settled: boolean;
}

/** How long nothing may happen. A splash can look like a main window, and a first-run question can precede one. */
const QUIET_MS = { sure: 20, ordinary: 1000, dialog: 3000 };
const RESTLESS_AFTER_MS = 20_000;
const FOREVER_MS = 2 ** 30;

const isOrdinary = (window: ClientWindow): boolean =>
  window.type === "normal" && !window.transientFor && !window.states.includes("skip_taskbar");

export function mainWindowAmong(windows: readonly ClientWindow[], windowClass?: string): ClientWindow | undefined {
  const candidates = windows.filter(
    ({ viewable, type, className, instance }) =>
      viewable &&
      type !== "splash" &&
      (!windowClass || [className, instance].some((half) => half.toLowerCase() === windowClass.toLowerCase())),
  );
  return candidates.find(isOrdinary) ?? candidates[0];
}

/** No window is given twice, and the oldest goes first. A dialog of another window is nobody's main window. */
export function windowsOfEach(
  windows: readonly ClientWindow[],
  lineup: readonly AwaitedWindow[],
): (ClientWindow | undefined)[] {
  let left = windows.filter(({ transientFor }) => !windows.some(({ id }) => id === transientFor));
  return lineup.map(({ classes }) => {
    const isOwn = ({ className, instance }: ClientWindow) =>
      [className, instance].some((half) => classes.includes(half.toLowerCase()));
    const found = mainWindowAmong(left.filter(isOwn));
    left = left.filter((window) => window !== found);
    return found;
  });
}

function mainWindows(
  windows: readonly ClientWindow[],
  { lineup, windowClass }: Expectation,
): ClientWindow[] | undefined {
  const found = lineup ? windowsOfEach(windows, lineup) : [mainWindowAmong(windows, windowClass)];
  return found.every((window) => window !== undefined) ? found : undefined;
}

const layoutOf = (windows: readonly ClientWindow[]): string =>
  JSON.stringify(windows.map(({ title, bounds }) => [title, bounds.width, bounds.height]).sort());

function quietNeeded(windows: readonly ClientWindow[], expected: Expectation): number {
  const mains = mainWindows(windows, expected) ?? [];
  const isLoaded = (main: ClientWindow, at: number) =>
    isOrdinary(main) && (expected.lineup?.[at] ?? expected).titleSigns?.some((sign) => main.title.includes(sign));
  const sure = expected.earlier
    ? layoutOf(windows) === expected.earlier.layout
    : windows.length === mains.length && mains.every(isLoaded);
  if (sure && windows.some(({ active }) => active)) return QUIET_MS.sure;
  return mains.every(isOrdinary) ? QUIET_MS.ordinary : QUIET_MS.dialog;
}

/**
 * Resolves once the main window is shown and answers, no splash is left, the screen is still and no process has work
 * to do. It waits for as long as `signal` lets it.
 */
export async function awaitMainWindow(
  x: XConnection,
  processes: DesktopProcesses,
  expected: Expectation,
  signal: AbortSignal,
): Promise<Readiness> {
  const patiently = { timeoutMs: FOREVER_MS, signal };
  // Loaded while there is nothing to do but wait.
  await Promise.all([x.extension("damage"), x.extension("res")]);
  let restlessAt: number | undefined;
  for (;;) {
    const [shown, ...others] = (await waitForWindows(x, (all) => mainWindows(all, expected), patiently)) ?? [];
    if (!shown) continue;
    await Promise.all(others.map(({ id }) => ping(x, id, patiently)));
    // Lets the first drawing end, since a wait for a still screen that began during it would have to start over.
    const [, pids] = await Promise.all([ping(x, shown.id, patiently), processes.nextPause(2 * QUIET_MS.sure)]);
    restlessAt ??= performance.now() + RESTLESS_AFTER_MS;

    const before = await listWindows(x);
    const window = before.find(({ id }) => id === shown.id);
    if (!window || !mainWindows(before, expected)) continue;
    const layout = layoutOf(before);
    const isKnownRestless = expected.earlier?.settled === false && expected.earlier.layout === layout;
    if (isKnownRestless || performance.now() > restlessAt) return { window, layout, settled: false };
    const [stillAtFirst, rested] = await Promise.all([
      waitUntilSettled(x, { quietMs: QUIET_MS.sure, timeoutMs: 4 * QUIET_MS.sure, signal }),
      processes.restedFor(QUIET_MS.sure, pids),
    ]);
    if (!rested || before.some(({ type }) => type === "splash")) continue;

    const quietMs = quietNeeded(before, expected);
    const still =
      quietMs === QUIET_MS.sure
        ? stillAtFirst
        : (await waitUntilSettled(x, { quietMs, timeoutMs: 2 * quietMs, signal })) &&
          (await processes.restedFor(QUIET_MS.sure));
    if (still && Bun.deepEquals(await listWindows(x), before)) return { window, layout, settled: true };
  }
}
