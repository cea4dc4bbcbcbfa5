import type { CheckOf } from "../../checks/task/schema";
import type { Json } from "../../core/json";
import { sameAcrossSaves } from "../../views/numerals";
import { resolvePlace } from "../../views/pointer/resolve";
import { PathSet } from "../../views/tree/paths";

export type Guard = CheckOf<"unchanged">;

/** What one guard lets differ. */
export class Allowances {
  readonly except = new Set<string>();
  readonly unordered = new Set<string>();
  readonly asText = new Set<string>();
  readonly asNumber = new Set<string>();
  readonly defaults = new Map<string, Json>();
  readonly #resolved = new Map<Json, { paths: PathSet; count: number }>();

  get size(): number {
    return this.except.size + this.unordered.size + this.asText.size + this.defaults.size;
  }

  /** The nodes of a file's view that are already left out. */
  exceptedIn(view: Json): PathSet {
    const resolved = this.#resolved.getOrInsertComputed(view, () => ({ paths: new PathSet(), count: 0 }));
    if (resolved.count === this.except.size) return resolved.paths;
    for (const place of [...this.except].slice(resolved.count)) {
      for (const path of resolvePlace(
        view,
        place,
        sameAcrossSaves(() => "untyped"),
      ))
        resolved.paths.add(path);
    }
    resolved.count = this.except.size;
    return resolved.paths;
  }

  /** The fields of an `unchanged` check, without the empty ones and without places inside an excepted one. */
  fields(): Partial<Guard> {
    const isInside = (place: string): boolean => [...this.except].some((other) => place.startsWith(`${other}/`));
    const list = (places: Iterable<string>) => [...places].filter((place) => !isInside(place));
    const defaults = list(this.defaults.keys()).filter((place) => !this.except.has(place));
    const lists = {
      except: list(this.except),
      unordered: list(this.unordered),
      as_text: list(this.asText),
      as_number: list(this.asNumber),
    };
    return {
      ...Object.fromEntries(Object.entries(lists).filter(([, places]) => places.length > 0)),
      ...(defaults.length > 0 && {
        defaults: Object.fromEntries(defaults.map((place) => [place, this.defaults.get(place) ?? null])),
      }),
    };
  }
}
