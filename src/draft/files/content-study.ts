import { comparedDocument, storageOf } from "../../checks/kinds/matches";
import { differingRanges, digestApartFrom } from "../../checks/sameness/byte-ranges";
import type { Check } from "../../checks/task/check-schema";
import { haveSameBytes, type ViewSource } from "../../checks/view-source";
import { commentsOf, layoutOf } from "../../views/formats/table";
import type { Document, Format } from "../../views/view";
import { type Framing, studyDocument } from "../documents/document-study";
import { haveSameContent } from "../documents/edits";
import type { Table } from "../documents/table";
import { note } from "../notes";
import { type Runs, readProbes, type Scene } from "../scene";
import { type Drafted, indexesWhere, type Requirement, type Study, settled } from "../study";
import { differs, documentAt, exists, type Subject } from "./subjects";

/** A requirement on a file as a whole. */
export function onWholeFile({ file, role }: Subject, check: Check, words: string, lostIn: number[]): Requirement {
  return { file, checks: [check], lostIn, words: [words], values: [], isInDocument: role === "document" };
}

/** A file without a view must have the demonstration's bytes, apart from the few that a replay wrote otherwise. */
function studyBytes(subject: Subject, { bytes, error }: Document, { replays, idles, omits }: Runs): Drafted {
  const { file, change } = subject;
  const bytesIn = (home: ViewSource) => documentAt(home, subject.pathIn(home))?.bytes;
  const why = error ? error.message.replace(/\.$/, "") : "it is binary data";
  const noted = (more: string) => [note(error ? "unreadable_file" : "binary_file", { file, what: `${why}. ${more}` })];
  const ranges = bytes && differingRanges(bytes, replays.map(bytesIn));
  if (bytes && ranges) {
    const [sha256, isExact] = [digestApartFrom(bytes, ranges), ranges.length === 0];
    const isAlike = (home: ViewSource) => [bytesIn(home)].some((own) => own && digestApartFrom(own, ranges) === sha256);
    const check: Check = { kind: "matches", file, sha256, ...(!isExact && { except_bytes: ranges }) };
    if (idles.some(isAlike)) return { guards: [{ kind: "any_of", checks: [{ kind: "unchanged", file }, check] }] };
    const unsure = replays.length > 0 ? "" : ", and no replay shows that another run writes them";
    const doubt = isExact ? unsure : ", apart from a few that a replay wrote otherwise";
    const notes = doubt || error ? noted(`It must have the demonstration's very bytes${doubt}.`) : [];
    const lostIn = indexesWhere(omits, (omit) => !isAlike(omit));
    return { requirements: [onWholeFile(subject, check, "it has the demonstration's bytes", lostIn)], notes };
  }
  const start = error ? "" : Buffer.from(bytes?.subarray(0, 3) ?? []).toString("hex");
  const present: Check = { kind: "file_present", file, ...(start && { starts_with: start }) };
  const missingIn = indexesWhere(omits, (omit) => !exists(omit, subject.pathIn(omit)));
  const whose = bytes ? "A replay wrote other bytes, so its" : "Its";
  const notes = noted(`${whose} content is not checked. Save in a format that \`rea view\` reads.`);
  if (change !== "new") return { guards: [present], notes };
  return { requirements: [onWholeFile(subject, present, "it exists", missingIn)], notes };
}

/** What a text holds that its view does not show. */
const unviewedOf = (document: Document | undefined): string =>
  JSON.stringify(
    document ? [...commentsOf(document), ...(document.unviewed ?? []).map(({ text }) => text)].sort() : [],
  );

/** How a file is compared: by its view, unless the demonstration changed what only its lines show. */
function framingOf(subject: Subject, { seed, end, idles }: Runs, scene: Scene, byLines: boolean): Framing {
  const seeded = documentAt(seed, subject.origin ?? subject.path);
  const ended = documentAt(end, subject.path) as Document;
  const inIdles = idles.flatMap((idle) => documentAt(idle, subject.pathIn(idle)) ?? []);
  const isText = ended.text !== undefined && (!seeded || seeded.text !== undefined);
  const [unviewed, storage] = [unviewedOf(ended), storageOf(ended)];
  const isRemarked = unviewed !== unviewedOf(seeded);
  // An application that writes XML adds and drops comments of its own.
  const isByApplication =
    inIdles.some((idle) => unviewedOf(idle) !== unviewedOf(seeded)) ||
    subject.role === "hidden" ||
    (layoutOf(ended.format) === "xml" &&
      scene.typed.in(unviewed).length === 0 &&
      !(seeded?.format === ended.format && !seeded.error && !ended.error && haveSameContent(seeded, ended)));
  const isReformatted =
    seeded !== undefined && seeded.text !== "" && (seeded.format !== ended.format || seeded.error !== null);
  const wantsLines = isText && (byLines || ended.error !== null || isReformatted || (isRemarked && !isByApplication));
  const hasLineEnds = [seeded, ended].every((each) => /[\r\n]/.test(each?.text ?? ""));
  const isStoredAnew = seeded
    ? hasLineEnds && storage !== storageOf(seeded) && !inIdles.some((idle) => storageOf(idle) === storage)
    : ended.encoding?.startsWith("utf-16");
  return {
    ...(subject.origin !== undefined && { from: subject.origin }),
    ...(wantsLines ? { format: "text" } : isRemarked && seeded && { comments: false }),
    ...(isStoredAnew && subject.role === "document" && { stored_as: storage }),
  };
}

/** Studies a document, or a hidden store of records, that the demonstration's home holds. */
export function studyContent(subject: Subject, runs: Runs, scene: Scene, byLines = false): Study & { table?: Table } {
  const { file, path, origin, role } = subject;
  const { seed, end, omits } = runs;
  const [seeded, ended] = [documentAt(seed, origin ?? path), documentAt(end, path) as Document];
  const missingIn = (): number[] => indexesWhere(omits, (omit) => differs(end, path, omit, subject.pathIn(omit)));
  const framing = framingOf(subject, runs, scene, byLines);
  const words = origin === undefined ? `it is stored as ${framing.stored_as}` : `it holds what ${origin} held`;
  if (origin !== undefined && haveSameBytes(seed, origin, end, path))
    return settled({
      requirements: [onWholeFile(subject, { kind: "matches", file, from: origin }, words, missingIn())],
    });

  const read = (document: Document | undefined, format?: Format): Document | undefined => {
    const seen = document && comparedDocument(document, format ?? framing.format);
    return seen?.error || seen?.format === "binary" || (format && seen?.format !== format) ? undefined : seen;
  };
  const compared = read(ended);
  if (!compared) return settled(studyBytes(subject, comparedDocument(ended, framing.format), runs));
  const base = read(seeded, compared.format);
  const probes = readProbes({ ...runs, others: [] }, (home) =>
    read(documentAt(home, subject.pathIn(home)), compared.format),
  );
  const study = studyDocument(
    { file, area: role === "document" ? "document" : "store", base, end: compared, ...probes },
    base ? framing : { ...framing, from: undefined, format: compared.format },
    scene,
  );
  // A copy, or a text that is stored anew, is a goal even where its content is the seed's.
  const isGoalItself = base !== undefined && (origin !== undefined || framing.stored_as !== undefined);
  return {
    ...study,
    draft(isHeld) {
      const { guards = [], ...drafted } = study.draft(isHeld);
      if (!isGoalItself || !guards[0]) return { ...drafted, guards };
      return { ...drafted, requirements: [onWholeFile(subject, guards[0], words, missingIn())] };
    },
  };
}
