import type { Check } from "../../checks/task/schema";
import type { ViewSource } from "../../checks/view-source";
import { basename, dirname, extname } from "../../host/path";
import type { Document } from "../../views/view";
import { choiceId, type OpenChoice } from "../choices";
import { classify } from "../classify";
import type { Row } from "../row";
import type { Runs, Scene } from "../scene";
import { holdsSettings } from "../settings/flatten";
import { studySettings } from "../settings/settings-study";
import type { Beside } from "../settings/table";
import { type Drafted, indexesWhere, type Study, settled } from "../study";
import { onWholeFile, studyContent } from "./content-study";
import { differs, documentAt, exists, fitsGlob, type Subject } from "./subjects";

export interface Surroundings extends Beside {
  runs: Runs;
  scene: Scene;
}

const MOST_CHARACTERS_SEARCHED = 200_000;

export const contentOf = (document: Document | undefined): string =>
  document?.text ?? JSON.stringify(document?.view ?? "");

function studyAsSettings(subject: Subject, { runs, scene, ...beside }: Surroundings): Study | undefined {
  const { path, file, role, isOneOfMany } = subject;
  const [seed, end] = [documentAt(runs.seed, path), documentAt(runs.end, path)];
  const model = end ?? seed;
  // dconf's database is gone once its last key is reset.
  const isThere = end !== undefined || model?.format === "dconf";
  if (
    role !== "hidden" ||
    isOneOfMany ||
    file !== path ||
    !model ||
    model.error ||
    !isThere ||
    !holdsSettings(basename(path), model)
  )
    return undefined;
  const read = (document: Document | undefined) =>
    document?.format === model.format && !document.error ? document : undefined;
  if (seed && !read(seed) && seed.text?.trim() !== "") return undefined;
  const [replays = [], idles = [], omits = [], others = []] = [runs.replays, runs.idles, runs.omits, runs.others].map(
    (homes) => homes.map((home) => read(documentAt(home, path))),
  );
  return studySettings({ file, seed: read(seed), end, replays, idles, omits, others }, beside, scene);
}

/** The checks on a file with a made-up name are asked of whichever file fits its glob. */
function underGlob(study: Study, glob: string): Study {
  const anyFile = (checks: Check[]): Check[] => [{ kind: "any_file", file: glob, checks }];
  return {
    choices: study.choices,
    draft(isHeld) {
      const { requirements = [], freed, notes } = study.draft(isHeld);
      return { requirements: requirements.map((each) => ({ ...each, checks: anyFile(each.checks) })), freed, notes };
    },
  };
}

/** A study that counts only while a choice is held, and is not made before. */
function behind(choice: OpenChoice, study: () => Study, otherwise: Study): Study {
  let made: Study | undefined;
  return {
    choices: [...otherwise.choices, choice],
    draft(isHeld) {
      if (!isHeld(choice)) return otherwise.draft(isHeld);
      made ??= study();
      return made.draft(isHeld);
    },
  };
}

function fileChoice(subject: Subject, because: string, { runs }: Surroundings): OpenChoice {
  const { file, path, change } = subject;
  const what = `${file} is ${{ none: "left as it was", changed: "changed", new: "written", deleted: "deleted" }[change]}`;
  const isLeftAlone = (home: ViewSource): boolean => !differs(runs.seed, path, home, subject.pathIn(home));
  const isOwnDoing = change !== "none" && !subject.isCompanion && runs.idles.every(isLeftAlone);
  const [before = "", after = ""] = [runs.seed, runs.end].map((home) =>
    isOwnDoing ? contentOf(documentAt(home, path)).slice(0, MOST_CHARACTERS_SEARCHED) : "",
  );
  const seeded = new Set(before.split(/[\n"]/));
  const values = [
    basename(path),
    after
      .split(/[\n"]/)
      .filter((piece) => !seeded.has(piece))
      .join("\n"),
  ];
  return {
    id: choiceId(file, "file", ""),
    kind: "file",
    description: change === "none" ? what : `${what} as in the demonstration`,
    held: false,
    because,
    statement: `Make sure that ${what}.`,
    ...(isOwnDoing && {
      change: {
        values,
        undoneIn: indexesWhere(runs.omits, isLeftAlone),
        mayBeMeant: runs.idles.length > 0 && runs.replays.length > 0,
      },
    }),
  };
}

/** A text whose view is as it was may still have been laid out anew on purpose. */
function withSpelling(study: Study, subject: Subject, around: Surroundings): Study {
  const { runs, scene } = around;
  const { file, path } = subject;
  const [seeded, ended] = [runs.seed, runs.end].map((home) => documentAt(home, path));
  if (ended?.text === undefined || ended.format === "text" || seeded?.text === ended.text) return study;
  const choice = fileChoice(subject, "its content is as it was", around);
  const description = `${basename(file)} is laid out line by line as in the demonstration`;
  return behind(
    { ...choice, kind: "rewriting", id: choiceId(file, "rewriting", "lines"), description },
    () => studyContent(subject, runs, scene, true),
    study,
  );
}

function studyInside(subject: Subject, around: Surroundings): Study {
  const { runs, scene } = around;
  const { file, path, role, change } = subject;
  const asSettings = studyAsSettings(subject, around);
  if (asSettings) return asSettings;
  if (change === "deleted") {
    const lostIn = indexesWhere(runs.omits, (omit) => exists(omit, path));
    return settled({ requirements: [onWholeFile(subject, { kind: "file_absent", file }, "it is gone", lostIn)] });
  }
  const witnesses = role === "document" ? runs.replays : [...runs.replays, ...runs.idles];
  if (change === "none" && witnesses.every((home) => !differs(runs.seed, path, home)))
    return settled({ guards: [{ kind: "unchanged", file, resolved: true }] });
  const study = studyContent(subject, runs, scene);
  const whole = file === path ? study : underGlob(study, file);
  if (role === "document")
    return change === "changed" && study.table?.edits.length === 0 ? withSpelling(whole, subject, around) : whole;
  if (change === "new" && (study.table?.rewritten.size ?? 0) > 0) {
    const { because } = classify({ ...rowOf(subject, runs), shows: { isMadeOnStarting: true } });
    return behind(
      fileChoice(subject, because, around),
      () => whole,
      settled({ freed: [{ file, by: "prior", because }] }),
    );
  }
  // Each run writes such a file in its own way, unless the replay failed and left it alone.
  const isUnsteady =
    (study.table?.failedReplays ?? 0) > 0 &&
    runs.replays.every((replay) => differs(runs.seed, path, replay, subject.pathIn(replay)));
  if (!isUnsteady || subject.isOneOfMany) return whole;
  const because = "a replay wrote it quite differently";
  return behind(fileChoice(subject, because, around), () => whole, settled({ freed: [{ file, by: "run", because }] }));
}

export function rowOf(subject: Subject, { seed, end, replays, idles }: Runs): Row {
  const { path, role, change, isCompanion, isOneOfMany } = subject;
  const isHidden = role === "hidden";
  const isAsInDemonstration = (home: ViewSource): boolean => exists(home, subject.pathIn(home)) === (change === "new");
  const comesOrGoes = change === "new" || change === "deleted";
  const document = isHidden && !isOneOfMany ? (documentAt(end, path) ?? documentAt(seed, path)) : undefined;
  const isByIdle = comesOrGoes && idles.some(isAsInDemonstration);
  return {
    area: "file",
    names: path.split("/"),
    isInRecord: false,
    value: "",
    change: change === "deleted" ? "changed" : change,
    differsInRightRun:
      isHidden &&
      comesOrGoes &&
      !isOneOfMany &&
      document?.format !== "dconf" &&
      replays.length > 0 &&
      !replays.some(isAsInDemonstration) &&
      !holdsPreferences(path, document),
    differsInIdleRuns: isByIdle && (subject.file !== path || (change === "deleted" && document?.format !== "dconf")),
    shows: { isHidden, isCompanion, isOpaque: document?.view === null },
  };
}

const holdsPreferences = (path: string, document: Document | undefined): boolean =>
  document !== undefined && !document.error && holdsSettings(basename(path), document);

/** What the runs show about one file: first whether it is part of the task at all, and then what is in it. */
export function studyFile(subject: Subject, around: Surroundings): Study {
  const ruling = classify(rowOf(subject, around.runs));
  if (ruling.is !== "free") return studyInside(subject, around);
  const freed = settled({
    freed: [{ file: subject.file, by: ruling.prior ? "prior" : "run", because: ruling.because }],
  });
  return ruling.prior
    ? behind(fileChoice(subject, ruling.because, around), () => studyInside(subject, around), freed)
    : freed;
}

/** In a folder of notes or the like, one file more or less is damage. The count joins the last goal that changes it. */
export function withCounts(drafted: Required<Drafted>, subjects: readonly Subject[], { end }: Runs): Required<Drafted> {
  const globOf = ({ file, path, isOneOfMany }: Subject): string =>
    isOneOfMany ? `${dirname(path)}/*${extname(path)}` : file;
  const counted = subjects.filter(
    (each) => (each.isOneOfMany || each.file !== each.path) && each.change !== "none" && each.change !== "changed",
  );
  const requirements = [...drafted.requirements];
  for (const [glob, alike] of Map.groupBy(counted, globOf)) {
    const at = requirements.findLastIndex(({ file }) => alike.some((subject) => subject.file === file));
    const last = requirements[at];
    const equals = end.list(dirname(glob).replace(/^\.$/, "")).paths.filter((path) => fitsGlob(path, glob)).length;
    if (last)
      requirements[at] = {
        ...last,
        checks: [
          ...last.checks,
          { kind: "any_file", file: glob, checks: [{ kind: "file_present", file: glob }], equals },
        ],
      };
  }
  return { ...drafted, requirements };
}
