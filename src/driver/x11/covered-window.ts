import type { Box } from "../geometry";
import type { XConnection } from "./connection";
import { type Pixels, readPixels } from "./pixels";
import { waitUntilSettled } from "./settle";
import { ping } from "./windows";

const AUTOMATIC = 0;
const UNREDIRECT_WINDOW = 3;
const REPAINT_TIMEOUT_MS = 2000;

/**
 * A window's own picture, with the parts that are covered or off the screen: the server gives it a buffer of its own
 * for a moment. That buffer starts as a copy of the screen, so the answer is undefined unless the application is known
 * to have repainted it.
 */
export async function readCoveredWindow(
  x: XConnection,
  window: number,
  size: Box,
  signal: AbortSignal,
): Promise<Pixels | undefined> {
  const composite = await x.extension("composite");
  if (!composite) return undefined;
  const pixmap = x.newId();
  const wait = { timeoutMs: REPAINT_TIMEOUT_MS, signal };
  composite.RedirectWindow(window, AUTOMATIC);
  try {
    if (!(await ping(x, window, wait))) return undefined;
    await waitUntilSettled(x, { ...wait, quietMs: 100, window });
    composite.NameWindowPixmap(window, pixmap);
    return await readPixels(x, { ...size, x: 0, y: 0 }, pixmap);
  } finally {
    x.send("FreePixmap", pixmap);
    x.releaseId(pixmap);
    // The library's own form of this request is a word too short.
    const request = Buffer.alloc(12);
    request.set([composite.majorOpcode, UNREDIRECT_WINDOW, 3]);
    request.writeUInt32LE(window, 4);
    x.sendRaw(request);
  }
}
