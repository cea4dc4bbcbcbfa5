import type { Desktop } from "../../desktop/desktop";
import { SYSTEM_PATH } from "../../desktop/requirements";
import { desktopAccessOf } from "../../driver/desktop-access";
import { XConnection } from "../../driver/x11/connection";
import { runProgram, type Variables } from "../../host/programs";

const CORE_KEYBOARD = 0x100;
const XKBCOMP_TIMEOUT_MS = 30_000;

async function xkbcomp(words: readonly string[], env: Variables, signal: AbortSignal, stdin?: Buffer): Promise<Buffer> {
  const options = { env: { ...env, PATH: SYSTEM_PATH }, timeoutMs: XKBCOMP_TIMEOUT_MS, signal, stdin };
  const answer = await runProgram(["xkbcomp", "-w", "0", ...words], options);
  if (answer.outcome === "exited" && answer.exitCode === 0) return answer.stdout;
  throw new Error(answer.outcome === "exited" ? answer.stderr.trim() : answer.reason);
}

/**
 * Gives a shown desktop the keymap of the user's display, and the layout in it that is switched on. Xephyr passes on only
 * which key was pressed, and starts with a US keymap.
 */
export async function adoptKeyboardLayout(desktop: Desktop, signal: AbortSignal): Promise<void> {
  const keymap = await xkbcomp(["-xkb", process.env.DISPLAY ?? "", "-"], process.env, signal);
  await xkbcomp(["-", desktop.env.DISPLAY ?? ""], desktop.env, signal, keymap);

  using outer = await XConnection.open(desktopAccessOf(process.env));
  using inner = await XConnection.open(desktop.address);
  for (const x of [outer, inner]) x.closeWhenSilentFor();
  const [outerKeyboard, innerKeyboard] = await Promise.all([outer.extension("xkb"), inner.extension("xkb")]);
  if (!outerKeyboard || !innerKeyboard) return;
  const { lockedGroup } = await outer.reply<{ lockedGroup: number }>((done) =>
    outerKeyboard.GetState(CORE_KEYBOARD, done),
  );
  innerKeyboard.LatchLockState(CORE_KEYBOARD, 0, 0, true, lockedGroup, 0, 0, false, 0);
  await inner.sync();
}
