import type { Box } from "../geometry";
import { BusConnection, BusError, socketOf } from "./dbus";
import type { States } from "./vocabulary";

/** An accessible object: the bus name of its process, and its path. */
export type ObjectRef = readonly [bus: string, path: string];

/** Itself, its application and parent, its index and child count, interfaces, name, role, description and states. */
export type CacheItem = [ObjectRef, ObjectRef, ObjectRef, number, number, string[], string, number, string, States];

export const ROOT_PATH = "/org/a11y/atspi/accessible/root";
export const NULL_PATH = "/org/a11y/atspi/null";
const PROPERTIES = "org.freedesktop.DBus.Properties";

export type Toolkit = "gtk4" | "qt" | "browser" | "other";

/** For `catch`: an object that has gone, or lacks the method, gives nothing. Silence is passed on. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof BusError) return undefined;
  throw error;
}

/** One application on the accessibility bus. */
export class AccessibleApplication {
  readonly root: ObjectRef;
  readonly #plainActionNames = new Map<string, Promise<string>>();
  #peer: BusConnection | undefined;
  #introduced: Promise<void> | undefined;
  toolkit: Toolkit = "other";
  isFirefox = false;

  constructor(
    private readonly bus: BusConnection,
    readonly busName: string,
    readonly pid: number,
    /** Differs between buses, where bus names and even pids may repeat. */
    readonly identity: string,
    private readonly runtimeFolder: string | undefined,
  ) {
    this.root = [busName, ROOT_PATH];
  }

  /** Learns the toolkit, and connects straight to the application where it allows that: the bus doubles every call. */
  introduce(): Promise<void> {
    this.#introduced ??= this.#introduce().catch((error: unknown) => {
      this.#introduced = undefined;
      throw error;
    });
    return this.#introduced;
  }

  async #introduce(): Promise<void> {
    const [name, version, address] = await Promise.all([
      this.get<string>(this.root, "Application", "ToolkitName").catch(unlessRefused),
      this.get<string>(this.root, "Application", "Version").catch(unlessRefused),
      this.call<string>(this.root, "Application", "GetApplicationBusAddress").catch(unlessRefused),
    ]);
    if (/^gtk$/i.test(name ?? "") && Number.parseInt(version ?? "", 10) >= 4) this.toolkit = "gtk4";
    else if (name === "Qt") this.toolkit = "qt";
    else if (name === "Chromium" || name === "Gecko") this.toolkit = "browser";
    this.isFirefox = name === "Gecko";
    const socket = address && socketOf(address, this.runtimeFolder);
    if (socket) this.#peer = await BusConnection.open(socket, "peer").catch(unlessRefused);
  }

  /** Chromium and Electron fill their windows' trees only after a question that nothing but a screen reader asks. */
  async wake(): Promise<void> {
    if (this.toolkit === "browser") await this.call(this.root, "Accessible", "GetAttributes").catch(unlessRefused);
  }

  close(): void {
    this.#peer?.close();
  }

  #send([destination, path]: ObjectRef, name: string, member: string, signature?: string, body?: unknown[]) {
    const connection = destination === this.busName && this.#peer?.isOpen ? this.#peer : this.bus;
    return connection.call({ destination, path, interface: name, member, signature, body });
  }

  /** A method's one result, or an array when it has several. */
  async call<T>(ref: ObjectRef, name: string, member: string, signature?: string, ...body: unknown[]): Promise<T> {
    const results = await this.#send(ref, `org.a11y.atspi.${name}`, member, signature, body);
    return (results.length > 1 ? results : results[0]) as T;
  }

  async get<T>(ref: ObjectRef, name: string, property: string): Promise<T> {
    return (await this.#send(ref, PROPERTIES, "Get", "ss", [`org.a11y.atspi.${name}`, property]))[0] as T;
  }

  async setNumber(ref: ObjectRef, name: string, property: string, value: number): Promise<void> {
    await this.#send(ref, PROPERTIES, "Set", "ssv", [`org.a11y.atspi.${name}`, property, ["d", value]]);
  }

  /** What a browser says of an element beyond its role and states, such as its `tag`. */
  async attributes(ref: ObjectRef): Promise<Partial<Record<string, string>>> {
    return (await this.call<Record<string, string>>(ref, "Accessible", "GetAttributes").catch(unlessRefused)) ?? {};
  }

  /** On the screen, except under GTK 4, which knows only the place within the window. */
  async extents(ref: ObjectRef): Promise<Box | undefined> {
    const kind = this.toolkit === "gtk4" ? 1 : 0;
    const found = await this.call<number[]>(ref, "Component", "GetExtents", "u", kind).catch(unlessRefused);
    const [x = 0, y = 0, width = -1, height = -1] = found ?? [];
    return width < 0 || height < 0 || x === -(2 ** 31) ? undefined : { x, y, width, height };
  }

  /** The untranslated names. One call lists the translated ones, and each of those is looked up only once. */
  async actionNames(ref: ObjectRef): Promise<string[]> {
    const actions = (await this.call<string[][]>(ref, "Action", "GetActions").catch(unlessRefused)) ?? [];
    const names = actions.map(([translated = ""], index) => {
      const known = this.#plainActionNames.get(translated);
      if (known) return known;
      const name = this.call<string>(ref, "Action", "GetName", "i", index);
      if (translated) this.#plainActionNames.set(translated, name);
      name.catch(() => this.#plainActionNames.delete(translated));
      return name;
    });
    return (await Promise.all(names).catch(unlessRefused)) ?? [];
  }
}
