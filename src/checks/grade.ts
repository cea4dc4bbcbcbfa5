import { counted } from "../core/counted";
import type { FileTree } from "../host/file-tree";
import { READERS } from "../views/formats/table";
import { parsePlace } from "../views/pointer/syntax";
import type { Document, FileView } from "../views/view";
import { addressesLines, hasLines } from "./addressed-view";
import { scored } from "./goals";
import { boundTo, fileBoundOf, filesMatching, verdictOfRange } from "./kinds/any-file";
import { checkLines } from "./kinds/line-checks";
import { checkMatches } from "./kinds/matches";
import { checkMemberCount, checkPointer } from "./kinds/pointer-checks";
import { checkRows } from "./kinds/row-checks";
import { checkUnchanged } from "./kinds/unchanged";
import { type CheckOutcome, type CheckResult, Obstacle, outcome, type TaskResult, verdictOfAll } from "./result";
import { sourceDocument, wantsRefusal } from "./sources";
import {
  type AnyFileCheck,
  type Check,
  type FileCheck,
  type GroupCheck,
  isGroup,
  type SourceCheck,
  treePathOf,
} from "./task/check-schema";
import type { Task } from "./task/schema";
import { describeFile, obstacleOf, type Sources, statedSources, viewsOf } from "./view-source";
import { expectationOf, listed } from "./wording";

function checkPresence(wanted: boolean, file: FileView): CheckOutcome {
  if (file.state === "file" && file.document.error?.code === "unknown") throw obstacleOf(file.document.error);
  if (!wanted) return outcome(file.state === "absent", describeFile(file));
  return outcome(file.state === "file" || (file.state === "not_file" && file.type === "directory"), describeFile(file));
}

function checkStart(wanted: string, file: FileView): CheckOutcome {
  if (file.state !== "file") return outcome(false, describeFile(file));
  const { bytes, error, format } = file.document;
  // The check asks about the first bytes alone, so a picture or a PDF need not be one that can be decoded.
  if (error && !READERS[format].isRendered) throw obstacleOf(error);
  const start = Buffer.from(bytes?.subarray(0, wanted.length / 2) ?? []).toString("hex");
  return outcome(start === wanted, start === "" ? "an empty file" : `a file that starts with ${start}`);
}

function readsOnlyLines(check: FileCheck, document: Document): boolean {
  if (!hasLines(document)) return false;
  return "pointer" in check ? addressesLines(document, parsePlace(check.pointer)) : check.kind.startsWith("line");
}

function evaluate(check: FileCheck, sources: Sources): CheckOutcome {
  if (check.kind === "unchanged") return checkUnchanged(check, sources);
  const file = sources.home.view(treePathOf(check.file));
  if (file.state === "absent" && check.if_absent === "pass") return outcome(true, "no such file, which is allowed");
  if (check.kind === "matches") return checkMatches(check, sources);
  if (check.kind === "file_present" && check.starts_with !== undefined) return checkStart(check.starts_with, file);
  if (check.kind === "file_present" || check.kind === "file_absent") {
    return checkPresence(check.kind === "file_present", file);
  }
  if (file.state !== "file") return outcome(false, describeFile(file));
  const { document } = file;
  if (document.error && !readsOnlyLines(check, document)) throw obstacleOf(document.error);
  switch (check.kind) {
    case "lines_present":
    case "lines_absent":
    case "line_count":
      return checkLines(check, document);
    case "row_present":
    case "row_absent":
    case "row_count":
      return checkRows(check, document);
    case "member_count":
      return checkMemberCount(check, document);
    case "value_equals":
    case "value_absent":
    case "text_equals":
    case "text_contains":
      return checkPointer(check, document);
  }
}

function evaluateSource({ source, ...check }: SourceCheck, sources: Sources): CheckOutcome {
  const { file, document } = sourceDocument(source, sources);
  return check.kind === "member_count"
    ? checkMemberCount({ ...check, file }, document)
    : checkPointer({ ...check, file }, document);
}

function gradeSingle(check: FileCheck | SourceCheck, sources: Sources): Omit<CheckResult, "id" | "kind"> {
  const subject = {
    ...(check.source ? { source: check.source } : { file: check.file }),
    expected: expectationOf(check),
  };
  try {
    if (check.source) return { ...subject, ...evaluateSource(check, sources) };
    return { ...subject, ...evaluate(check, check.as_stated ? statedSources(sources) : sources) };
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    return { ...subject, verdict: error.verdict, found: error.message };
  }
}

function gradeGroup(group: GroupCheck, position: string, sources: Sources): Omit<CheckResult, "id" | "kind"> {
  const checks = gradeAll(group.checks, `${position}.`, sources);
  const passed = checks.filter((check) => check.verdict === "pass").length;
  const found = `${passed} of them ${passed === 1 ? "passes" : "pass"}`;
  const expected = expectationOf(group);
  if (group.kind === "all_of") return { expected, verdict: verdictOfAll(checks), found, checks };
  const verdict = passed > 0 ? "pass" : checks.some((check) => check.verdict === "undecided") ? "undecided" : "fail";
  return { expected, verdict, found, checks };
}

function gradeAnyFile(group: AnyFileCheck, position: string, sources: Sources): Omit<CheckResult, "id" | "kind"> {
  const { paths, incomplete } = filesMatching(group.file, sources.home);
  const graded = paths.map((path) => gradeAll(boundTo(group.checks, group.file, path), `${position}.`, sources));
  const verdicts = graded.map(verdictOfAll);
  const passing = paths.filter((_, index) => verdicts[index] === "pass");
  const open = incomplete ? Number.POSITIVE_INFINITY : verdicts.filter((verdict) => verdict === "undecided").length;
  const passes = (checks: CheckResult[]): number => checks.filter((check) => check.verdict === "pass").length;
  const names = passing.length > 0 ? `: ${listed(passing)}` : "";
  return {
    file: group.file,
    expected: expectationOf(group),
    verdict: verdictOfRange(passing.length, passing.length + open, fileBoundOf(group)),
    found: `${passing.length} of ${counted(paths.length, "file")}${names}${incomplete ? ` (${incomplete})` : ""}`,
    checks: graded.toSorted((left, right) => passes(right) - passes(left))[0] ?? [],
  };
}

function gradeCheck(check: Check, position: string, sources: Sources): Omit<CheckResult, "id" | "kind"> {
  if (check.kind === "any_file") return gradeAnyFile(check, position, sources);
  return isGroup(check) ? gradeGroup(check, position, sources) : gradeSingle(check, sources);
}

function gradeAll(checks: readonly Check[], prefix: string, sources: Sources): CheckResult[] {
  return checks.map((check, index) => {
    const position = `${prefix}${index + 1}`;
    return {
      id: check.id ?? `${check.kind}-${position}`,
      kind: check.kind,
      ...(check.description !== undefined && { description: check.description }),
      ...gradeCheck(check, position, sources),
    };
  });
}

/** The guard that every task but a refusal has: giving up on what can be done fails, whatever the files hold. */
const GAVE_UP: CheckResult = {
  id: "ending",
  kind: "value_equals",
  verdict: "fail",
  expected: 'the status "done"',
  found: 'the status "infeasible"',
};

/** Grades files that are already parsed, or that exist only as views. */
export function gradeViews(task: Pick<Task, "name" | "checks" | "goals">, sources: Sources): TaskResult {
  const checks = gradeAll(task.checks, "", sources);
  if (sources.ending?.status === "infeasible" && !wantsRefusal(task)) checks.push(GAVE_UP);
  return { task: task.name, verdict: verdictOfAll(checks), ...scored(task.goals ?? [], checks), checks };
}

export interface Graded extends Pick<Sources, "ending" | "windows"> {
  home: FileTree;
  /** Without it, checks that compare with the seed are undecided. */
  seed?: FileTree | undefined;
}

export function gradeTask(task: Pick<Task, "name" | "checks" | "goals">, { home, seed, ...end }: Graded): TaskResult {
  return gradeViews(task, { home: viewsOf(home), seed: seed && viewsOf(seed), ...end });
}
