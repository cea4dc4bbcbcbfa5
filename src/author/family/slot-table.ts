import type { Slot } from "../../bundle/variants/family-schema";
import { markOf } from "../../bundle/variants/marks";
import type { Spelling } from "../../bundle/variants/spellings";

function encodingOf(spelling: Spelling): string | undefined {
  switch (spelling.as) {
    case "text":
      return spelling.form === "plain" ? undefined : `spelled with ${spelling.form.replace("_", " ")}`;
    case "number":
      return spelling.factor === 1 ? undefined : `times ${spelling.factor}`;
    case "date":
      return `as ${spelling.format}`;
    case "count":
      return spelling.per_day === 1 ? "as a count of days" : "as a timestamp";
    case "replayed":
      return "as a result that each value's replay gave";
  }
}

/** The slots of the templates that are being made, and where each parameter lands. */
export class SlotTable {
  readonly slots: Slot[] = [];
  readonly #landings = new Map<string, Set<string>>();

  /** Gives the mark for a slot. `where` is the place in words, for the report. */
  mark(parameter: string, spelling: Spelling, isNumber: boolean | undefined, where: string | undefined): string {
    const slot = { parameter, spelling, ...(isNumber && { bare: true }) };
    const known = this.slots.findIndex((each) => Bun.deepEquals(each, slot));
    if (where)
      this.#landings.getOrInsert(parameter, new Set()).add([where, encodingOf(spelling) ?? []].flat().join(", "));
    return markOf(known < 0 ? this.slots.push(slot) - 1 : known);
  }

  landingsOf(parameter: string): string[] {
    return [...(this.#landings.get(parameter) ?? [])];
  }
}
