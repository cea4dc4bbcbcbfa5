import { sha256 } from "../core/sha256";

/**
 * Undefined while another process holds `name`. The kernel frees an abstract socket with its process, so one that was
 * killed leaves no stale lock.
 */
export function tryLock(name: string): Disposable | undefined {
  try {
    const listener = Bun.listen({
      unix: `\0rea-build-${sha256(name)}`,
      socket: { open: (peer) => peer.terminate(), data() {} },
    });
    listener.unref();
    return { [Symbol.dispose]: () => listener.stop(true) };
  } catch {
    return undefined;
  }
}
