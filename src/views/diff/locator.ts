import { isJsonObject, type Json } from "../../core/json";
import { formatPointer, keySegment, type Segment } from "../pointer/syntax";
import { isElement, type Path, valueAt } from "../view";
import { Selectors } from "./selectors";

/** The same place in the other view of a diff, as far as it exists there. */
export interface Counterpart {
  view: Json;
  path: Path;
}

function primaryKeyOf(table: Json | undefined, step: string | number | undefined): string[] | undefined {
  const key = step === "rows" && isJsonObject(table) ? table.primary_key : undefined;
  return Array.isArray(key) && key.length > 0 ? key.map(String) : undefined;
}

/** Gives the nodes of one view pointers that name array members by their content wherever that tells them apart. */
export class Locator {
  private readonly arrays = new Map<Json[], { selectors: Selectors; segments: Map<number, Segment> }>();

  constructor(private readonly view: Json) {}

  segmentsOf(path: Path, counterpart?: Counterpart): Segment[] {
    let [parent, node, other]: (Json | undefined)[] = [undefined, this.view, counterpart?.view];
    return path.map((step, depth) => {
      const otherStep = counterpart?.path[depth];
      other = otherStep === undefined ? undefined : valueAt(other ?? null, [otherStep]);
      // Text among an element's children is best named by its place: its content is what a check will ask about.
      const byPlace =
        typeof step === "string" || (isElement(parent) && typeof valueAt(node ?? null, [step]) === "string");
      const segment =
        !byPlace && Array.isArray(node)
          ? this.memberSegment(node, step, other, primaryKeyOf(parent, path[depth - 1]))
          : keySegment(step);
      [parent, node] = [node, valueAt(node ?? null, [step])];
      return segment;
    });
  }

  pointerOf(path: Path, counterpart?: Counterpart): string {
    return formatPointer(this.segmentsOf(path, counterpart));
  }

  private memberSegment(members: Json[], index: number, counterpart: Json | undefined, primaryKey?: string[]): Segment {
    const { selectors, segments } = this.arrays.getOrInsertComputed(members, () => ({
      selectors: new Selectors(members, primaryKey),
      segments: new Map(),
    }));
    return segments.getOrInsertComputed(index, (): Segment => {
      const conditions = selectors.of(index, counterpart);
      return conditions ? { type: "selector", conditions } : keySegment(index);
    });
  }
}
