import type { Check, Freed } from "../../checks/task/check-schema";
import type { ViewSource } from "../../checks/view-source";
import { basename } from "../../host/path";
import type { Document } from "../../views/view";
import { choiceId, type OpenChoice } from "../choices";
import { classify } from "../classify";
import { note } from "../notes";
import { namesLastTimer, namesSettings } from "../priors";
import type { Row } from "../row";
import { type Runs, readProbes, type Scene } from "../scene";
import { holdsSettings } from "../settings/flatten";
import { forgottenPlaces } from "../settings/forgotten";
import { studySettings } from "../settings/settings-study";
import type { Beside } from "../settings/table";
import { indexesWhere, type Study, settled } from "../study";
import { onWholeFile, studyContent } from "./content-study";
import { differs, documentAt, exists, type Subject } from "./subjects";

export interface Surroundings extends Beside {
  runs: Runs;
  scene: Scene;
}

const MOST_CHARACTERS_SEARCHED = 200_000;

export const contentOf = (document: Document | undefined): string =>
  document?.text ?? JSON.stringify(document?.view ?? "");

const holdsPreferences = (path: string, document: Document | undefined): boolean =>
  document !== undefined && !document.error && holdsSettings(basename(path), document);

function studyAsSettings(subject: Subject, { runs, scene, ...beside }: Surroundings): Study | undefined {
  const { path, file, role, isOneOfMany } = subject;
  if (role !== "hidden" || isOneOfMany || file !== path) return undefined;
  const [seed, end] = [documentAt(runs.seed, path), documentAt(runs.end, path)];
  // dconf's database is gone once its last key is reset.
  const model = end ?? (seed?.format === "dconf" ? seed : undefined);
  if (!holdsPreferences(path, model)) return undefined;
  const read = (document?: Document) => (document?.format === model?.format && !document?.error ? document : undefined);
  if (seed && !read(seed) && seed.text?.trim() !== "") return undefined;
  const probes = readProbes(runs, (home) => read(documentAt(home, path)));
  const forgotten = forgottenPlaces(scene.uncleaned && read(documentAt(scene.uncleaned, path)), end);
  return studySettings({ file, seed: read(seed), end, forgotten, ...probes }, beside, scene);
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
  const added = after.split(/[\n"]/).filter((piece) => !seeded.has(piece));
  const effect = {
    values: [basename(path), added.join("\n")],
    undoneIn: indexesWhere(runs.omits, isLeftAlone),
    mayBeMeant: runs.idles.length > 0 && runs.replays.length > 0,
  };
  return {
    id: choiceId(file, "file", ""),
    kind: "file",
    description: change === "none" ? what : `${what} as in the demonstration`,
    held: false,
    because,
    statement: `Make sure that ${what}.`,
    ...(isOwnDoing && { change: effect }),
  };
}

/** A file that is free as a whole, unless its choice is held. */
function freeUnlessHeld(subject: Subject, by: Freed["by"], because: string, study: () => Study, around: Surroundings) {
  return behind(fileChoice(subject, because, around), study, settled({ freed: [{ file: subject.file, by, because }] }));
}

/** A text whose view is as it was may still have been laid out anew on purpose. */
function withSpelling(study: Study, subject: Subject, around: Surroundings): Study {
  const { runs, scene } = around;
  const { file, path } = subject;
  const [seeded, ended] = [runs.seed, runs.end].map((home) => documentAt(home, path));
  if (ended?.text === undefined || ended.format === "text" || seeded?.text === ended.text) return study;
  const choice: OpenChoice = {
    ...fileChoice(subject, "its content is as it was", around),
    kind: "rewriting",
    id: choiceId(file, "rewriting", "lines"),
    description: `${basename(file)} is laid out line by line as in the demonstration`,
  };
  return behind(choice, () => studyContent(subject, runs, scene, true), study);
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
    const { because } = classify({ ...rowOf(subject, around), shows: { isMadeOnStarting: true } });
    return freeUnlessHeld(subject, "prior", because, () => whole, around);
  }
  // Each run writes such a file in its own way, unless the replay failed and left it alone.
  const isUnsteady =
    (study.table?.failedReplays ?? 0) > 0 &&
    runs.replays.every((replay) => differs(runs.seed, path, replay, subject.pathIn(replay)));
  if (!isUnsteady || subject.isOneOfMany) return whole;
  return freeUnlessHeld(subject, "run", "a replay wrote it quite differently", () => whole, around);
}

function rowOf(subject: Subject, { runs: { seed, end, replays, idles }, scene }: Surroundings): Row {
  const { path, role, change, isCompanion, isOneOfMany } = subject;
  const isHidden = role === "hidden";
  const isAsInDemonstration = (home: ViewSource): boolean => exists(home, subject.pathIn(home)) === (change === "new");
  const comesOrGoes = change === "new" || change === "deleted";
  const document = isHidden && !isOneOfMany ? (documentAt(end, path) ?? documentAt(seed, path)) : undefined;
  const isByIdle = comesOrGoes && idles.some(isAsInDemonstration);
  const isLostInReplays = comesOrGoes && replays.length > 0 && !replays.some(isAsInDemonstration);
  // Without an idle run, only its time shows this. A file of settings stays, so that its preferences are guarded.
  const mayBeStock = isHidden && !isOneOfMany && change === "new" && !namesSettings(basename(path));
  const isMadeOnStarting = idles.length === 0 && mayBeStock && scene.wasWrittenOnStarting?.(path) === true;
  const notesTimer = !scene.isCalibrated && !holdsPreferences(path, document) && namesLastTimer(contentOf(document));
  return {
    area: "file",
    names: path.split("/"),
    isInRecord: false,
    value: "",
    change: change === "deleted" ? "changed" : change,
    differsInRightRun: isHidden && !isOneOfMany && isLostInReplays && !holdsPreferences(path, document),
    differsInIdleRuns: isByIdle && (subject.file !== path || (change === "deleted" && document?.format !== "dconf")),
    shows: { isHidden, isCompanion, isOpaque: document?.view === null, isMadeOnStarting, notesTimer },
  };
}

/** What the runs show about one file: first whether it is part of the task at all, and then what is in it. */
export function studyFile(subject: Subject, around: Surroundings): Study {
  if (subject.isInMadeUpFolder) {
    const unchecked = () => settled({ notes: [note("made_up_folder", { file: subject.file })] });
    return freeUnlessHeld(subject, "run", "its folder has another name in each run", unchecked, around);
  }
  const ruling = classify(rowOf(subject, around));
  if (ruling.is !== "free") return studyInside(subject, around);
  if (!ruling.prior) return settled({ freed: [{ file: subject.file, by: "run", because: ruling.because }] });
  return freeUnlessHeld(subject, "prior", ruling.because, () => studyInside(subject, around), around);
}
