import type { Json } from "../../core/json";
import type { IsRespelled, SameNumeral } from "../../views/numerals";
import { findAll } from "../../views/pointer/resolve";
import type { Segment } from "../../views/pointer/syntax";
import type { Path } from "../../views/view";
import { equalValues } from "../kinds/compare";
import { fitsPattern } from "./patterns";
import { verbatim } from "./verbatim";

/** The parsed places of an `unchanged` check. */
export interface Rules {
  except: Segment[][];
  defaults: [Segment[], Json][];
  unordered: Segment[][];
  ordered?: Segment[][];
  anywhere?: Segment[][];
  patterns?: [Segment[], string][];
  anyBut?: [Segment[], Json][];
  asFormula?: Segment[][];
  asText: Segment[][];
  asNumber: Segment[][];
  newKeys: "any" | "digits" | "switches" | "none" | undefined;
  isRespelled: IsRespelled;
  /** Set inside the resolved view of an office file. */
  isOffice?: boolean;
}

/** What the places say about one node, and about the nodes below it. */
export interface Marks {
  below: Map<string | number, Marks>;
  drop?: boolean;
  unordered?: boolean;
  ordered?: boolean;
  anywhere?: boolean;
  asFormula?: boolean;
  /** What is compared in its place, such as the pattern that it fits. */
  standIn?: string | undefined;
  asText?: boolean;
  asNumber?: boolean;
  within?: boolean;
  leadsWithin?: boolean;
  /** It holds another value than its default. */
  unusual?: boolean;
  leadsUnusual?: boolean;
}

export function marksOf(view: Json, rules: Rules, within: Segment[] | undefined, same: SameNumeral): Marks {
  const root: Marks = { below: new Map() };
  type Flag = Exclude<keyof Marks, "below" | "standIn">;
  const mark = (
    place: Segment[],
    choice: Flag | ((value: Json, path: Path) => Flag),
    standIn?: (value: Json) => string | undefined,
  ): void => {
    for (const { path, value } of findAll(view, place, same, choice === "within" ? undefined : root)) {
      const flag = typeof choice === "string" ? choice : choice(value, path);
      let marks = root;
      for (const step of path) {
        if (flag === "within") marks.leadsWithin = true;
        if (flag === "unusual") marks.leadsUnusual = true;
        marks = marks.below.getOrInsertComputed(step, () => ({ below: new Map() }));
      }
      if (standIn) marks.standIn = standIn(value) ?? marks.standIn;
      else marks[flag] = true;
    }
  };
  // First, so that the other places are looked for only there.
  mark(within ?? [], "within");
  for (const place of rules.except) mark(place, "drop");
  for (const [place, usual] of rules.defaults)
    mark(place, (held, path) =>
      same(held, usual, path) || equalValues(held, usual, {}, same, path) ? "drop" : "unusual",
    );
  for (const place of rules.unordered) mark(place, "unordered");
  for (const place of rules.ordered ?? []) mark(place, "ordered");
  for (const place of rules.anywhere ?? []) mark(place, "anywhere");
  for (const place of rules.asFormula ?? []) mark(place, "asFormula");
  for (const [place, pattern] of rules.patterns ?? [])
    mark(place, "drop", (value) =>
      typeof value === "string" && fitsPattern(value, pattern) ? verbatim(pattern) : undefined,
    );
  for (const [place, old] of rules.anyBut ?? [])
    mark(place, "drop", (value) =>
      value === null || value === "" || Bun.deepEquals(value, old) ? undefined : "any new value",
    );
  for (const place of rules.asText) mark(place, "asText");
  for (const place of rules.asNumber) mark([...place, { type: "descend" }], "asNumber");
  return root;
}
