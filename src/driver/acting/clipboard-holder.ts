import { within } from "../../core/within";
import type { Driver } from "../driver";
import type { DisplayAddress } from "../x11/address";
import { Clipboard } from "../x11/clipboard";
import { XConnection } from "../x11/connection";

const HAND_OVER_TIMEOUT_MS = 10_000;

interface HandOver {
  address: DisplayAddress;
  contents: { target: number; type: number; format: number; data: string }[];
}

/** When the driver is what keeps the user's clipboard alive, starts `command` to do so after it has closed. */
export async function handOverClipboard({ connections }: Driver, command: readonly string[]): Promise<void> {
  const held = connections.heldClipboard;
  if (!held) return;
  const { display, socketPath, authorityFile } = connections.access;
  const contents = held.map((item) => ({ ...item, data: item.data.toString("base64") }));
  const handOver: HandOver = { address: { display, socketPath, authorityFile }, contents };
  const { lost } = await connections.clipboard();
  const holder = Bun.spawn([...command], {
    stdin: "pipe",
    stdout: "ignore",
    stderr: "ignore",
    env: {},
    detached: true,
  });
  holder.stdin.write(JSON.stringify(handOver));
  await holder.stdin.end();
  await within(HAND_OVER_TIMEOUT_MS, Promise.race([lost, holder.exited]));
  holder.unref();
}

/** Serves what `handOverClipboard` sent, until somebody else copies something or the display ends. */
export async function holdClipboard(message: string): Promise<void> {
  const { address, contents }: HandOver = JSON.parse(message);
  using x = await XConnection.open(address);
  process.chdir("/");
  const clipboard = await Clipboard.open(x);
  await clipboard.hold(contents.map((item) => ({ ...item, data: Buffer.from(item.data, "base64") })));
  await Promise.race([clipboard.lost, x.closed]);
}
