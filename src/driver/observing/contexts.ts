import { randomBytes } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { dirname } from "../../host/path";
import { makePrivateFolder, publishPrivateFile } from "../../host/private-files";
import { DriverError } from "../errors";
import type { Point } from "../geometry";

export const CONTEXT_LIFETIME_MS = 120_000;
const CONTEXTS_KEPT = 32;
const FORMAT = 1;

/** What a reference is bound to. When any of it has changed, the reference is stale. */
export interface Bindings {
  brokerGeneration: string;
  providerGeneration: string;
  graphicalSessionId: string;
  /** Start and executable are null when the process lies in another pid namespace. */
  process: { pid: number; startedAt: string | null; executableId: string | null };
  appId: string;
  window: { id: string; ownerPid: number };
  snapshotId: string;
  desktopEpoch: number;
}

/** One observation, as far as later actions need it. It holds no text from the screen. */
export interface Context {
  token: string;
  expiresAt: number;
  bindings: Bindings;
  windowKey: string;
  screenshotScale: number;
  /** By element index: a digest of the element's identity, role, name and actions. */
  fingerprints: string[];
}

interface Memory {
  format: typeof FORMAT;
  /** Counts the actions dispatched so far. */
  epoch: number;
  lastClick?: Point & { at: number };
  contexts: Context[];
}

/** What a driver remembers between requests: in memory, or in a private file for one-shot commands. */
export class ContextStore {
  #memory: Memory = { format: FORMAT, epoch: 0, contexts: [] };

  constructor(private readonly file?: string) {
    if (!file) return;
    makePrivateFolder(dirname(file));
    const folder = lstatSync(dirname(file));
    if (folder.isDirectory() && folder.uid === process.getuid?.() && (folder.mode & 0o022) === 0) return;
    throw new DriverError("permission_denied", `${dirname(file)} is not a private folder of this user.`, {
      remediation: "Set XDG_RUNTIME_DIR to a folder of your own.",
    });
  }

  #load(): Memory {
    try {
      const stored = this.file && JSON.parse(readFileSync(this.file, "utf8"));
      if (stored?.format === FORMAT) this.#memory = stored;
    } catch {
      // Without a readable file there are no contexts, and each is one observation away.
    }
    return this.#memory;
  }

  #change(change: (memory: Memory) => void): void {
    change(this.#load());
    if (this.file) publishPrivateFile(this.file, JSON.stringify(this.#memory));
  }

  get epoch(): number {
    return this.#load().epoch;
  }

  /** Makes every context stale. Their elements can then never be used, and are forgotten. */
  advanceEpoch(): void {
    this.#change((memory) => {
      memory.epoch++;
      for (const context of memory.contexts) context.fingerprints = [];
    });
  }

  get lastClick(): Memory["lastClick"] {
    return this.#load().lastClick;
  }

  noteClick(point: Point): void {
    this.#change((memory) => {
      memory.lastClick = { ...point, at: Date.now() };
    });
  }

  issue(observed: Omit<Context, "token" | "expiresAt">): Context {
    const context = {
      ...observed,
      token: `ctx_${randomBytes(16).toString("hex")}`,
      expiresAt: Date.now() + CONTEXT_LIFETIME_MS,
    };
    this.#change((memory) => {
      memory.contexts = [...memory.contexts.slice(1 - CONTEXTS_KEPT), context];
    });
    return context;
  }

  find(token: string): Context {
    const context = this.#load().contexts.find((each) => each.token === token);
    if (!context)
      throw new DriverError("interaction_context_invalid", "This context is unknown, or too old to be kept.");
    if (context.expiresAt > Date.now()) return context;
    throw new DriverError("interaction_context_expired", `A context lasts ${CONTEXT_LIFETIME_MS / 1000} seconds.`);
  }
}
