import { dirname } from "../../host/path";
import { AccessibleApplication, type CacheItem, type ObjectRef, ROOT_PATH, unlessRefused } from "./application";
import { BusConnection, BusError, socketOf } from "./dbus";

const FOCUS_SIGNALS = "type='signal',interface='org.a11y.atspi.Event.Object',member='StateChanged',arg0='focused'";
const NEW_OBJECT_SIGNALS = "type='signal',interface='org.a11y.atspi.Cache',member='AddAccessible'";

function open(address: string, runtimeFolder?: string): Promise<BusConnection> {
  const socket = socketOf(address, runtimeFolder);
  return socket ? BusConnection.open(socket, "bus") : Promise.reject(new BusError(`${address} is no Unix socket`));
}

/** The folder that holds the session bus's socket, which is the session's runtime folder as we see it. */
export function runtimeFolderOf(sessionBus: string | undefined): string | undefined {
  const socket = sessionBus && socketOf(sessionBus);
  return socket?.startsWith("/") ? dirname(socket) : undefined;
}

/** Asks the session bus where the accessibility bus is, which starts it if need be. */
export async function findAccessibilityBus(sessionBus: string): Promise<string> {
  const connections = await open(sessionBus);
  try {
    const message = { destination: "org.a11y.Bus", path: "/org/a11y/bus", interface: "org.a11y.Bus" };
    return String((await connections.call({ ...message, member: "GetAddress" }))[0]);
  } finally {
    connections.close();
  }
}

/** The accessibility bus, and the applications on it. Listing them asks nothing of any, so a frozen one delays nobody. */
export class Registry {
  readonly #known = new Map<string, AccessibleApplication>();

  private constructor(
    private readonly bus: BusConnection,
    private readonly busId: string,
    private readonly runtimeFolder: string | undefined,
  ) {}

  static async open(address: string, runtimeFolder: string | undefined): Promise<Registry> {
    const bus = await open(address, runtimeFolder);
    return new Registry(bus, String(await bus.askTheBus("GetId")), runtimeFolder);
  }

  get isOpen(): boolean {
    return this.bus.isOpen;
  }

  async applications(): Promise<AccessibleApplication[]> {
    const [children] = await this.bus.call({
      destination: "org.a11y.atspi.Registry",
      path: ROOT_PATH,
      interface: "org.a11y.atspi.Accessible",
      member: "GetChildren",
    });
    const names = new Set((children as ObjectRef[]).map(([name]) => name));
    for (const [name, application] of this.#known) {
      if (names.has(name)) continue;
      application.close();
      this.#known.delete(name);
    }
    for (const name of names) {
      if (this.#known.has(name)) continue;
      const pid = await this.bus.askTheBus("GetConnectionUnixProcessID", name).catch(unlessRefused);
      const identity = `${this.busId}/${name}`;
      this.#known.set(name, new AccessibleApplication(this.bus, name, Number(pid ?? 0), identity, this.runtimeFolder));
    }
    return [...this.#known.values()];
  }

  async applicationOf([busName]: ObjectRef): Promise<AccessibleApplication | undefined> {
    if (!this.#known.has(busName)) await this.applications();
    const application = this.#known.get(busName);
    await application?.introduce();
    return application;
  }

  /**
   * Tells of each object that gains the keyboard's focus from now on, and of the role of each new one. Applications say so
   * only once somebody asks, and Qt says nothing of new objects.
   */
  async listen(listener: { onFocus(ref: ObjectRef): void; onNew(ref: ObjectRef, role: number): void }): Promise<void> {
    this.bus.onSignal = ({ sender, path, member }, [first, gained]) => {
      if (member === "StateChanged" && first === "focused" && gained === 1) listener.onFocus([sender, path]);
      if (member !== "AddAccessible" || !Array.isArray(first)) return;
      const [ref, , , , , , , role] = first as CacheItem;
      if (Array.isArray(ref) && typeof role === "number") listener.onNew(ref, role);
    };
    for (const signals of [FOCUS_SIGNALS, NEW_OBJECT_SIGNALS]) await this.bus.askTheBus("AddMatch", signals);
    const registry = { destination: "org.a11y.atspi.Registry", path: "/org/a11y/atspi/registry" };
    const event = { signature: "sass", body: ["object:state-changed:focused", [], ""] };
    await this.bus.call({ ...registry, interface: registry.destination, member: "RegisterEvent", ...event });
  }

  /** Resolves once every signal that an application has sent so far has been heard. */
  async hearOut(busName: string): Promise<void> {
    const question = { path: ROOT_PATH, interface: "org.a11y.atspi.Accessible", member: "GetRole" };
    await this.bus.call({ destination: busName, ...question }).catch(unlessRefused);
  }

  close(): void {
    for (const application of this.#known.values()) application.close();
    this.bus.close();
  }
}
