import type { XConnection } from "./connection";

/** The time since the last input of any client or device. It is 0 where the server does not count that. */
export async function idleMs(x: XConnection): Promise<number> {
  const saver = await x.extension("screen-saver");
  return saver ? (await x.reply<{ idle: number }>((done) => saver.QueryInfo(x.root, done))).idle : 0;
}

/** Starts that count anew, for an input that went past the server, such as one through the accessibility tree. */
export async function noteInput(x: XConnection): Promise<void> {
  x.send("ForceScreenSaver", false);
  await x.sync();
}
