import type { SceneWindow } from "../observing/scene";
import type { LogStep } from "./step";

/** Numbers windows in the order in which steps first went to them. */
export class WindowNumbers {
  readonly #numbers = new Map<number, number>();

  describe({ id, window: { title, dialog, bounds } }: SceneWindow): NonNullable<LogStep["window"]> {
    const number = this.#numbers.get(id) ?? this.#numbers.size + 1;
    this.#numbers.set(id, number);
    return { title, dialog, number, width: bounds.width, height: bounds.height };
  }
}
