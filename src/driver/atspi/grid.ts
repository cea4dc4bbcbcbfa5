import type { Box } from "../geometry";
import { type AccessibleApplication, NULL_PATH, type ObjectRef, unlessRefused } from "./application";

const STEP_OVER_GAPS = 6;
const MAX_LINES = 200;

/** The child at a point of the application's own coordinates. */
export async function childAt(
  application: AccessibleApplication,
  container: ObjectRef,
  x: number,
  y: number,
): Promise<ObjectRef | undefined> {
  const kind = application.toolkit === "gtk4" ? 1 : 0;
  const ref = await application
    .call<ObjectRef>(container, "Component", "GetAccessibleAtPoint", "iiu", x, y, kind)
    .catch(unlessRefused);
  return ref && ref[1] !== NULL_PATH && ref[1] !== container[1] ? ref : undefined;
}

/**
 * The cells on show in a container that has too many children to list, such as a sheet's two thousand million.
 * They are found by position: one row and one column are measured, and their crossings are asked for.
 */
export async function cellsOnShow(application: AccessibleApplication, container: ObjectRef, area: Box) {
  const cellAt = (x: number, y: number) => childAt(application, container, x, y);
  const measure = async (axis: "x" | "y", across: number): Promise<number[]> => {
    const size = axis === "x" ? "width" : "height";
    const found: number[] = [];
    for (let at = area[axis] + 2; at < area[axis] + area[size] && found.length < MAX_LINES; ) {
      const cell = await (axis === "x" ? cellAt(at, across) : cellAt(across, at));
      const box = cell && (await application.extents(cell));
      const end = box ? box[axis] + box[size] : at;
      if (end > at) found.push(at);
      at = end > at ? end + 2 : at + STEP_OVER_GAPS;
    }
    return found;
  };
  let rows = await measure("y", area.x + 2);
  if (rows.length === 0) rows = await measure("y", area.x + (area.width >> 2));
  const columns = rows.length > 0 ? await measure("x", rows[rows.length >> 1] ?? 0) : [];
  const cells = await Promise.all(rows.flatMap((y) => columns.map(async (x) => ({ ref: await cellAt(x, y), x, y }))));
  return cells.flatMap(({ ref, x, y }) => (ref ? [{ ref, place: `${x - area.x},${y - area.y}` }] : []));
}
