import { isJsonObject } from "../../core/json";
import type { Context } from "../observing/contexts";
import type { PointTarget, Reference } from "../schemas";
import { stale } from "./subject";

const TARGET_FIELDS = ["target", "from", "to"] as const;
type Targets = Partial<Record<(typeof TARGET_FIELDS)[number], PointTarget>>;

/** A full reference may stand for a target by itself. This gives the input with such targets in their usual form. */
export function withBareReferencesWrapped(input: unknown): unknown {
  if (!isJsonObject(input)) return input;
  const wrapped = TARGET_FIELDS.flatMap((field) => {
    const target = input[field];
    if (!isJsonObject(target) || typeof target.ref !== "string" || typeof target.contextToken !== "string") return [];
    const isElement = (target.kind ?? target.ref.split(":")[0]) === "element";
    return [[field, isElement ? { kind: "element", ref: target } : { kind: "context-window", window: target }]];
  });
  return { ...input, ...Object.fromEntries(wrapped) };
}

/** The full references among an input's targets: to elements, and to the windows that points are counted from. */
export function referencesIn(input: Targets): Reference[] {
  return TARGET_FIELDS.flatMap((field) => {
    const target = input[field];
    const reference = target?.kind === "element" ? target.ref : target?.window;
    return typeof reference === "object" ? [reference] : [];
  });
}

/** Refuses a reference that was made for anything but this context. */
export function requireBound(reference: Reference, { bindings, token }: Context): void {
  for (const [name, bound] of Object.entries({ ...bindings, contextToken: token })) {
    const claimed = reference[name];
    if (claimed !== undefined && !Bun.deepEquals(claimed, bound)) throw stale(`the reference has another ${name}`);
  }
}
