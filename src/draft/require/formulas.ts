import type { Check } from "../../checks/task/schema";
import { columnName, columnNumber } from "../../views/formats/office/grid";
import type { Requirement } from "./requirement";

// Where a file stores no result, a formula is known only by its spelling. A plain sum or product has few of those.

const MOST_CELLS = 12;
const CELL = /^([A-Z]{1,3})([1-9]\d{0,6})$/;
const OPERATORS = { sum: "+", product: "*" } as const;

/** The cells of `B2` or `B2:B5`. Undefined for anything else, and for a range that nobody would spell out. */
function cellsOf(range: string): string[] | undefined {
  const ends = range.split(":").map((end) => CELL.exec(end));
  const [first, last = first] = ends.map((end) => end && { column: columnNumber(end[1] ?? ""), row: Number(end[2]) });
  if (!first || !last || ends.length > 2) return undefined;
  const [width, height] = [last.column - first.column + 1, last.row - first.row + 1];
  if (width < 1 || height < 1 || width * height > MOST_CELLS) return undefined;
  return Array.from(
    { length: width * height },
    (_, at) => `${columnName(first.column + (at % width))}${first.row + Math.floor(at / width)}`,
  );
}

/** The usual spellings of a sum or product of cells, its own first. Empty for any other formula. */
export function spellingsOf(formula: string): string[] {
  for (const [name, operator] of Object.entries(OPERATORS)) {
    const [, called, terms] = new RegExp(`^=(${name})\\((.*)\\)$`, "i").exec(formula) ?? [];
    const groups = (terms?.split(/[,;]/) ?? formula.slice(1).split(operator)).map((term) =>
      terms !== undefined || CELL.test(term) ? cellsOf(term) : undefined,
    );
    const cells = groups.flatMap((group) => group ?? []);
    if (!formula.startsWith("=") || groups.includes(undefined) || cells.length < 2) continue;
    const orders = [cells, cells.toReversed()];
    const ranges = orders
      .map((order) => ({ order, range: `${order[0]}:${order.at(-1)}` }))
      .filter(({ order, range }) => cellsOf(range)?.join() === order.join());
    const calls = (called ? [called] : [name, name.toUpperCase()]).flatMap((each) =>
      [...ranges.map(({ range }) => range), cells.join(",")].map((inside) => `=${each}(${inside})`),
    );
    return [...new Set([formula, ...calls, ...orders.map((order) => `=${order.join(operator)}`)])];
  }
  return [];
}

/** Lets each check on a formula's spelling pass its other spellings too. */
export function withFormulasRespelled(requirement: Requirement): Requirement {
  const [formula, ...others] = requirement.values.map(spellingsOf).find((spellings) => spellings.length > 0) ?? [];
  if (formula === undefined) return requirement;
  const variantsOf = (text: string): string[] =>
    text.includes(formula) ? [text, ...others.map((other) => text.replaceAll(formula, other))] : [text];
  const checks = requirement.checks.map((check): Check => {
    const variants = variantsOf(JSON.stringify(check));
    const asksForAbsence = "equals" in check && check.equals === 0;
    return variants.length === 1 || asksForAbsence
      ? check
      : { kind: "any_of", checks: variants.map((variant) => JSON.parse(variant)) };
  });
  return { ...requirement, checks, places: requirement.places.flatMap(variantsOf) };
}
