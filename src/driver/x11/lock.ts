import type { XConnection } from "./connection";

const RETRY_MS = 10;

/**
 * Keeps drivers in different processes from interleaving their input. The lock is a selection, which the server frees
 * when its owner dies.
 */
export class InputLock {
  readonly #window: number;

  constructor(private readonly x: XConnection) {
    this.#window = x.newHelperWindow();
  }

  async acquire(signal: AbortSignal): Promise<Disposable> {
    const { x } = this;
    const selection = await x.atom("_REA_INPUT_LOCK");
    for (; ; await Bun.sleep(RETRY_MS)) {
      signal.throwIfAborted();
      x.send("GrabServer");
      const owner = await x.request("GetSelectionOwner", selection);
      const free = owner === 0 || owner === this.#window;
      if (free) x.send("SetSelectionOwner", this.#window, selection, 0);
      x.send("UngrabServer");
      if (free) return { [Symbol.dispose]: () => x.send("SetSelectionOwner", 0, selection, 0) };
    }
  }
}
