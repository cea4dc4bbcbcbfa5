import { type Spy, type WindowProperties, type Xprop, XpropError } from "./xprop";

export type WindowReading =
  { state: "read"; windows: WindowProperties[] } | { state: "no_manager" | "unreadable"; reason: string };

interface Watched {
  properties?: WindowProperties;
  spy?: Spy;
  /** Whether `properties` were read when the spy was already listening, so that it has missed no change. */
  trusted: boolean;
}

/** An X server takes only so many clients. Further windows are read on every sample. */
const MAX_SPIES = 96;
const PARALLEL_READS = 8;

const noManager = (reason: string): WindowReading => ({ state: "no_manager", reason });

/**
 * The managed windows and their present properties. Asking about every window twice a second would cost too much, so
 * each has an `xprop -spy`, and is asked again only when that has spoken or cannot be relied on.
 */
export class WindowList {
  private readonly watched = new Map<string, Watched>();

  constructor(private readonly xprop: Xprop) {}

  async read(): Promise<WindowReading> {
    try {
      const { clients, manager } = await this.xprop.readRoot();
      if (!clients) return noManager("no window manager publishes _NET_CLIENT_LIST");
      await this.refresh(new Set(manager ? [manager, ...clients] : clients));
      // A manager that was killed leaves its last list behind.
      if (manager && !this.watched.get(manager)?.properties) return noManager("the window manager has gone");
      return { state: "read", windows: clients.flatMap((id) => this.watched.get(id)?.properties ?? []) };
    } catch (error) {
      if (error instanceof XpropError) return { state: "unreadable", reason: error.message };
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.refresh(new Set());
  }

  private async refresh(ids: ReadonlySet<string>): Promise<void> {
    for (const [id, { spy }] of this.watched) {
      if (ids.has(id)) continue;
      this.watched.delete(id);
      await spy?.stop();
    }
    const stale = [...ids].filter((id) => {
      const { spy, trusted } = this.watched.get(id) ?? {};
      return !trusted || spy?.changed || spy?.ended;
    });
    for (let at = 0; at < stale.length; at += PARALLEL_READS) {
      const outcomes = await Promise.allSettled(stale.slice(at, at + PARALLEL_READS).map((id) => this.readWindow(id)));
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    }
  }

  private async readWindow(id: string): Promise<void> {
    const window = this.watched.get(id) ?? { trusted: false };
    this.watched.set(id, window);
    if (window.spy?.ended) window.spy = undefined;
    if (window.spy) window.spy.changed = false;
    const listening = window.spy?.listening ?? false;
    window.trusted = false;
    window.properties = await this.xprop.readWindow(id);
    window.trusted = listening;
    const spies = [...this.watched.values()].filter(({ spy }) => spy).length;
    if (window.properties && spies < MAX_SPIES) window.spy ??= this.xprop.spy(id);
  }
}
