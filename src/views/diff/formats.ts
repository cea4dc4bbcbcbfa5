import { isJsonObject, type Json } from "../../core/json";
import { RESOLVED_KEYS, type ResolvedView } from "../formats/office/resolved-view";
import { type Shape, shapeBelow } from "../formats/reader";
import { READERS } from "../formats/table";
import type { Format, Layout, SqlRow, SqlTable, ViewByFormat, XmlView, ZipEntry } from "../view";
import { valueAt } from "../view";
import type { Difference } from "./change";
import {
  type At,
  added,
  type Compare,
  changed,
  compareElements,
  compareFields,
  compareJson,
  compareMembers,
  compareScalars,
  into,
  removed,
} from "./compare";
import { fingerprint } from "./fingerprint";
import type { Stretch } from "./pair-members";
import { pairSimilar } from "./pair-similar";
import { Pairing } from "./pairing";

const ALIKE_ROWS = 0.5;

function pairBy<Member>(keyOf: (member: Member) => unknown): (stretch: Stretch) => Pairing {
  return ({ olds, news }) => {
    const pairing = new Pairing(olds.length, news.length);
    pairing.pairByKey(
      pairing.free(),
      (index) => keyOf(olds[index] as Member),
      (index) => keyOf(news[index] as Member),
    );
    return pairing;
  };
}

/** Rows without a primary key are a multiset, in which a row that is much like a vanished one is that row, edited. */
function pairKeylessRows(stretch: Stretch): Pairing {
  const pairing = pairBy<SqlRow>(fingerprint)(stretch);
  pairSimilar(pairing, pairing.free(), stretch.olds, stretch.news, ALIKE_ROWS);
  return pairing;
}

/** A column that came or went is one change, and not one more for each row that has nothing in it. */
const compareRows: Compare<SqlRow> = (before, after, at, found) => {
  const cells: Difference[] = [];
  compareFields(before, after, at, cells, compareScalars);
  found.push(...cells.filter((cell) => cell.kind === "changed" || (cell.before ?? cell.after ?? null) !== null));
};

const compareTables: Compare<SqlTable> = (before, after, at, found) => {
  const shape = ({ rows, truncated, ...rest }: SqlTable) => rest;
  compareJson(shape(before), shape(after), at, found);
  if (before.error !== after.error) return;
  const [first, ...others] = after.primary_key;
  const keyOf = (row: SqlRow): unknown => {
    const value = row[first ?? ""];
    return others.length === 0 && typeof value !== "object"
      ? value
      : JSON.stringify([value, others.map((name) => row[name])]);
  };
  const keyed = first !== undefined && Bun.deepEquals(before.primary_key, after.primary_key);
  const pair = keyed ? pairBy(keyOf) : pairKeylessRows;
  compareMembers(before.rows, after.rows, into(at, "rows"), found, { compare: compareRows, pair, unordered: true });
};

const compareEntries: Compare<ZipEntry> = (before, after, at, found) => {
  if (before.format !== after.format || before.kind !== after.kind || !before.error !== !after.error)
    found.push(changed(before, after, at));
  else if (after.format !== "binary" && !after.error)
    compareViews(after.format, before.view, after.view, into(at, "view"), found);
  else if (before.sha256 !== after.sha256) found.push(changed(before.sha256, after.sha256, into(at, "sha256")));
  else if (before.size !== after.size) found.push(changed(before.size, after.size, into(at, "size")));
};

/** A group is a change of its own only when it has no keys to speak for it. */
const compareKeyFiles: Compare<ViewByFormat["keyfile"]> = (before, after, at, found) => {
  const groups = into(at, "groups");
  const keysOf = (view: typeof before, name: string) =>
    Object.hasOwn(view.groups, name) ? view.groups[name] : undefined;
  for (const name of new Set([...Object.keys(before.groups), ...Object.keys(after.groups)])) {
    const [oldKeys, newKeys] = [keysOf(before, name), keysOf(after, name)];
    const count = found.length;
    compareFields(oldKeys ?? {}, newKeys ?? {}, into(groups, name), found, compareScalars);
    if (found.length > count || (oldKeys && newKeys)) continue;
    found.push(newKeys ? added({}, groups, name) : removed({}, groups, name));
  }
};

const compareLines: Compare<string> = (before, after, at, found) => found.push(changed(before, after, at));

function compareShaped(shape: Shape): Compare<Json> {
  return (before, after, at, found) => {
    if (shape.aside) return;
    if (Array.isArray(before) && Array.isArray(after)) {
      const { order, identity } = shape;
      const keyOf = (member: Json) => JSON.stringify(identity?.map((field) => valueAt(member, [field])));
      const rules = order === "none" && { unordered: true, pair: identity ? pairBy(keyOf) : pairKeylessRows };
      compareMembers(before, after, at, found, { compare: compareShaped(shapeBelow(shape)), ...rules });
    } else if (isJsonObject(before) && isJsonObject(after) && (shape.fields || shape.members)) {
      const content = (object: typeof before) =>
        Object.fromEntries(Object.entries(object).filter(([key]) => !shapeBelow(shape, key).aside));
      compareFields(content(before), content(after), at, found, (oldField, newField, here) =>
        compareShaped(shapeBelow(shape, String(here.new.at(-1))))(oldField, newField, here, found),
      );
    } else compareJson(before, after, at, found);
  };
}

/** Only the resolved view of an office file has any. */
const resolvedParts = (view: ResolvedView): Record<string, XmlView> =>
  Object.fromEntries(RESOLVED_KEYS.flatMap((key) => (view[key] ? [[key, view[key]]] : [])));

const COMPARERS: { [F in Layout]: Compare<ViewByFormat[F]> } = {
  text: (before, after, at, found) =>
    compareMembers(before.lines, after.lines, into(at, "lines"), found, { compare: compareLines }),
  json: compareJson,
  xml: ({ root: oldRoot, ...before }, { root: newRoot, ...after }, at, found) => {
    compareJson(before, after, at, found);
    compareElements(oldRoot, newRoot, into(at, "root"), found);
  },
  keyfile: compareKeyFiles,
  dconf: compareKeyFiles,
  sqlite: (before, after, at, found) => {
    compareFields(before.tables, after.tables, into(at, "tables"), found, compareTables);
    compareFields(before.schema ?? {}, after.schema ?? {}, into(at, "schema"), found, compareScalars);
  },
  zip: (before, after, at, found) => {
    compareFields(resolvedParts(before), resolvedParts(after), at, found, COMPARERS.xml);
    compareMembers(before.entries, after.entries, into(at, "entries"), found, {
      compare: compareEntries,
      pair: pairBy((entry: ZipEntry) => entry.name),
      unordered: true,
    });
  },
  binary: () => {},
};

/** Both views must be whole, and of this format. */
export function compareViews(format: Format, before: Json, after: Json, at: At, found: Difference[]): void {
  const { shape, layout } = READERS[format];
  (shape ? compareShaped(shape) : (COMPARERS[layout] as Compare<Json>))(before, after, at, found);
}
