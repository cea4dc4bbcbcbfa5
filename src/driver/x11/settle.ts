import { type Box, intersection, union } from "../geometry";
import type { Wait, XConnection } from "./connection";
import { type Pixels, readPixels } from "./pixels";

const RAW_RECTANGLES = 0;
/** A change no wider than this is a blinking caret, which never stops. */
const CARET_WIDTH = 4;
const LOOK_INTERVAL_MS = 25;

function differsByMoreThanACaret(before: Pixels, after: Pixels): boolean {
  const rowBytes = after.width * 4;
  let left = rowBytes;
  let right = 0;
  for (let start = 0; start < after.data.length; start += rowBytes) {
    if (after.data.compare(before.data, start, start + rowBytes, start, start + rowBytes) === 0) continue;
    for (let at = 0; at < rowBytes; at++) {
      if (after.data[start + at] === before.data[start + at]) continue;
      left = Math.min(left, at);
      right = Math.max(right, at);
    }
    if (right - left >= CARET_WIDTH * 4) return true;
  }
  return false;
}

/**
 * Waits until nothing but a caret has changed on the screen, or in a `window` that has its own buffer, for `quietMs`. False when that did
 * not happen in time. Some toolkits repaint a whole window to blink the caret, so painted areas are also compared.
 */
export async function waitUntilSettled(
  x: XConnection,
  options: Wait & { quietMs: number; window?: number },
): Promise<boolean> {
  const deadline = performance.now() + options.timeoutMs;
  const { window = x.root } = options;
  const [damage, { width, height }] = await Promise.all([x.extension("damage"), x.request("GetGeometry", window)]);
  const watched = { x: 0, y: 0, width, height };
  const id = x.newId();
  let painted: Box | undefined;
  let paintedAt: number | undefined;
  // A new damage object at once reports its whole window.
  let listening = false;
  const stop = x.onEvent((event) => {
    if (!listening || event.name !== "DamageNotify" || event.damage !== id || event.area.w <= CARET_WIDTH) return;
    const box = intersection({ ...event.area, width: event.area.w, height: event.area.h }, watched);
    if (box) [painted, paintedAt] = [union(painted ?? box, box), performance.now()];
  });
  damage?.Create(id, window, RAW_RECTANGLES);
  try {
    await x.sync();
    listening = true;
    let seen: { box: Box; pixels: Pixels } | undefined;
    for (let changedAt = performance.now(); ; ) {
      const quietFor = performance.now() - changedAt;
      await Bun.sleep(Math.max(0, Math.min(LOOK_INTERVAL_MS, options.quietMs - quietFor)));
      options.signal?.throwIfAborted();
      await x.sync();
      const lookedAt = performance.now();
      const fresh = damage ? painted : watched;
      painted = undefined;
      if (fresh) {
        const box = union(seen?.box ?? fresh, fresh);
        const pixels = await readPixels(x, box, window);
        const comparable = seen?.box.width === box.width && seen.box.height === box.height;
        if (!seen || !comparable || differsByMoreThanACaret(seen.pixels, pixels)) changedAt = paintedAt ?? lookedAt;
        seen = { box, pixels };
      }
      if (lookedAt - changedAt >= options.quietMs) return true;
      if (lookedAt >= deadline) return false;
    }
  } finally {
    stop();
    if (x.isOpen) damage?.Destroy(id);
    x.releaseId(id);
  }
}
