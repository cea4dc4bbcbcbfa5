import { randomUUID } from "node:crypto";
import { messageOf } from "../core/errors";
import { findAccessibilityBus, Registry, runtimeFolderOf } from "./atspi/registry";
import type { DesktopAccess } from "./desktop-access";
import { DriverError } from "./errors";
import type { ContextStore } from "./observing/contexts";
import { Clipboard } from "./x11/clipboard";
import { XConnection } from "./x11/connection";
import { noteInput } from "./x11/idle-time";
import { HeldInput } from "./x11/input";
import { InputLock } from "./x11/lock";
import { ownerPid } from "./x11/windows";
import { isRecentXwayland, isRootless } from "./x11/xwayland";

export interface Display {
  x: XConnection;
  lock: InputLock;
  held: HeldInput;
  /** Whether the pids that the X server reports are those of our own /proc. */
  sharesPids: boolean;
  /** An Xwayland before 23.1. Input reaches its windows, and each has pixels, but the screen as a whole has none. */
  rootless: boolean;
}

const NO_TREE_REMEDY =
  "Install at-spi2-core and set DBUS_SESSION_BUS_ADDRESS. Coordinates, keys and screenshots work without.";
export const WAYLAND_REMEDY =
  "Use elements with captureScreenshot off (--no-screenshot), or an X11 session. For Xvfb, set XDG_SESSION_TYPE=x11.";

export function noWholeScreen(): DriverError {
  return new DriverError("unsupported_capability", "Xwayland shows only X11 windows, and not the whole screen.", {
    remediation: "Take a window's screenshot with getAppState (get-app-state), or use an X11 session.",
  });
}

/** The connections to one desktop. Each is opened when first needed, and again after it was lost. */
export class Connections {
  readonly generation = `linux-${randomUUID()}`;
  #display: Display | undefined;
  #registry: Registry | undefined;
  #clipboard: Clipboard | undefined;
  #wayland: boolean;
  #closed = false;

  constructor(
    readonly access: DesktopAccess,
    readonly contexts: ContextStore,
    /** The display is given up when it leaves a request unanswered for this long. */
    private readonly silenceSeconds = Number.POSITIVE_INFINITY,
  ) {
    this.#wayland = access.wayland ?? false;
  }

  get id(): string {
    const { display, socketPath } = this.access;
    return this.#wayland ? "wayland" : `x11:${display ?? socketPath ?? ""}`;
  }

  /** Undefined under Wayland, where an X server sees only some of the windows and its input reaches no others. */
  async display(): Promise<Display | undefined> {
    if (this.#wayland) return undefined;
    if (this.#display?.x.isOpen) return this.#display;
    const x = this.#keep(await XConnection.open(this.access));
    x.closeWhenSilentFor(this.silenceSeconds);
    const [xwayland, rootless, pid] = await Promise.all([
      isRecentXwayland(x),
      isRootless(x),
      ownerPid(x, x.setup.resource_base),
    ]);
    this.#wayland = xwayland;
    this.#clipboard = undefined;
    this.#display = { x, lock: new InputLock(x), held: new HeldInput(x), sharesPids: pid === process.pid, rootless };
    return this.#wayland ? undefined : this.#display;
  }

  async requireDisplay(what: string): Promise<XConnection> {
    const display = await this.display();
    if (display) return display.x;
    throw new DriverError("unsupported_capability", `Wayland does not allow ${what}.`, { remediation: WAYLAND_REMEDY });
  }

  /** The accessibility bus, or why there is none. */
  async registry(): Promise<Registry | DriverError> {
    if (this.#registry?.isOpen) return this.#registry;
    this.#registry?.close();
    const { sessionBus, accessibilityBus } = this.access;
    const announced = async (): Promise<string | undefined> => {
      const x = (await this.display().catch(() => undefined))?.x;
      return x && (await x.property(x.root, "AT_SPI_BUS")).data.toString();
    };
    let reason = "no session bus is named";
    for (const find of [() => accessibilityBus, () => sessionBus && findAccessibilityBus(sessionBus), announced]) {
      try {
        const address = await find();
        if (!address) continue;
        this.#registry = this.#keep(await Registry.open(address, runtimeFolderOf(sessionBus)));
        return this.#registry;
      } catch (error) {
        reason = messageOf(error);
      }
    }
    const message = `There is no accessibility bus: ${reason}.`;
    if (this.#wayland)
      return new DriverError("provider_unavailable", `${message} Under Wayland nothing works without.`);
    return new DriverError("unsupported_capability", message, { remediation: NO_TREE_REMEDY });
  }

  async clipboard(): Promise<Clipboard> {
    const x = await this.requireDisplay("pasting");
    this.#clipboard ??= await Clipboard.open(x);
    return this.#clipboard;
  }

  /** The user's clipboard, when only these connections keep it alive. */
  get heldClipboard() {
    return this.#display?.x.isOpen ? this.#clipboard?.held : undefined;
  }

  /** A connection that was still being opened when the others were closed must not outlive them. */
  #keep<Connection extends { close(): void }>(connection: Connection): Connection {
    if (!this.#closed) return connection;
    connection.close();
    throw new DriverError("session_unavailable", "The driver has been closed.");
  }

  /** Tells a private desktop that it has just had input, since a grade's wait counts from then. */
  async noteInput(): Promise<void> {
    const display = this.access.endingFile && (await this.display());
    if (display) await noteInput(display.x);
  }

  async releaseHeld(): Promise<void> {
    await this.#display?.held.release();
  }

  close(): void {
    this.#closed = true;
    const display = this.#display;
    if (display?.held.isEmpty === false) void display.held.release().finally(() => display.x.close());
    else display?.x.close();
    this.#registry?.close();
  }
}
