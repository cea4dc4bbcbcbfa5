import { isJsonObject, type Json } from "../core/json";
import { RESOLVED_KEYS } from "../views/formats/office/resolved-view";
import { layoutOf } from "../views/formats/table";
import { isScalar } from "../views/tree/leaves";
import { type Format, isElement, isTagged, type Layout, type Path, type ZipEntry } from "../views/view";

// Which nodes of a view are the file's content, and which are the view's own frame.

/** What a node is in its view. Only `data`, an `entry` and a `table` can come and go. */
export type Role =
  Layout | "data" | "entry" | "table" | "row" | `list of ${"data" | "entry" | "table" | "row" | "xml"}`;

export const roleOfView = (format: Format): Role => layoutOf(format);

const FRAMES: Partial<Record<Role, Record<string, Role>>> = {
  text: { lines: "list of data" },
  xml: { root: "json" },
  keyfile: { groups: "list of data" },
  dconf: { groups: "list of data" },
  sqlite: { tables: "list of table", schema: "list of data" },
  table: { rows: "list of row" },
  zip: { ...Object.fromEntries(RESOLVED_KEYS.map((key) => [key, "xml"])), entries: "list of entry" },
  binary: {},
};

const ELEMENT_FRAME: Record<string, Role> = { attributes: "list of data", children: "list of xml" };
const NAMESPACE = /^xmlns(?::|$)|^xml:space$/;

function frameOf(node: Json, role: Role): Record<string, Role> | undefined {
  if (role !== "entry") return isElement(node) ? ELEMENT_FRAME : FRAMES[role];
  const { format, error } = node as ZipEntry;
  return error || format === "binary" ? { sha256: "json" } : { view: roleOfView(format) };
}

type Visit = (member: Json, role: Role, step: string | number) => void;

/** Visits the members of a node that are content, or that lead to some. */
export function forEachMember(node: Json, role: Role, visit: Visit): void {
  if (typeof node !== "object" || node === null || isTagged(node)) return;
  const listed = role.startsWith("list of ") ? (role.slice("list of ".length) as Role) : undefined;
  if (Array.isArray(node)) {
    for (const [index, member] of node.entries()) {
      if (listed !== "xml") visit(member, listed ?? "data", index);
      else if (typeof member !== "string" || member.trim() !== "") visit(member, "data", index);
    }
    return;
  }
  const frame = listed ? undefined : frameOf(node, role);
  for (const key of Object.keys(frame ?? node)) {
    // A row's cell can change but not go, like the root of a view.
    const memberRole = frame?.[key] ?? listed ?? (role === "row" ? "json" : "data");
    if (Object.hasOwn(node, key) && !NAMESPACE.test(key)) visit(node[key] ?? null, memberRole, key);
  }
}

export const canGo = (role: Role): boolean => ["data", "entry", "table", "row"].includes(role);

/** What one step adds to a node's shape. Nodes of one shape are the same field of like records. */
export function shapeStep(member: Json | undefined, step: string | number): string {
  if (typeof step === "string") return `/${step}`;
  const isNamed = isElement(member) || (isJsonObject(member) && "sha256" in member && "view" in member);
  return isNamed ? `/[${member.name}]` : "/[]";
}

/** The shapes of the nodes along a path, outermost first. */
export function shapesAlong(view: Json, path: Path): string[] {
  let [node, shape]: [Json | undefined, string] = [view, ""];
  return path.map((step) => {
    node = isScalar(node) ? undefined : (node as Record<string | number, Json>)[step];
    shape += shapeStep(node, step);
    return shape;
  });
}

/** How many nodes grading has to read. */
export function sizeOf(node: Json): number {
  if (typeof node === "string") return 1 + (node.length >> 8);
  if (typeof node !== "object" || node === null) return 1;
  let size = 1;
  for (const member of Array.isArray(node) ? node : Object.values(node)) size += sizeOf(member);
  return size;
}
