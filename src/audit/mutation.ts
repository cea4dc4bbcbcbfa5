import { show } from "../checks/wording";
import type { Json } from "../core/json";
import { textOf } from "../views/pointer/match";
import { factsOf } from "../views/tree/nodes";
import type { Part } from "../views/tree/parts";
import type { MutationKind } from "./schema";

/** One part of the solved home, altered. */
export interface Mutation {
  kind: MutationKind;
  /** Completes "The task passes when …" or "The task fails when …". */
  when: string;
  part: Part;
  view: Json;
}

/** A value or a record, briefly. */
export function label(node: Json | undefined): string {
  const words = factsOf(node ?? null, 12)
    .map(({ value }) => value)
    .filter((value) => /\p{L}{2}/u.test(value));
  return show(textOf(node) || words.slice(0, 3).join(", ") || (node ?? null));
}

/** At most `count` items, evenly spread. */
export function sample<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return Array.from(
    { length: count },
    (_, at) => items[Math.floor((at * (items.length - 1)) / Math.max(1, count - 1))] as Item,
  );
}
