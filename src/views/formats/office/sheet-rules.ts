import type { XmlElement } from "../../view";
import { columnName } from "../columns";
import type { Budget } from "./budget";
import { charactersIn, element, rewritten, signatureOf, sortedBy } from "./elements";
import { shifted } from "./formulas";
import { type Area, cornerOf, overlap, spelledAreas } from "./ranges";

// Conditional formats and validations, in either format. A rule's formulas are written for the corner of its areas.

/** Each pair of areas is looked at. A sheet with more keeps its rules apart, and in the order of their priority. */
const MOST_AREAS = 1000;

export interface Placed {
  areas: Area[];
  rule: XmlElement;
}

/** The comparison of a cell with a constant, where a rule's formula is no more than that. */
export function comparisonIn(formula: string, areas: readonly Area[]): [sign: string, constant: string] | undefined {
  const [column, row] = cornerOf(areas);
  const [, fixed, address, sign = "", constant = ""] =
    /^(\$?)([A-Z]+[0-9]+)(<>|[<>]=?|=)(-?[0-9.]+|"[^"]*")$/.exec(formula) ?? [];
  const isOwnCell =
    address === columnName(column) + row && (fixed === "" || areas.every(({ right }) => right === column));
  return isOwnCell ? [sign, constant] : undefined;
}

const withFormulasShifted = (rule: XmlElement, columns: number, rows: number): XmlElement =>
  rewritten(rule, (node) =>
    /^formula[12]?$/.test(node.name) ? element(node.name, {}, [shifted(charactersIn(node), columns, rows)]) : node,
  );

/** Rules that say the same of their cells become one. Their order counts only where some cell has two. */
export function gathered(all: readonly Placed[], budget: Budget): [sqref: string, rule: XmlElement][] {
  const areas = all.flatMap((each, owner) => each.areas.map((area) => ({ area, owner })));
  budget.spend(areas.length);
  const areApart =
    areas.length <= MOST_AREAS &&
    !areas.some((one) => areas.some((other) => one.owner < other.owner && overlap(one.area, other.area)));
  const groups = new Map<string | number, Placed>();
  for (const [at, placed] of all.entries()) {
    const [column, row] = cornerOf(placed.areas);
    const rule = withFormulasShifted(placed.rule, 1 - column, 1 - row);
    const key = areApart ? signatureOf(rule.attributes) + JSON.stringify(rule.children) : at;
    const group = groups.getOrInsert(key, { areas: [], rule });
    for (const area of placed.areas) group.areas.push(area);
  }
  const spelled = [...groups.values()].map(({ areas: own, rule }, at): [string, XmlElement] => {
    const [column, row] = cornerOf(own);
    const placed = withFormulasShifted(rule, column - 1, row - 1);
    return [
      spelledAreas(own, budget),
      areApart ? placed : { ...placed, attributes: { ...placed.attributes, priority: String(at + 1) } },
    ];
  });
  return areApart ? sortedBy(spelled, ([sqref]) => sqref) : spelled;
}
