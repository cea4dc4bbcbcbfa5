import { type Freed, fileChecksOf } from "../checks/task/check-schema";
import { haveSameBytes } from "../checks/view-source";
import { resolvedDocument } from "../views/formats/office/resolved-view";
import type { Document, FileView } from "../views/view";
import { ContentTrials } from "./content-trials";
import { OWN_DOING, UNKNOWN, VARIES } from "./freed";
import { haveSameContent, verdictWith } from "./grading";
import { respellings } from "./harmless";
import { versionIn } from "./noise";
import { fileOf, readingOf } from "./reading";
import type { Excuse, MutationKind } from "./schema";
import { type AuditedFile, type Homes, isCalibrated, namesFile } from "./scope";
import type { Series, Trial } from "./trial";

const GARBAGE = Buffer.from("\x00\x9c\xff garbage \x01\x02\xfe", "latin1");
/** About what reading one file costs, counted in nodes. */
const COST_OF_FILE = 500;

/** All that the audit can try on one file. */
export interface FileTrials {
  series: Series[];
  examples?: Series;
  /** False where the series hold only a sample. */
  isWhole: boolean;
  /** Why nothing can vouch for what the solution made of it. */
  unreadable?: string | undefined;
}

/** Why the file as a whole need not be as the solution has it. */
function excuseOfFile({ path }: AuditedFile, declared: readonly Freed[], homes: Homes): Excuse | undefined {
  const { seed, end, idles = [], replays = [], solutions = [] } = homes;
  const isAbsent = (file: FileView) => file.state === "absent";
  const [isNew, isGone] = [isAbsent(seed.view(path)), isAbsent(end.view(path))];
  const whole = declared.find(({ places, only }) => !places && (!only || (only === "additions" && isNew)));
  if (whole) return whole;
  if ([...replays, ...solutions].some((run) => isAbsent(versionIn(run, path, homes)) !== isGone)) return VARIES;
  const isAsSolved = (run: Homes["end"]) => (isGone ? isAbsent(run.view(path)) : haveSameBytes(run, path, end, path));
  return (isNew || isGone) && idles.some(isAsSolved) ? OWN_DOING : undefined;
}

/** Of a file that has no view, any difference in any run is all that can be seen. */
function excuseOfBytes({ path }: AuditedFile, { seed, end, idles = [], replays = [] }: Homes): Excuse | undefined {
  if (replays.some((run) => !haveSameBytes(run, path, end, path))) return VARIES;
  const writesIt = (run: Homes["end"]) => run.view(path).state !== "absent" && !haveSameBytes(run, path, seed, path);
  return idles.some(writesIt) ? OWN_DOING : undefined;
}

function withByteFlipped({ bytes = new Uint8Array() }: Document, path: string): FileView {
  const middle = bytes.length >> 1;
  return fileOf(bytes.length === 0 ? GARBAGE : bytes.with(middle, (bytes[middle] ?? 0) ^ 1), path);
}

function whyUnreadable(file: AuditedFile, document: Document, homes: Homes): string | undefined {
  const { error, format, view } = resolvedDocument(document);
  if (error) return error.message;
  if (format === "pdf" && view.unread !== undefined) {
    const other: FileView = { state: "file", document: { ...document, view: { ...view, unread: "" } } as Document };
    const isHeld = verdictWith(file, other, homes) === "fail";
    return isHeld
      ? undefined
      : "a font or a picture in it cannot be read, and the task does not hold it to the solution's bytes.";
  }
  const isOpen = format === "binary" && verdictWith(file, withByteFlipped(document, file.path), homes) !== "fail";
  return isOpen ? "it has no view, and the task does not hold it to the solution's bytes." : undefined;
}

/** A folder's guard with no places compares the whole of each file, so one alteration of it is as good as any. */
const isWorthOpening = ({ path, isTouched, readers }: AuditedFile): boolean =>
  isTouched || fileChecksOf(readers).some((check) => namesFile(check, path) || "except" in check || "within" in check);

export function trialsOf(file: AuditedFile, declared: readonly Freed[], homes: Homes): FileTrials {
  const { path, isDocument, isTouched } = file;
  const fallback = isDocument || isCalibrated(homes) ? undefined : UNKNOWN;
  const whole = (
    kind: MutationKind,
    altered: FileView,
    words: string,
    judge: () => Excuse | "same" | undefined,
  ): Trial => {
    const when = () => `the file ${words}`;
    return { kind, file, altered, cost: COST_OF_FILE, when, judge: () => judge() ?? fallback };
  };
  const deletion = (judge: () => Excuse | undefined) =>
    whole("delete_content", { state: "absent" }, "is deleted", judge);
  const ofFile = () => excuseOfFile(file, declared, homes);
  if (!isWorthOpening(file)) {
    const garbage = whole("garbage_file", fileOf(GARBAGE, path), "is replaced with garbage", ofFile);
    return { series: [[deletion(ofFile), garbage].values()], isWhole: true };
  }

  const [before, solved, excuse] = [homes.seed.view(path), homes.end.view(path), ofFile()];
  const undoing =
    before.state === "absent" ? "is missing" : solved.state === "absent" ? "is still there" : "is as it was";
  if (excuse || solved.state !== "file") {
    const judge = () => (before.state === solved.state && before.state !== "file" ? "same" : excuse);
    const trial = { ...(isTouched ? whole("undo", before, undoing, judge) : deletion(ofFile)), excuse };
    return excuse
      ? { series: [], examples: [trial].values(), isWhole: true }
      : { series: [[trial].values()], isWhole: true };
  }

  const { document } = solved;
  const reading = readingOf(file, document, homes);
  const content = reading && new ContentTrials(file, reading, declared, homes);
  const ofAll = () => (content ? content.excuseOfAll : isDocument ? undefined : excuseOfBytes(file, homes));
  const ofChanges = () =>
    haveSameContent(path, before, solved) && !content ? "same" : content ? content.excuseOfChanges : ofAll();
  const isSeeded = before.state === "file" && (isDocument || file.readers.length > 0);
  const unreadable =
    isTouched && isDocument && ofChanges() !== "same" ? whyUnreadable(file, document, homes) : undefined;
  const trials = [
    isTouched && whole("undo", before, undoing, ofChanges),
    isSeeded && deletion(ofAll),
    isDocument &&
      document.bytes?.length !== 0 &&
      whole("empty_file", fileOf(new Uint8Array(), path), "is emptied", ofAll),
    isDocument && whole("garbage_file", fileOf(GARBAGE, path), "is replaced with garbage", ofAll),
    isDocument &&
      document.format === "binary" &&
      whole("alter_value", withByteFlipped(document, path), "has one byte wrong", ofAll),
  ].filter((trial) => trial !== false);
  const harmless = reading && content && file.readers.length > 0 ? [respellings(file, reading, content.size)] : [];
  return {
    series: [trials.values(), ...(content?.series() ?? []), ...harmless],
    examples: content?.examples(),
    isWhole: content ? content.isWhole : document.format === "binary" || document.error !== null,
    unreadable,
  };
}
