import { randomBytes } from "../core/random-bytes";
import { readLimits } from "./procfs";

/** Linux enforces neither of these limits. Each kind of owner has its own, so that a program on a desktop bears both. */
const UNUSED_LIMITS = {
  program: { resource: 10, label: "Max file locks" },
  desktop: { resource: 5, label: "Max resident set" },
} as const;

const LIMIT_CALL = { args: ["i32", "ptr"], returns: "i32" } as const;
const openLibc = () =>
  (require("bun:ffi") as typeof import("bun:ffi")).dlopen("libc.so.6", {
    getrlimit: LIMIT_CALL,
    setrlimit: LIMIT_CALL,
  });
let libc: ReturnType<typeof openLibc> | undefined;

/**
 * Marks a process and all its descendants with a huge random value of a resource limit. A variable alone would not do:
 * a launcher may clear it, and Chromium writes its title over its environment. Nothing is marked where an administrator
 * has set a hard limit.
 */
export class Lineage {
  private readonly value = (1n << 60n) + (randomBytes(8).readBigUInt64LE() >> 4n);
  private readonly resource: number;
  /** Matches the mark's line in /proc/PID/limits, in JavaScript and in `grep -E`. */
  readonly pattern: string;

  constructor(owner: keyof typeof UNUSED_LIMITS) {
    this.resource = UNUSED_LIMITS[owner].resource;
    this.pattern = `^${UNUSED_LIMITS[owner].label} +${this.value} `;
  }

  /** Marks the processes that `start` spawns before it returns or first awaits. */
  marking<Started>(start: () => Started): Started {
    libc ??= openLibc();
    const own = new BigUint64Array(2);
    libc.symbols.getrlimit(this.resource, own);
    libc.symbols.setrlimit(this.resource, own.with(0, this.value));
    try {
      return start();
    } finally {
      libc.symbols.setrlimit(this.resource, own);
    }
  }

  includes(pid: number): boolean {
    return new RegExp(this.pattern, "m").test(readLimits(pid));
  }
}
