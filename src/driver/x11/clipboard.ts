import type { SelectionRequest, XEvent } from "x11";
import { DriverError } from "../errors";
import type { XConnection } from "./connection";

/** What a clipboard offers, in every form. Atoms are the server's, so they mean the same on any connection to it. */
export type ClipboardContents = { target: number; type: number; format: number; data: Buffer }[];

const ATOM_TYPE = 4;
const INTEGER_TYPE = 19;
const [REPLACE, APPEND] = [0, 2] as const;
const CHUNK_BYTES = 200_000;
const ANSWER_TIMEOUT_MS = 3000;
const MAX_SAVED_BYTES = 64 << 20;
const TRANSFER = "_REA_TRANSFER";
const TEXT_TARGETS = ["UTF8_STRING", "text/plain;charset=utf-8", "TEXT"];
/** Targets that ask the owner to do something, or that describe the ownership and not the contents. */
const NOT_CONTENTS = /^(TARGETS|TIMESTAMP|MULTIPLE|SAVE_TARGETS|DELETE|INSERT_\w+|PIXMAP|BITMAP)$/;

/** The CLIPBOARD selection. It lives in its owner, so whoever gives it back must stay to serve it. */
export class Clipboard {
  readonly #window: number;
  #contents: ClipboardContents | undefined;
  #ownedSince = 0;
  #lost = Promise.withResolvers<void>();
  #served = Promise.withResolvers<void>();

  private constructor(
    private readonly x: XConnection,
    private readonly atoms: { clipboard: number; targets: number; timestamp: number; transfer: number; incr: number },
  ) {
    this.#window = x.newHelperWindow();
    x.onEvent((event) => {
      if (event.name === "SelectionRequest" && event.owner === this.#window) this.#serve(event);
      if (event.name !== "SelectionClear" || event.owner !== this.#window) return;
      this.#contents = undefined;
      this.#lost.resolve();
    });
  }

  static async open(x: XConnection): Promise<Clipboard> {
    const names = ["CLIPBOARD", "TARGETS", "TIMESTAMP", TRANSFER, "INCR"];
    const [clipboard = 0, targets = 0, timestamp = 0, transfer = 0, incr = 0] = await Promise.all(
      names.map((name) => x.atom(name)),
    );
    return new Clipboard(x, { clipboard, targets, timestamp, transfer, incr });
  }

  /** What this connection is serving. Undefined when somebody else owns the clipboard. */
  get held(): ClipboardContents | undefined {
    return this.#contents;
  }

  /** Resolves when somebody else takes the clipboard after `hold`. */
  get lost(): Promise<void> {
    return this.#lost.promise;
  }

  /** Resolves when somebody first fetches the contents after `hold`. */
  get served(): Promise<void> {
    return this.#served.promise;
  }

  async textContents(text: string): Promise<ClipboardContents> {
    const data = Buffer.from(text);
    const [type = 0, mime = 0, loose = 0] = await Promise.all(TEXT_TARGETS.map((name) => this.x.atom(name)));
    // Clipboard histories leave out what carries this mark.
    const hint = await this.x.atom("x-kde-passwordManagerHint");
    return [
      { target: type, type, format: 8, data },
      { target: mime, type: mime, format: 8, data },
      { target: loose, type, format: 8, data },
      { target: hint, type: hint, format: 8, data: Buffer.from("secret") },
    ];
  }

  /** Owns the clipboard with these contents; none leaves it without an owner. */
  async hold(contents: ClipboardContents): Promise<void> {
    const { x, atoms } = this;
    // Applications cache the contents by the time of the ownership, and an event is the only source of the server's time.
    const touched = x.nextEvent(
      (event) => event.name === "PropertyNotify" && event.wid === this.#window && event.time,
      {
        timeoutMs: ANSWER_TIMEOUT_MS,
      },
    );
    x.send("ChangeProperty", REPLACE, this.#window, atoms.timestamp, INTEGER_TYPE, 32, [0]);
    this.#ownedSince = (await touched) ?? 0;
    this.#contents = contents.length > 0 ? contents : undefined;
    this.#lost = Promise.withResolvers();
    this.#served = Promise.withResolvers();
    x.send("SetSelectionOwner", contents.length > 0 ? this.#window : 0, atoms.clipboard, 0);
    await x.sync();
  }

  #serve({ requestor, selection, target, time, property: asked }: SelectionRequest): void {
    const { x, atoms } = this;
    const item = this.#contents?.find((each) => each.target === target);
    let property = asked || target;
    // A paste that was asked for before this ownership, by an application that was slow to act, meant other contents.
    const late = time !== 0 && this.#ownedSince !== 0 && ((time - this.#ownedSince) | 0) < 0;
    if (target === atoms.targets) {
      const offered = [atoms.targets, atoms.timestamp, ...(this.#contents ?? []).map((each) => each.target)];
      x.send("ChangeProperty", REPLACE, requestor, property, ATOM_TYPE, 32, offered);
    } else if (target === atoms.timestamp) {
      x.send("ChangeProperty", REPLACE, requestor, property, INTEGER_TYPE, 32, [this.#ownedSince]);
    } else if (item && !late) {
      for (let at = 0; at === 0 || at < item.data.length; at += CHUNK_BYTES) {
        const part = item.data.subarray(at, at + CHUNK_BYTES);
        x.send("ChangeProperty", at === 0 ? REPLACE : APPEND, requestor, property, item.type, item.format, part);
      }
      this.#served.resolve();
    } else {
      property = 0;
    }
    x.send("SendEvent", requestor, 0, 0, { name: "SelectionNotify", time, requestor, selection, target, property });
  }

  async #answer<T>(pick: (event: XEvent) => T | false, ask: () => unknown): Promise<T> {
    const [answer] = await Promise.all([this.x.nextEvent(pick, { timeoutMs: ANSWER_TIMEOUT_MS }), ask()]);
    if (answer !== undefined) return answer;
    throw new DriverError("app_unavailable", "The clipboard's owner does not answer, so its contents cannot be kept.", {
      remediation: "Type the text instead, or copy something else first.",
    });
  }

  async #fetch(target: number): Promise<ClipboardContents[number] | undefined> {
    const { x, atoms } = this;
    const { property } = await this.#answer(
      (event) =>
        event.name === "SelectionNotify" && event.requestor === this.#window && event.target === target && event,
      () => x.send("ConvertSelection", this.#window, atoms.clipboard, target, atoms.transfer, 0),
    );
    if (!property) return undefined;
    let part = await x.property(this.#window, TRANSFER);
    const parts: Buffer[] = [];
    // Large contents come in parts: deleting one asks for the next, and an empty one is the last.
    for (let more = part.type === atoms.incr; more; more = part.data.length > 0) {
      await this.#answer(
        (event) =>
          event.name === "PropertyNotify" &&
          event.wid === this.#window &&
          event.atom === atoms.transfer &&
          event.state === 0,
        () => x.send("DeleteProperty", this.#window, atoms.transfer),
      );
      part = await x.property(this.#window, TRANSFER);
      parts.push(part.data);
    }
    x.send("DeleteProperty", this.#window, atoms.transfer);
    const data = parts.length > 0 ? Buffer.concat(parts) : part.data;
    return part.type ? { target, type: part.type, format: part.format, data } : undefined;
  }

  /** A copy of what the clipboard offers now. */
  async read(signal: AbortSignal): Promise<ClipboardContents> {
    const { x, atoms } = this;
    const owner = await x.request("GetSelectionOwner", atoms.clipboard);
    if (owner === 0 || owner === this.#window) return this.#contents ?? [];
    const listed = (await this.#fetch(atoms.targets))?.data ?? Buffer.alloc(0);
    const offered = Array.from({ length: listed.length >> 2 }, (_, at) => listed.readUInt32LE(at * 4));
    const contents: ClipboardContents = [];
    let bytes = 0;
    for (const target of new Set(offered.length > 0 ? offered : [await x.atom("UTF8_STRING")])) {
      signal.throwIfAborted();
      if (!target || bytes > MAX_SAVED_BYTES || NOT_CONTENTS.test(await x.request("GetAtomName", target))) continue;
      const item = await this.#fetch(target);
      if (item) contents.push(item);
      bytes += item?.data.length ?? 0;
    }
    return contents;
  }
}
