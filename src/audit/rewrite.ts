import { isJsonObject, type Json } from "../core/json";
import { asData, isElement, type Path } from "../views/view";

// Altered copies of views. Only the way to the altered node is copied.

/** `change` gives the node's new value; undefined removes it. */
function rewritten(view: Json, path: Path, change: (node: Json) => Json | undefined): Json {
  const [step, ...rest] = path;
  if (step === undefined) return change(view) ?? null;
  const next = (child: Json = null): Json | undefined =>
    rest.length > 0 ? rewritten(child, rest, change) : change(child);
  if (Array.isArray(view)) {
    const member = next(view[Number(step)]);
    return view.toSpliced(Number(step), 1, ...(member === undefined ? [] : [member]));
  }
  const members = new Map(Object.entries(isJsonObject(view) ? view : {}));
  const member = next(members.get(String(step)));
  if (member === undefined) members.delete(String(step));
  else members.set(String(step), member);
  return isElement(view) ? Object.fromEntries(members) : asData(Object.fromEntries(members));
}

export const replaced = (view: Json, path: Path, node: Json): Json => rewritten(view, path, () => node);

export const without = (view: Json, path: Path): Json => rewritten(view, path, () => undefined);

export function inserted(view: Json, path: Path, node: Json): Json {
  const index = path.at(-1);
  if (typeof index !== "number") return replaced(view, path, node);
  return rewritten(view, path.slice(0, -1), (members) =>
    Array.isArray(members) ? members.toSpliced(index, 0, node) : [node],
  );
}
