import type { Socket } from "node:net";
import { type Callback, type Client, createClient, type Extensions, type Requests, type Setup, type XEvent } from "x11";
import { DriverError } from "../errors";
import type { Box } from "../geometry";
import { cookieFor, type DisplayAddress, openSocket, parseDisplay } from "./address";

export const EventMask = {
  structureNotify: 1 << 17,
  substructureNotify: 1 << 19,
  substructureRedirect: 1 << 20,
  propertyChange: 1 << 22,
};
export const INPUT_ONLY = 2;
const SETUP_TIMEOUT_MS = 10_000;
const PROPERTY_WORDS = 1 << 24;

export interface Wait {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** One connection to an X server. Once it is lost, every request and wait rejects with `session_unavailable`. */
export class XConnection {
  readonly #atoms = new Map<string, Promise<number>>();
  readonly #extensions = new Map<string, Promise<unknown>>();
  readonly #listeners = new Set<(event: XEvent) => void>();
  readonly #pending = new Set<(error: Error) => void>();
  readonly #closed = Promise.withResolvers<void>();
  #lost: DriverError | undefined;
  #unanswered = 0;
  #silentSeconds = 0;

  private constructor(
    readonly address: DisplayAddress,
    private readonly socket: Socket,
    private readonly client: Client,
    readonly setup: Setup,
    readonly root: number,
  ) {
    // The library's own cache is shared between connections, and so between servers.
    client.atoms = {};
    client.on("event", (event) => {
      for (const listener of [...this.#listeners]) listener(event);
    });
    socket.on("close", () => this.close());
    socket.on("end", () => this.close());
  }

  static async open(address: DisplayAddress): Promise<XConnection> {
    const stream = await openSocket(address);
    const { promise, resolve, reject } = Promise.withResolvers<XConnection>();
    const fail = ({ message }: { message: string }): void => {
      const code = /authoriz|cookie|protocol specified/i.test(message) ? "permission_denied" : "session_unavailable";
      reject(
        new DriverError(code, `Cannot use the display ${address.display ?? address.socketPath}: ${message.trim()}`),
      );
    };
    const timer = setTimeout(fail, SETUP_TIMEOUT_MS, { message: "it does not answer" });
    const auth = cookieFor(address);
    const client = createClient(
      { display: ":0", stream, auth, shm: false, disableBigRequests: true },
      (error, setup) => {
        const root = setup?.screen[parseDisplay(address).screen]?.root;
        if (error || root === undefined) fail(error ?? { message: "it has no such screen" });
        else resolve(new XConnection(address, stream, client, setup, root));
      },
    );
    // After the setup, these are errors of requests whose window has gone.
    client.on("error", fail);
    try {
      return await promise;
    } catch (error) {
      stream.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  get isOpen(): boolean {
    return !this.#lost;
  }

  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  /**
   * Gives the connection up once a request has waited this long without any reply coming, as when the server is stopped.
   * Seconds are counted as they tick, so that a pause of rea's own is not taken for the server's.
   */
  closeWhenSilentFor(seconds = 60): void {
    const timer = setInterval(() => {
      this.#silentSeconds = this.#unanswered > 0 ? this.#silentSeconds + 1 : 0;
      if (this.#silentSeconds <= seconds) return;
      this.#lost ??= new DriverError("session_unavailable", `The X server has not answered for ${seconds} s.`);
      this.close();
    }, 1000).unref();
    void this.closed.then(() => clearInterval(timer));
  }

  close(): void {
    this.#lost ??= new DriverError("session_unavailable", "The connection to the X server has ended.");
    for (const reject of [...this.#pending]) reject(this.#lost);
    this.#pending.clear();
    this.socket.destroy();
    this.#closed.resolve();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** Turns one of the library's callback calls into a promise. */
  reply<Reply>(start: (done: Callback<Reply>) => void): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#lost) return reject(this.#lost);
      start((error, reply) => {
        this.#unanswered--;
        this.#silentSeconds = 0;
        this.#pending.delete(reject);
        if (error) reject(error);
        else resolve(reply);
        return true;
      });
      // Only now, since a request that the library cannot encode is thrown back and never answered.
      this.#pending.add(reject);
      this.#unanswered++;
    });
  }

  request<Name extends keyof Requests>(name: Name, ...words: Parameters<Requests[Name]>) {
    return this.reply<ReturnType<Requests[Name]>>((done) => this.client[name](...words, done));
  }

  /** Sends a request without waiting to hear whether it worked. */
  send<Name extends keyof Requests>(name: Name, ...words: Parameters<Requests[Name]>): void {
    if (!this.#lost) this.client[name](...words);
  }

  /** For a request that the library lacks. The reply comes without its first eight bytes. */
  rawRequest(packet: Buffer): Promise<Buffer> {
    return this.reply((done) => {
      this.client.replies[++this.client.seq_num] = [(body) => body, done];
      this.client.pack_stream.put(packet);
      this.client.pack_stream.submit(true);
    });
  }

  /**
   * For a request with a series of replies, each of which is given to `hear` with its second byte until that returns false.
   * The library would keep every one of them.
   */
  rawSeries(packet: Buffer, hear: (body: Buffer, detail: number) => boolean): Promise<unknown> {
    return this.reply((done) => {
      const kept: unknown[] = [];
      const unpack = (body: Buffer, detail: number) => {
        kept.length = 0;
        return hear(body, detail) || undefined;
      };
      this.client.replies[++this.client.seq_num] = [unpack, done, true, kept];
      this.client.pack_stream.put(packet);
      this.client.pack_stream.submit(true);
    });
  }

  sendRaw(packet: Buffer): void {
    if (this.#lost) return;
    this.client.seq_num++;
    this.client.pack_stream.put(packet);
    this.client.pack_stream.submit(false);
  }

  /** An unseen window that owns selections and receives their contents. */
  newHelperWindow(): number {
    const id = this.newId();
    this.send("CreateWindow", id, this.root, -1, -1, 1, 1, 0, 0, INPUT_ONLY, 0, {
      eventMask: EventMask.propertyChange,
    });
    return id;
  }

  /** Resolves once the server has handled everything sent so far. */
  async sync(): Promise<void> {
    await this.request("GetInputFocus");
  }

  newId(): number {
    return this.client.AllocID();
  }

  releaseId(id: number): void {
    this.client.ReleaseID(id);
  }

  /** Undefined when the server lacks the extension. */
  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name] | undefined> {
    const load = () => this.reply<Extensions[Name]>((done) => this.client.require(name, done)).catch(() => undefined);
    if (!this.#extensions.has(name)) this.#extensions.set(name, load());
    return this.#extensions.get(name) as ReturnType<typeof load>;
  }

  atom(name: string): Promise<number> {
    const atom = this.#atoms.get(name) ?? this.request("InternAtom", false, name);
    this.#atoms.set(name, atom);
    return atom;
  }

  async property(window: number, name: string) {
    return this.request("GetProperty", 0, window, await this.atom(name), 0, 0, PROPERTY_WORDS);
  }

  /** A property made of 32-bit values; empty when it is not set. */
  async numbers(window: number, name: string): Promise<number[]> {
    const { data, format } = await this.property(window, name);
    return format === 32 ? Array.from({ length: data.length / 4 }, (_, at) => data.readUInt32LE(at * 4)) : [];
  }

  async screen(): Promise<Box> {
    const { width, height } = await this.request("GetGeometry", this.root);
    return { x: 0, y: 0, width, height };
  }

  /** Returns the function that stops listening. */
  onEvent(listener: (event: XEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The first thing that `pick` makes of an event from now on, or undefined when the time is up. */
  nextEvent<T>(pick: (event: XEvent) => T | undefined | false, { timeoutMs, signal }: Wait): Promise<T | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<T | undefined>();
    const abort = (): void => reject(signal?.reason);
    const timer = setTimeout(resolve, Math.max(0, timeoutMs), undefined);
    const stop = this.onEvent((event) => {
      const picked = pick(event);
      if (picked !== undefined && picked !== false) resolve(picked);
    });
    const cleanUp = (): void => {
      clearTimeout(timer);
      stop();
      this.#pending.delete(reject);
      signal?.removeEventListener("abort", abort);
    };
    this.#pending.add(reject);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    if (this.#lost) reject(this.#lost);
    promise.then(cleanUp, cleanUp);
    return promise;
  }
}
