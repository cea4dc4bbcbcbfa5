import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../atspi/application";
import { BusSilence } from "../atspi/dbus";
import { type Element, focusedIn } from "../atspi/element";
import type { Registry } from "../atspi/registry";
import { isSecretByRole, TreeReader } from "../atspi/tree-reader";
import { has, ROLES, type States } from "../atspi/vocabulary";
import type { Connections } from "../connections";
import { DriverError } from "../errors";
import { SCREEN_SPACE } from "../geometry";
import { readScene, type SceneWindow } from "../observing/scene";
import { meansNoTree, readWindowTree } from "../observing/window-tree";

/** Longer than any wait for an application to read its keys. */
const HISTORY_MS = 120_000;
const TRIES = 6;
/** Several times what a large dialog or a page adds at once. */
const ROLES_KEPT = 20_000;
/** Qt calls a widget that does not describe itself a filler. */
const OPAQUE_ROLES = /^(?:terminal|filler|canvas|drawing area)$/;

export interface Field {
  application: AccessibleApplication;
  ref: ObjectRef;
  secret: boolean;
  /** The application draws it by itself, as it does a terminal, so the tree would not show that it asks for a password. */
  isOpaque: boolean;
}

/** An object that has had the keyboard. It is undefined when it was gone before it could be asked what it is. */
export type Holder = Promise<Field | undefined>;

/** Asks again when an application is too busy to answer, since text that cannot be judged is left out of the log. */
export async function patiently<T>(ask: () => Promise<T>): Promise<T> {
  for (let left = TRIES; ; ) {
    try {
      return await ask();
    } catch (error) {
      const isSilent =
        error instanceof BusSilence || (error instanceof DriverError && error.code === "app_unavailable");
      if (!isSilent || --left === 0) throw error;
    }
  }
}

/** Follows the keyboard's focus by the applications' own announcements, which costs far less than reading their trees. */
export class FocusWatch {
  #history: { holder: Holder; until: number }[] = [];
  #hasReadTree = false;
  #hasHeardAny = false;
  readonly #pidsWithTree = new Set<number | null | undefined>();
  /** A password field stays one when its text is made visible. */
  readonly #secrets = new Set<string>();
  /** Of the newest objects. A cell's editor or a dialog's button may be gone before it can be asked. */
  #roles = [new Map<string, number>(), new Map<string, number>()] as const;

  private constructor(
    private readonly connections: Connections,
    private readonly registry: Registry | undefined,
    private readonly signal: AbortSignal,
  ) {}

  static async start(connections: Connections, signal: AbortSignal): Promise<FocusWatch> {
    const found = await connections.registry();
    const registry = found instanceof DriverError ? undefined : found;
    const watch = new FocusWatch(connections, registry, signal);
    await registry?.listen({
      onFocus: (ref) => watch.#note(patiently(() => watch.#identify(registry, ref)).catch(() => undefined)),
      onNew: (ref, role) => watch.#noteRole(ref, role),
    });
    return watch;
  }

  /** All that may have had the focus since a time of `Date.now()`. An announcement comes late, never early. */
  holdersSince(time: number): Holder[] {
    return this.#history.filter(({ until }) => until >= time).map(({ holder }) => holder);
  }

  /** Whether the window's application has announced a focus, or shown a tree to a search. */
  hasTree({ application }: SceneWindow): boolean {
    return this.#pidsWithTree.has(application.pid);
  }

  get #current(): Holder | undefined {
    return this.#history.at(-1)?.holder;
  }

  /** Whether the last announcement still holds, once all that the application has sent so far has been heard. */
  async isKnown(): Promise<boolean> {
    for (;;) {
      const holder = this.#current;
      const field = await holder;
      const states = await field?.application.call<States>(field.ref, "Accessible", "GetState").catch(unlessRefused);
      if (field) await this.registry?.hearOut(field.application.busName);
      if (holder === this.#current) return states !== undefined && has(states, "focused");
    }
  }

  /**
   * Looks for the focus in a window's tree, and returns the window's password fields: where the focus moves unannounced, any
   * of them may have had it. A window without a tree has none that could be told. One that has closed may have had any.
   */
  async search(window: SceneWindow): Promise<(Field | undefined)[]> {
    const before = this.#current;
    try {
      const { application, elements } = await readWindowTree(this.connections, window, {
        signal: this.signal,
        textLimit: 1,
      });
      this.#hasReadTree = true;
      this.#pidsWithTree.add(window.application.pid);
      const focused = focusedIn(elements);
      const fieldOf = ({ ref, secret, role }: Element): Field => this.#field(application, ref, secret, role);
      if (focused && before === this.#current) this.#note(Promise.resolve(fieldOf(focused)));
      return elements.filter(({ secret }) => secret).map(fieldOf);
    } catch (error) {
      if (!meansNoTree(error)) throw error;
      const { windows } = await readScene(this.connections);
      const isSilentTree = this.#hasReadTree && !this.#hasHeardAny;
      return isSilentTree && !windows.some(({ id }) => id === window.id) ? [undefined] : [];
    }
  }

  #note(holder: Holder): void {
    const now = Date.now();
    const last = this.#history.at(-1);
    if (last) last.until = Math.min(last.until, now);
    const tenure = { holder, until: Number.POSITIVE_INFINITY };
    this.#history = [...this.#history.filter(({ until }) => until > now - HISTORY_MS), tenure];
    void holder.then((field) => {
      if (!field) tenure.until = Math.min(tenure.until, Date.now());
    });
  }

  #noteRole(ref: ObjectRef, role: number): void {
    const [newest] = this.#roles;
    if (newest.set(ref.join(""), role).size >= ROLES_KEPT) this.#roles = [new Map(), newest];
  }

  async #wasSecret(registry: Registry, ref: ObjectRef): Promise<boolean | undefined> {
    await registry.hearOut(ref[0]);
    const [role] = this.#roles.flatMap((roles) => roles.get(ref.join("")) ?? []);
    return isSecretByRole((role !== undefined && ROLES[role]) || "unknown");
  }

  #field(application: AccessibleApplication, ref: ObjectRef, secret: boolean, role: string): Field {
    if (secret) this.#secrets.add(ref.join(""));
    return { application, ref, secret: this.#secrets.has(ref.join("")), isOpaque: OPAQUE_ROLES.test(role) };
  }

  async #identify(registry: Registry, ref: ObjectRef): Promise<Field | undefined> {
    this.#hasHeardAny = true;
    const application = await registry.applicationOf(ref);
    if (!application) return undefined;
    this.#pidsWithTree.add(application.pid);
    const reader = new TreeReader(application, { signal: this.signal, space: SCREEN_SPACE });
    const secret = (await reader.isSecret(ref)) ?? (await this.#wasSecret(registry, ref));
    if (secret === undefined) return undefined;
    const role = await application.call<number>(ref, "Accessible", "GetRole").catch(() => undefined);
    return this.#field(application, ref, secret, (role !== undefined && ROLES[role]) || "unknown");
  }
}
