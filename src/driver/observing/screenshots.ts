import { messageOf } from "../../core/errors";
import { type Connections, noWholeScreen } from "../connections";
import { DriverError } from "../errors";
import { type Box, intersection } from "../geometry";
import { type AppWindow, listApplications } from "../targets/applications";
import type { Subject } from "../targets/subject";
import type { XConnection } from "../x11/connection";
import { readCoveredWindow } from "../x11/covered-window";
import { encodePng, overlay, type Pixels, readPixels } from "../x11/pixels";
import { areasAbove, boundsOf, listPopups, topLevelOf, unlessGone } from "../x11/windows";

/** A picture of this size, in base64, still fits into one message together with the largest tree. */
const MAX_PNG_BYTES = 500_000;
const FIRST_REDUCED_EDGE = 1280;
const REDUCTION_STEP = 0.85;

export interface Screenshot {
  format: "png";
  width: number;
  height: number;
  /** Image pixels per screen pixel. */
  scale: number;
  data: string;
}

async function fitted(pixels: Pixels): Promise<Screenshot> {
  const whole = encodePng(pixels);
  let png: Buffer = whole;
  let { width, height } = pixels;
  for (
    let scale = Math.min(REDUCTION_STEP, FIRST_REDUCED_EDGE / Math.max(width, height));
    png.length > MAX_PNG_BYTES;
    scale *= REDUCTION_STEP
  ) {
    width = Math.max(1, Math.round(pixels.width * scale));
    height = Math.max(1, Math.round(pixels.height * scale));
    png = await new Bun.Image(whole).resize(width, height).png().buffer();
  }
  return { format: "png", width, height, scale: width / pixels.width, data: png.toString("base64") };
}

function relativeTo(origin: Box, box: Box): Box {
  return { ...box, x: box.x - origin.x, y: box.y - origin.y };
}

async function windowPixels(x: XConnection, pid: number, id: number, signal: AbortSignal): Promise<Pixels> {
  const [bounds, screen, above, popups] = await Promise.all([
    boundsOf(x, id),
    x.screen(),
    areasAbove(x, id),
    listPopups(x),
  ]);
  const ownPopups = popups.filter((popup) => popup.pid === pid);
  const covers = above.filter(
    (area) => intersection(area.box, bounds) && !ownPopups.some((popup) => popup.id === area.id),
  );
  const onScreen = intersection(bounds, screen);
  if (covers.length === 0 && onScreen?.width === bounds.width && onScreen.height === bounds.height)
    return readPixels(x, bounds);
  let pixels = await readCoveredWindow(x, id, bounds, signal);
  if (!pixels) {
    pixels = { width: bounds.width, height: bounds.height, data: Buffer.alloc(bounds.width * bounds.height * 4) };
    if (onScreen) overlay(pixels, relativeTo(bounds, onScreen), await readPixels(x, onScreen));
    for (const { box } of covers) overlay(pixels, relativeTo(bounds, box));
  }
  for (const popup of ownPopups) {
    const part = onScreen && intersection(popup.bounds, onScreen);
    if (part) overlay(pixels, relativeTo(bounds, part), await readPixels(x, part));
  }
  return pixels;
}

/** Without a screen to read, the window and its menus each come from their own buffer, which nothing covers. */
async function rootlessWindowPixels(x: XConnection, pid: number, id: number): Promise<Pixels> {
  const [bounds, popups] = await Promise.all([boundsOf(x, id), listPopups(x)]);
  const pixels = await readPixels(x, relativeTo(bounds, bounds), id);
  for (const popup of popups.filter((each) => each.pid === pid)) {
    const menu = await readPixels(x, relativeTo(popup.bounds, popup.bounds), popup.id).catch(unlessGone);
    if (menu) overlay(pixels, relativeTo(bounds, popup.bounds), menu);
  }
  return pixels;
}

function asScreenshotError(error: unknown): never {
  throw error instanceof DriverError
    ? error
    : new DriverError("screenshot_failed", `The screenshot failed: ${messageOf(error)}`);
}

/** The window with its application's open menus, and without what other windows put over it. */
export async function windowScreenshot(
  connections: Connections,
  { application, window }: Subject,
  signal: AbortSignal,
): Promise<Screenshot> {
  const x = await connections.requireDisplay("screenshots");
  if (!window.client || window.minimized)
    throw new DriverError("window_unavailable", "A minimized window has no picture.");
  const read = (await connections.display())?.rootless ? rootlessWindowPixels : windowPixels;
  return read(x, application.pid, window.client.id, signal).then(fitted).catch(asScreenshotError);
}

async function frameBounds(x: XConnection, { client, bounds }: AppWindow): Promise<Box> {
  return client ? boundsOf(x, await topLevelOf(x, client.id)) : bounds;
}

/** Where the windows and the menus of blocked applications are on the screen. */
export async function blockedAreas(connections: Connections): Promise<{ windows: Box[]; popups: Box[] }> {
  const x = await connections.requireDisplay("screenshots");
  const blocked = (await listApplications(connections)).filter((each) => each.blocked);
  const shown = blocked.flatMap((each) => each.windows).filter(({ minimized }) => !minimized);
  const popups = blocked.length > 0 ? await listPopups(x) : [];
  return {
    windows: await Promise.all(shown.map((window) => frameBounds(x, window).catch(() => window.bounds))),
    popups: popups.filter((popup) => blocked.some(({ pid }) => pid === popup.pid)).map(({ bounds }) => bounds),
  };
}

/** The whole screen. The windows and menus of blocked applications are painted black. */
export async function screenScreenshot(
  connections: Connections,
): Promise<{ screenshot: Screenshot; hiddenWindows: number }> {
  const x = await connections.requireDisplay("screenshots");
  if ((await connections.display())?.rootless) throw noWholeScreen();
  const capture = async () => {
    const pixels = await readPixels(x, await x.screen());
    const { windows, popups } = await blockedAreas(connections);
    for (const box of [...windows, ...popups]) overlay(pixels, box);
    return { screenshot: await fitted(pixels), hiddenWindows: windows.length };
  };
  return capture().catch(asScreenshotError);
}
