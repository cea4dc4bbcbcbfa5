import { type Check, isGroup, placesNamedBy, sourceChecksOf } from "./check-schema";
import { TASK_FORMAT_VERSION, type Task } from "./schema";

const RESOLVED_PLACE = /^\/(?:document|page_styles)(?:\/|$)/;
/** Their views are as they were in format 1, and `document` may be a key of any JSON. */
const NO_OFFICE_FILE = /\.(?:ics|vcf|json)$/i;

/** Format 1 left the sheets and slides of some files unresolved. A guard that names one goes on comparing entries. */
const UNRESOLVED_PART = /^\/entries\/\[name=(?:xl\/worksheets|ppt\/slides)\/[^/\]]+\.xml\]/;
/** What such a guard did not compare. */
const BOOKKEEPING = [
  '/entries/[name="[Content_Types].xml"]',
  "/entries/[name*=.rels]",
  ...["bookViews", "calcPr", "fileVersion", "workbookPr"].map(
    (name) => `/entries/[name=xl/workbook.xml]/view/root/children/[name=${name}]`,
  ),
];

/** Whether a check reads the resolved view of what may be an office file. */
function readsOfficeView(check: Check): boolean {
  if (isGroup(check))
    return check.checks.some(
      (each) => !NO_OFFICE_FILE.test("file" in check ? (check.file ?? "") : "") && readsOfficeView(each),
    );
  if (check.source || check.kind === "matches" || NO_OFFICE_FILE.test(check.file)) return false;
  if (check.kind !== "unchanged") return "pointer" in check && RESOLVED_PLACE.test(check.pointer);
  return check.resolved ?? placesNamedBy(check).some((place) => RESOLVED_PLACE.test(place));
}

function asStated(check: Check): Check {
  if (!readsOfficeView(check)) return check;
  if (check.kind === "unchanged" && check.except?.some((place) => UNRESOLVED_PART.test(place))) {
    const except = [...check.except.filter((place) => !RESOLVED_PLACE.test(place)), ...BOOKKEEPING];
    return { ...check, resolved: false, except };
  }
  return (isGroup(check) ? { ...check, checks: check.checks.map(asStated) } : { ...check, as_stated: true }) as Check;
}

const TABLE_DEFINITION = /^\/tables\/.*\/(?:columns|definitions)(?:\/|$)/;
const CLAUSES = "/tables/*/clauses";

/** Format 1 showed no collation or formula of a column, so a guard that lets a column change does not name those. */
function withClausesLeftOut(check: Check): Check {
  if (isGroup(check)) return { ...check, checks: check.checks.map(withClausesLeftOut) } as Check;
  if (check.kind !== "unchanged" || !check.except?.some((place) => TABLE_DEFINITION.test(place))) return check;
  return { ...check, except: [...new Set([...check.except, CLAUSES])] };
}

/**
 * A task of format 1 holds an office file's formatting as the file states it, in its pointers and in its values.
 * They cannot be respelled without the file, so each such check is marked to go on reading it that way.
 * A task that was given `goals`, `freed`, `held`, `saved_within_ms` or a `source` becomes format 2 as well, so that an earlier rea refuses a stored copy by name.
 */
export function migrated(stored: Task): Task {
  if (stored.format_version === TASK_FORMAT_VERSION) return stored;
  const task = { ...stored, checks: stored.checks.map(withClausesLeftOut) };
  const needsFormat2 =
    task.goals ||
    task.freed ||
    task.held ||
    task.saved_within_ms ||
    sourceChecksOf(task.checks).length > 0 ||
    task.checks.some(readsOfficeView);
  return needsFormat2 ? { ...task, format_version: TASK_FORMAT_VERSION, checks: task.checks.map(asStated) } : task;
}
