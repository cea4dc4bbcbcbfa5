import { isUtf8 } from "node:buffer";
import { runProgram, type Variables } from "../../host/programs";

export interface WindowProperties {
  id: string;
  instance: string | null;
  class: string | null;
  pid: number | null;
  title: string | null;
  types: string[];
  skipsTaskbar: boolean;
  transient: boolean;
}

/** xprop gave no answer, so nothing is known. */
export class XpropError extends Error {}

export interface Spy {
  /** Set when a property changes. The reader clears it. */
  changed: boolean;
  /** Once set, it will notice nothing more. */
  ended: boolean;
  /** Whether it has printed the properties once, after which it listens. */
  listening: boolean;
  stop(): Promise<unknown>;
}

const TIME_LIMIT_MS = 8000;
// Text is asked for as bytes: xprop's own quoting depends on the locale and lets a title pass for another property.
const TEXT_PROPERTIES = ["WM_CLASS", "_NET_WM_NAME", "WM_NAME"];
const PROPERTIES = [...TEXT_PROPERTIES, "_NET_WM_PID", "_NET_WM_WINDOW_TYPE", "_NET_WM_STATE", "WM_TRANSIENT_FOR"];
const WINDOW_WORDS = [...TEXT_PROPERTIES.flatMap((name) => ["-f", name, "8x"]), ...PROPERTIES];

/** What follows each property's name and type. A property that is not set is left out. */
function parseProperties(output: string): Map<string, string> {
  return new Map(
    [...output.matchAll(/^(\w+)\(\w+\)(?: =|:)(.*)$/gm)].map(([, name = "", value = ""]) => [name, value.trim()]),
  );
}

const hexNumbers = (value = ""): string[] => value.match(/0x[0-9a-f]+/g) ?? [];

function decodeText(value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  const bytes = Buffer.from(hexNumbers(value).map(Number));
  return bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
}

export class Xprop {
  /** Makes the kernel end a spy when rea is killed outright. */
  private readonly tether: string[];

  constructor(
    private readonly program: string,
    private readonly env: Variables,
    private readonly signal: AbortSignal,
  ) {
    const setpriv = Bun.which("setpriv", { PATH: "/usr/bin:/bin" });
    this.tether = setpriv ? [setpriv, "--pdeathsig", "KILL"] : [];
  }

  /** The managed windows (undefined when no list is published), and the window that shows the manager to be alive. */
  async readRoot(): Promise<{ clients?: string[]; manager?: string }> {
    const properties = await this.read(["-root", "_NET_CLIENT_LIST", "_NET_SUPPORTING_WM_CHECK"]);
    const clients = properties?.get("_NET_CLIENT_LIST");
    return {
      clients: clients === undefined ? undefined : hexNumbers(clients),
      manager: hexNumbers(properties?.get("_NET_SUPPORTING_WM_CHECK"))[0],
    };
  }

  /** Undefined when the window is gone. */
  async readWindow(id: string): Promise<WindowProperties | undefined> {
    const properties = await this.read(["-id", id, ...WINDOW_WORDS]);
    if (!properties) return undefined;
    const [instance, className] = decodeText(properties.get("WM_CLASS"))?.split("\0") ?? [];
    const types = properties.get("_NET_WM_WINDOW_TYPE")?.match(/(?<=\b_NET_WM_WINDOW_TYPE_)\w+/g) ?? [];
    const pid = Number(properties.get("_NET_WM_PID"));
    return {
      id,
      instance: instance || null,
      class: className || null,
      pid: Number.isInteger(pid) && pid > 0 ? pid : null,
      title: decodeText(properties.get("_NET_WM_NAME") ?? properties.get("WM_NAME")) ?? null,
      types: types.map((type) => type.toLowerCase()),
      skipsTaskbar: properties.get("_NET_WM_STATE")?.includes("_NET_WM_STATE_SKIP_TASKBAR") ?? false,
      transient: properties.has("WM_TRANSIENT_FOR"),
    };
  }

  /** Undefined when the system has no process or pipe to spare. */
  spy(id: string): Spy | undefined {
    let child: Bun.Subprocess<"ignore", "pipe", "ignore">;
    try {
      child = Bun.spawn([...this.tether, this.program, "-spy", "-id", id, ...WINDOW_WORDS], {
        env: this.env,
        stdio: ["ignore", "pipe", "ignore"],
        detached: true,
      });
    } catch {
      return undefined;
    }
    const spy: Spy = {
      changed: false,
      ended: false,
      listening: false,
      stop() {
        try {
          if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, "SIGKILL");
        } catch {
          // It has just ended by itself.
        }
        return child.exited;
      },
    };
    const listen = async (): Promise<void> => {
      for await (const _ of child.stdout) spy.changed = spy.listening = true;
    };
    void Promise.allSettled([listen()]).then(() => {
      spy.ended = true;
    });
    return spy;
  }

  private async read(words: readonly string[]): Promise<Map<string, string> | undefined> {
    const result = await runProgram([this.program, ...words], {
      timeoutMs: TIME_LIMIT_MS,
      env: this.env,
      signal: this.signal,
    });
    if (result.outcome !== "exited") throw new XpropError(result.reason);
    if (result.exitCode === 0) return parseProperties(result.stdout.toString("latin1"));
    if (/BadWindow|No such window/.test(result.stderr)) return undefined;
    throw new XpropError(result.stderr.trim().split("\n")[0] || `xprop exited with status ${result.exitCode}`);
  }
}
