import type { ViewSource } from "../checks/view-source";
import type { Json } from "../core/json";
import type { Delta } from "../views/tree/deltas";
import type { Fact } from "../views/tree/nodes";
import type { Part } from "../views/tree/parts";

// What the audit cannot tell from a task and its homes, and is told by its caller.

/** One change that the task asks for. */
export interface RequiredChange extends Delta {
  /** `base` is the version of the part that the change was made to. */
  part: Part & { base: Json; file: { path: string } };
  /** The names that lead to it, outermost first. */
  names: string[];
  /** The prompt's values that it brings. */
  stated: string[];
}

/** Tells content, which must not change, from what an application writes for itself. */
export interface Signs {
  /** Whether the prompt asks for this value of a new record. */
  isAsked(fact: Fact): boolean;
  /** Whether it is an id that another run would hand out differently. */
  isHandedOut(fact: Fact): boolean;
  /** Whether it is an id, a counted name or a time, which may look like words. */
  isGenerated(fact: Fact): boolean;
  /** Whether it holds a time that the prompt does not state. */
  isStamp(value: string): boolean;
  /** The dates in a text, as it spells them. */
  datesIn(text: string): string[];
  /** Whether these names lead to view state, history, times or counters. */
  isBookkeeping(names: readonly string[]): boolean;
  isSettingsEntry(entry: string): boolean;
}

export interface Guide {
  /** The solved home. In it, a file with a made-up name stands under the glob by which the task finds it. */
  solved: ViewSource;
  /** Where a file of `solved` really is. */
  realPath(path: string): string;
  /** The files that the task asks to change, each with the seed's file that it was made from. */
  worked: ReadonlyMap<string, string>;
  /** The seed's other documents. */
  others: readonly string[];
  changes: readonly RequiredChange[];
  signs: Signs;
}
