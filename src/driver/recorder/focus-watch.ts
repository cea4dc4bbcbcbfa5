import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../atspi/application";
import { focusedIn } from "../atspi/element";
import type { Registry } from "../atspi/registry";
import { TreeReader } from "../atspi/tree-reader";
import { has, type States } from "../atspi/vocabulary";
import type { Connections } from "../connections";
import { DriverError } from "../errors";
import type { SceneWindow } from "../observing/scene";
import { readWindowTree } from "../observing/window-tree";

const NO_TREE = ["unsupported_capability", "accessibility_error"];

export interface Field {
  application: AccessibleApplication;
  ref: ObjectRef;
  secret: boolean;
}

/** An object that has had the keyboard. It is undefined when it was gone before it could be asked what it is. */
export type Holder = Promise<Field | undefined>;

/** Follows the keyboard's focus by the applications' own announcements, which costs far less than reading their trees. */
export class FocusWatch {
  #current: Holder | undefined;
  readonly #listeners = new Set<(holder: Holder) => void>();
  /** A password field stays one when its text is made visible. */
  readonly #secrets = new Set<string>();

  private constructor(
    private readonly connections: Connections,
    private readonly registry: Registry | undefined,
    private readonly signal: AbortSignal,
  ) {}

  static async start(connections: Connections, signal: AbortSignal): Promise<FocusWatch> {
    const found = await connections.registry();
    const registry = found instanceof DriverError ? undefined : found;
    const watch = new FocusWatch(connections, registry, signal);
    await registry?.onFocus((ref) => watch.#note(watch.#identify(registry, ref).catch(() => undefined)));
    return watch;
  }

  /** Gives `listener` the holder of the focus, and each later one. Returns the function that ends this. */
  follow(listener: (holder: Holder) => void): () => void {
    if (this.#current) listener(this.#current);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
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
   * Looks for the focus in a window's tree. Where the tree shows none, any password field in it may have the focus, and
   * those are returned. A window without a tree has none that could be told.
   */
  async search(window: SceneWindow): Promise<Field[]> {
    const before = this.#current;
    try {
      const { application, elements } = await readWindowTree(this.connections, window, {
        signal: this.signal,
        textLimit: 1,
      });
      const focused = focusedIn(elements);
      const fields = (focused ? [focused] : elements.filter(({ secret }) => secret)).map(({ ref, secret }) =>
        this.#field(application, ref, secret),
      );
      if (focused && before === this.#current) this.#note(Promise.resolve(fields[0]));
      return fields;
    } catch (error) {
      if (error instanceof DriverError && NO_TREE.includes(error.code)) return [];
      throw error;
    }
  }

  #note(holder: Holder): void {
    this.#current = holder;
    for (const listener of this.#listeners) listener(holder);
  }

  #field(application: AccessibleApplication, ref: ObjectRef, secret: boolean): Field {
    if (secret) this.#secrets.add(ref.join(""));
    return { application, ref, secret: this.#secrets.has(ref.join("")) };
  }

  async #identify(registry: Registry, ref: ObjectRef): Promise<Field | undefined> {
    const application = await registry.applicationOf(ref);
    if (!application) return undefined;
    const secret = await new TreeReader(application, { signal: this.signal, place: (box) => box }).isSecret(ref);
    return secret === undefined ? undefined : this.#field(application, ref, secret);
  }
}
