import { columnName, columnNumber } from "../columns";
import type { Budget } from "./budget";
import { LAST_COLUMN, LAST_ROW } from "./grid";

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const AREA = /^([A-Z]{0,3})([0-9]{0,7})(?::([A-Z]{0,3})([0-9]{0,7}))?$/;

/** The areas of a list such as `B2:B7 D:D`. Undefined when one is no area. */
export function areasIn(list: string): Area[] | undefined {
  const areas: Area[] = [];
  for (const word of list.replaceAll("$", "").trim().split(/\s+/)) {
    const [found, left = "", top = "", right = left, bottom = top] = AREA.exec(word) ?? [];
    if (!found) return undefined;
    areas.push({
      left: columnNumber(left) || 1,
      top: Number(top) || 1,
      right: columnNumber(right) || LAST_COLUMN,
      bottom: Number(bottom) || LAST_ROW,
    });
  }
  return areas;
}

/** The cell that a rule's relative references start from. */
export const cornerOf = (areas: readonly Area[]): [column: number, row: number] => [
  areas.reduce((least, { left }) => Math.min(least, left), LAST_COLUMN),
  areas.reduce((least, { top }) => Math.min(least, top), LAST_ROW),
];

export const overlap = (one: Area, other: Area): boolean =>
  one.left <= other.right && other.left <= one.right && one.top <= other.bottom && other.top <= one.bottom;

/** One spelling for a set of cells, however it was cut into areas: `F2:F4 F5:F7` is `F2:F7`. */
export function spelledAreas(areas: readonly Area[], budget: Budget): string {
  const edges = [...new Set(areas.flatMap(({ left, right }) => [left, right + 1]))].sort((one, other) => one - other);
  const downwards = areas.toSorted((one, other) => one.top - other.top);
  budget.spend(Math.floor((edges.length * areas.length) / 16));
  const joined: Area[] = [];
  let open = new Map<string, Area>();
  for (const [at, left] of edges.slice(0, -1).entries()) {
    const [right, strip]: [number, Area[]] = [(edges[at + 1] ?? 0) - 1, []];
    for (const area of downwards) {
      if (area.left > left || area.right < left) continue;
      const last = strip.at(-1);
      if (last && area.top <= last.bottom + 1) last.bottom = Math.max(last.bottom, area.bottom);
      else strip.push({ ...area, left, right });
    }
    const earlier = open;
    open = new Map();
    for (const area of strip) {
      const rows = `${area.top}:${area.bottom}`;
      const beside = earlier.get(rows);
      if (beside) beside.right = right;
      else joined.push(area);
      open.set(rows, beside ?? area);
    }
  }
  const spelled = ({ left, top, right, bottom }: Area): string =>
    [...new Set([columnName(left) + top, columnName(right) + bottom])].join(":");
  return joined.map(spelled).join(" ");
}
