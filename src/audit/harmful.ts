import { show } from "../checks/wording";
import { isJsonObject, type Json } from "../core/json";
import { likenessOf } from "../views/formats/table";
import { textOf } from "../views/pointer/match";
import { findAll } from "../views/pointer/resolve";
import { deltasBetween, isMember } from "../views/tree/deltas";
import { type Fact, factsOf, isScalar, kindOf, namesAlong } from "../views/tree/nodes";
import type { Part } from "../views/tree/parts";
import { PathSet } from "../views/tree/paths";
import { isElement, type Path, valueAt } from "../views/view";
import type { RequiredChange, Signs } from "./guide";
import { label, type Mutation, sample } from "./mutation";
import { inserted, nearMiss, rewritten, without, withText } from "./rewrite";

// Alterations that a fair grader fails.

const SAMPLES_PER_PART = 3;

function undone({ part, kind, oldPath = [], newPath = [], otherParent = [] }: RequiredChange): Json {
  const old = valueAt(part.base, oldPath) ?? null;
  if (kind === "added") return without(part.view, newPath);
  if (kind === "removed") return inserted(part.view, [...otherParent, oldPath.at(-1) ?? 0], old);
  if (kind === "changed") return rewritten(part.view, newPath, () => old);
  return inserted(without(part.view, newPath), [...newPath.slice(0, -1), oldPath.at(-1) ?? 0], old);
}

/** The same place in the nearest other record, line or group that has one. */
function neighbourOf(view: Json, path: Path, differsFrom: Json | undefined): Path | undefined {
  for (let depth = path.length - 1; depth > 0; depth--) {
    const [holder, step = ""] = [valueAt(view, path.slice(0, depth)), path[depth]];
    const isGroups = depth === path.length - 2 && isJsonObject(holder) && !isElement(holder);
    const others =
      typeof step === "number"
        ? [step + 1, step - 1]
        : isGroups
          ? Object.keys(holder).filter((key) => key !== step)
          : [];
    for (const other of others) {
      const candidate = path.with(depth, other);
      const [there, alike] = [
        valueAt(view, candidate),
        kindOf(valueAt(view, candidate.slice(0, depth + 1))) === kindOf(valueAt(view, path.slice(0, depth + 1))),
      ];
      if (there !== undefined && alike && !Bun.deepEquals(there, differsFrom)) return candidate;
    }
  }
  return undefined;
}

function* misplaced(edit: RequiredChange): Generator<Mutation> {
  const { part, kind, newPath, unit } = edit;
  if (!newPath || kind === "moved" || unit === "runs") return;
  const node = valueAt(part.view, newPath) ?? null;
  const target = isMember(edit)
    ? neighbourOf(part.view, newPath.slice(0, -1), undefined)
    : neighbourOf(part.view, newPath, node);
  if (!target || (part.format === "sqlite" && isMember(edit))) return;
  const moved = isMember(edit)
    ? inserted(undone(edit), [...target, 0], node)
    : rewritten(undone(edit), target, (there) => (unit ? withText(there, () => textOf(node) ?? "") : node));
  yield { kind: "move_value", when: `${label(node)} is put into a neighbouring record instead`, part, view: moved };
}

/** The edit undone, with each of its values a little off, and made in the wrong record. */
export function* spoilEdit(edit: RequiredChange, signs: Signs): Generator<Mutation> {
  const { part, kind, newPath, names, stated } = edit;
  const where = part.format === "text" || names.length === 0 ? "" : ` (${names.at(-1)})`;
  const undoing = { added: "is missing", removed: "is still there", changed: "is as it was", moved: "has not moved" }[
    kind
  ];
  yield {
    kind: "undo",
    when: `${label(edit.before ?? valueAt(part.view, newPath ?? []))}${where} ${undoing}`,
    part,
    view: undone(edit),
  };
  if (!newPath || kind === "moved" || edit.unit === "runs") return;
  const node = valueAt(part.view, newPath) ?? null;
  const asked: Pick<Fact, "path" | "value">[] =
    isScalar(node) || edit.unit ? [{ path: [], value: textOf(node) ?? "" }] : factsOf(node).filter(signs.isAsked);
  for (const { path, value } of sample(asked, 8)) {
    const miss = nearMiss(value, stated);
    const view = rewritten(part.view, [...newPath, ...path], (held) => withText(held, () => miss));
    yield { kind: "alter_value", when: `it holds ${show(miss)} for ${show(value)}${where}`, part, view };
  }
  yield* misplaced(edit);
}

/** Deletes and adds records that have nothing to do with the task. */
export function* damage(part: Part, seed: Json, signs: Signs): Generator<Mutation> {
  if (part.format === "binary" || signs.isSettingsEntry(part.entry)) return;
  const touched = new PathSet(deltasBetween(part, seed, part.view).map(({ newPath }) => newPath));
  const hasKeys = part.format === "keyfile" || part.format === "dconf";
  const wordsIn = (node: Json) =>
    factsOf(node, 6).find((fact) => {
      const { value, names, isText } = fact;
      const isWords = /\p{Lu}\p{Ll}{2}|\p{L}{2} \p{L}/u.test(value) && !/\p{Ll}\p{Lu}|[_/]/u.test(value);
      return isWords && !signs.isGenerated(fact) && names.length <= (isText ? 0 : 1);
    });
  const content = findAll(part.view, [{ type: "descend" }]).filter(({ path, value }) => {
    const isRecord = hasKeys
      ? path.length === 3
      : typeof path.at(-1) === "number" && (!isScalar(value) || part.format !== "xml");
    if (!isRecord || (part.format === "sqlite" && path[2] !== "rows") || touched.touches(path)) return false;
    if (!(hasKeys || (part.format === "text" ? /\S/.test(String(value)) : wordsIn(value)))) return false;
    return !signs.isBookkeeping([part.entry, ...namesAlong(part.format, part.view, path)]);
  });
  for (const { path, value } of sample(content, SAMPLES_PER_PART)) {
    yield {
      kind: "delete_content",
      when: `${label(value)} is deleted on the side`,
      part,
      view: without(part.view, path),
    };
    const stray = rewritten(value, wordsIn(value)?.path ?? [], (held) => withText(held, () => "Stray text"));
    const view = inserted(part.view, hasKeys ? path.with(2, "stray") : path, stray);
    yield { kind: "add_content", when: `something unrelated is added beside ${label(value)}`, part, view };
  }
}

/** A picture, a PDF or a recording with one of its values a little off. The task or its guard must hold every one. */
export function* spoilRendered(view: Json): Generator<{ when: string; view: Json }> {
  for (const { path, name, value } of sample(factsOf(view), 2 * SAMPLES_PER_PART)) {
    const miss = likenessOf(value)?.prefix ?? nearMiss(value);
    const when = likenessOf(value) ? `its ${name} are others` : `it holds ${show(miss)} for ${show(value)} (${name})`;
    yield { when, view: rewritten(view, path, (held) => withText(held, () => miss)) };
  }
}
