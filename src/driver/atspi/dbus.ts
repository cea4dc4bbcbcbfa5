import { existsSync } from "node:fs";
import { createConnection, type Socket } from "node:net";
import { basename, dirname, join } from "../../host/path";
import { decodeMessage, encodeCall, FIXED_HEADER_BYTES, type MethodCall, messageLength, type Signal } from "./message";

const MAX_MESSAGE_BYTES = 1 << 27;
const CALL_TIMEOUT_MS = 5000;

/** The other side answered with an error, or can no longer answer. */
export class BusError extends Error {}

/** The other side has not answered in time. It may still act on the call. */
export class BusSilence extends Error {}

/**
 * The socket that a D-Bus address names. Addresses come from applications, so only Unix sockets are accepted.
 * A sandbox announces paths as it sees them, so the socket is first looked for under `runtimeFolder`.
 */
export function socketOf(address: string, runtimeFolder?: string): string | undefined {
  const [, kind, escaped = ""] =
    /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=((?:[^,;%]|%[0-9a-f]{2})+)(?:[,;]|$)/i.exec(address) ?? [];
  if (!kind) return undefined;
  const name = decodeURIComponent(escaped);
  if (kind === "abstract") return `\0${name}`;
  if (!runtimeFolder) return name;
  const moved = [join(runtimeFolder, basename(dirname(name)), basename(name)), join(runtimeFolder, basename(name))];
  return moved.find(existsSync) ?? name;
}

/** Names no user, unlike the library's handshake: across a user namespace the two sides know us by different ids. */
function authenticate(socket: Socket): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, CALL_TIMEOUT_MS, new BusSilence("it does not answer"));
    let heard = "";
    const finish = (error?: Error): void => {
      clearTimeout(timer);
      socket.off("data", listen);
      if (error) reject(new BusError(error.message));
      else socket.write("BEGIN\r\n", () => resolve());
    };
    const listen = (bytes: Buffer): void => {
      heard += bytes.toString("latin1");
      if (/^OK .*\r\n/m.test(heard)) finish();
      else if (/^(REJECTED|ERROR)/m.test(heard)) finish(new Error("it belongs to another user"));
    };
    socket.on("data", listen).on("error", finish);
    socket.on("close", () => finish(new Error("it closed the connection")));
    socket.write("\0AUTH EXTERNAL\r\nDATA\r\n");
  });
}

/** A connection to a bus or straight to one application. Thousands of calls may be in flight on it. */
export class BusConnection {
  readonly #pending = new Map<number, { resolve(body: unknown[]): void; reject(error: Error): void; sent: number }>();
  #serial = 0;
  #heardAt = 0;
  #watchdog: Timer | undefined;
  #outgoing: Buffer[] = [];
  #incoming: Buffer = Buffer.alloc(0);
  isOpen = true;
  onSignal: ((signal: Signal, body: unknown[]) => void) | undefined;

  private constructor(
    private readonly socket: Socket,
    private readonly kind: "bus" | "peer",
  ) {
    socket.on("data", (bytes: Buffer) => {
      try {
        this.#receive(bytes);
      } catch {
        this.close();
      }
    });
    socket.on("close", () => this.close());
  }

  static async open(path: string, kind: "bus" | "peer"): Promise<BusConnection> {
    const socket = createConnection({ path });
    try {
      await authenticate(socket);
      const connection = new BusConnection(socket, kind);
      if (kind === "bus") await connection.askTheBus("Hello");
      return connection;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  #receive(bytes: Buffer): void {
    const all = this.#incoming.length > 0 ? Buffer.concat([this.#incoming, bytes]) : bytes;
    let start = 0;
    while (all.length - start >= FIXED_HEADER_BYTES) {
      const length = messageLength(all, start);
      if (length > MAX_MESSAGE_BYTES) throw new BusError("the message is too long");
      if (all.length - start < length) break;
      const reply = decodeMessage(all, start);
      start += length;
      if (reply?.signal) this.onSignal?.(reply.signal, reply.body);
      if (!reply || reply.signal) continue;
      const call = this.#pending.get(reply.serial);
      this.#pending.delete(reply.serial);
      if (reply.error) call?.reject(new BusError(`${reply.error}: ${reply.body[0] ?? ""}`));
      else call?.resolve(reply.body);
    }
    this.#incoming = all.subarray(start);
    this.#heardAt = performance.now();
  }

  call(message: MethodCall): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) return reject(new BusError("the connection has ended"));
      const serial = ++this.#serial;
      if (this.#outgoing.push(encodeCall(message, serial)) === 1)
        queueMicrotask(() => process.nextTick(() => this.#flush()));
      this.#pending.set(serial, { resolve, reject, sent: performance.now() });
      this.#watchdog ??= setInterval(() => this.#expire(), 100);
    });
  }

  #flush(): void {
    if (this.isOpen) this.socket.write(Buffer.concat(this.#outgoing));
    this.#outgoing = [];
  }

  async askTheBus(member: string, name?: string): Promise<unknown> {
    const destination = "org.freedesktop.DBus";
    const message = { destination, path: "/org/freedesktop/DBus", interface: destination, member };
    return (await this.call({ ...message, ...(name && { signature: "s", body: [name] }) }))[0];
  }

  /** One timer serves all calls. A peer that is still working through earlier calls is not silent. */
  #expire(): void {
    const now = performance.now();
    for (const [serial, call] of this.#pending) {
      if (now - Math.max(call.sent, this.kind === "peer" ? this.#heardAt : 0) < CALL_TIMEOUT_MS) break;
      this.#pending.delete(serial);
      call.reject(new BusSilence("it does not answer"));
    }
    if (this.#pending.size > 0) return;
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  close(): void {
    this.isOpen = false;
    clearInterval(this.#watchdog);
    for (const call of this.#pending.values()) call.reject(new BusError("the connection has ended"));
    this.#pending.clear();
    this.socket.destroy();
  }
}
