import { columnName, columnNumber } from "../columns";
import { LAST_COLUMN, LAST_ROW } from "./grid";

/** A text, a sheet's quoted name or a table's column, in which nothing is an address. */
const QUOTED = String.raw`"[^"]*"|'[^']*'|\[[^[\]]*\]`;
const REFERENCE = new RegExp(
  String.raw`${QUOTED}|(?<![\p{L}\p{N}_.$])(\$?[A-Z]{1,3}\$?[0-9]{1,7}|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?[0-9]{1,7}:\$?[0-9]{1,7})(?![\p{L}\p{N}_.(![])`,
  "gu",
);

/** A formula as it reads when it is copied so many columns to the right and rows down. */
export function shifted(formula: string, columns: number, rows: number): string {
  const wrapped = (number: number, last: number): number => ((((number - 1) % last) + last) % last) + 1;
  const moved = (whole: string, fixed: string, part: string): string => {
    if (fixed) return whole;
    if (/^[0-9]/.test(part)) return String(wrapped(Number(part) + rows, LAST_ROW));
    return columnName(wrapped(columnNumber(part) + columns, LAST_COLUMN));
  };
  return formula.replace(
    REFERENCE,
    (whole, reference?: string) => reference?.replace(/(\$?)([A-Z]+|[0-9]+)/g, moved) ?? whole,
  );
}

const PIECE = new RegExp(`${QUOTED}|[^"'[]+`, "g");

/** In one spelling: capitals, no blanks around operators, no marks of newer functions, no needless quotes. */
export const spelledFormula = (formula: string): string =>
  formula.trim().replace(PIECE, (piece) => {
    if (/^["'[]/.test(piece)) return /^'[A-Za-z_]+'$/.test(piece) ? piece.slice(1, -1) : piece;
    return piece
      .replace(/\s+/g, " ")
      .replace(/ ?([-+*/^&=<>,;%]) ?|(\() | (\))/g, "$1$2$3")
      .replace(/_xl(?:fn|ws)\./g, "")
      .replace(/[A-Za-z0-9_.]+[(!]?/g, (word) =>
        /\($|^(?:[a-z]{1,3}[0-9]+|true|false)$/.test(word) ? word.toUpperCase() : word,
      )
      .replace(/\b(TRUE|FALSE)\(\)/g, "$1");
  });

const OPERAND = String.raw`(?:\$?[A-Z]{1,3}\$?(?:[0-9]+|#)|[0-9.]+)`;
const CHAIN = new RegExp(String.raw`^=${OPERAND}([+*])${OPERAND}(?:\1${OPERAND})*$`);

/** A plain sum or product with its operands in order, so that `=D#*B#` is `=B#*D#`. Any other formula is left alone. */
export function withOperandsSorted(formula: string): string {
  const operator = CHAIN.exec(formula)?.[1];
  return operator ? `=${formula.slice(1).split(operator).sort().join(operator)}` : formula;
}

/** Whether its result is another each time that it is computed. */
export const isVolatile = (formula: string): boolean =>
  /\b(?:NOW|TODAY|RAND|RANDBETWEEN|RANDARRAY)\(/.test(formula.replace(/"[^"]*"/g, ""));

/** `of:=SUM([.B2:.B5])` as a person types it. */
export const typedFormula = (formula: string): string =>
  formula
    .replace(/^[a-z]+:/, "")
    .replace(/"[^"]*"|\[([^[\]]*)\]/g, (whole, range?: string) => range?.replace(/(^|:)\./g, "$1") ?? whole);

const MOST_CELLS_SPELLED = 1000;
const AREA =
  /"[^"]*"|((?:'[^']*'|[\p{L}\p{N}_$]+)[!.])?(?<![\p{L}\p{N}_])([A-Z]{1,3})([0-9]+|#)(?::([A-Z]{1,3})([0-9]+|#))?(?![\p{L}\p{N}_(])|\b[A-Z]{1,3}:[A-Z]{1,3}\b/gu;

/** The cells that a formula reads, sorted. A range is spelled out, so that `B2:B3` is `B2` and `B3`. */
export function cellsReadBy(formula: string): string[] {
  const cells = [...formula.replaceAll("$", "").matchAll(AREA)].flatMap(
    ([whole, sheet = "", left = "", top, right, bottom]) => {
      if (whole.startsWith('"')) return [];
      const [columns, rows] = [
        columnNumber(right ?? left) - columnNumber(left) + 1,
        top === bottom ? 1 : Number(bottom) - Number(top) + 1,
      ];
      if (!right || !(columns * rows <= MOST_CELLS_SPELLED)) return whole;
      const rowAt = (at: number) => (top === "#" ? top : Number(top) + Math.floor(at / columns));
      return Array.from(
        { length: columns * rows },
        (_, at) => sheet + columnName(columnNumber(left) + (at % columns)) + rowAt(at),
      );
    },
  );
  return cells.sort();
}

const AREAS = "[$A-Z0-9#]+(?::[$A-Z0-9#]+)?";
const GATHERING = new RegExp(String.raw`^=(SUM|PRODUCT)\(${AREAS}(?:[,;]${AREAS})*\)$`);

/** A sum or product of cells in one spelling, so that `=sum(B2:B3)` is `=B2+B3`. Any other formula is only respelled. */
export function asPlainChain(written: string): string {
  const formula = spelledFormula(written);
  const operator = { SUM: "+", PRODUCT: "*" }[GATHERING.exec(formula)?.[1] ?? ""];
  const isOfCells = operator !== undefined && !/[(,;][0-9]/.test(formula);
  return withOperandsSorted(
    isOfCells
      ? `=${cellsReadBy(formula).join(operator)}`
      : formula.replace(/\$(?=[A-Z0-9#])/g, (sign) => (CHAIN.test(formula) ? "" : sign)),
  );
}
