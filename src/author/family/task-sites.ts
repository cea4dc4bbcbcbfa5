import type { Spelling } from "../../bundle/variants/spellings";
import { mapTaskTexts, type Spot } from "../../bundle/variants/task-texts";
import { renamed } from "../../bundle/variants/whole-words";
import type { Task } from "../../checks/task/schema";
import type { Candidate } from "./candidate";
import { isAsWritten, type Occurrence, occurrencesIn, replaced, withoutOverlaps, writtenIn } from "./occurrences";
import type { Results } from "./replayed-results";
import type { SlotTable } from "./slot-table";

/** A stretch of a check that looks like a demonstrated value. Only a probe tells whether it is that value. */
export interface Site extends Occurrence {
  /** The same for the same stretch in a goal and in its guard, which are decided together. */
  key: string;
  candidate: Candidate;
  spot: Spot;
}

/** By a site's key: how the value is spelled there, or undefined where the likeness was chance. */
export type Landings = ReadonlyMap<string, Spelling | undefined>;

/** A candidate, with what the application computed from it if each of its values was played. */
export interface Traced extends Candidate {
  results?: Results | undefined;
}

const overlap = (left: Occurrence, right: Occurrence): boolean =>
  left.at < right.at + right.text.length && right.at < left.at + left.text.length;

function sitesIn(text: string, spot: Spot, candidates: readonly Traced[]): Site[] {
  const likenessesOf = (candidate: Candidate): Occurrence[] => {
    if (candidate.seedFiles.length > 0) return writtenIn(text, candidate);
    const isFigureInName = candidate.kind === "number" && (spot.role === "key" || spot.role === "path");
    return spot.role === "standing" || isFigureInName ? [] : occurrencesIn(text, candidate);
  };
  // The value itself is never a result, or a field that changed what was typed would set what the variant asks for.
  const stretchesOf = (candidate: Traced): Occurrence[] => {
    const own = likenessesOf(candidate);
    const results = candidate.results?.(text, spot) ?? [];
    if (results.length === 0) return own;
    const taken = [
      ...own.filter(({ spellings }) => spellings.some(isAsWritten)),
      ...candidates.flatMap((each) => (each === candidate ? [] : likenessesOf(each))),
    ];
    const computed = results
      .filter((result) => !taken.some((each) => overlap(each, result)))
      .map((result) => {
        const multiple = own.find((each) => each.at === result.at && each.text === result.text);
        return { ...result, spellings: [...(multiple?.spellings ?? []), ...result.spellings] };
      });
    return [...computed, ...own.filter((each) => !computed.some((result) => overlap(each, result)))];
  };
  return withoutOverlaps(
    candidates.flatMap((candidate) =>
      stretchesOf(candidate).map((each) => {
        // A file is named alike by all that speak of it.
        const where = spot.role === "path" ? [] : [spot.file, spot.place, text, each.at];
        return { ...each, candidate, spot, key: JSON.stringify([candidate.name, spot.role, each.text, ...where]) };
      }),
    ),
  );
}

const isForPeople = ({ role }: Spot): boolean => role === "prompt" || role === "prose";

export function sitesOf({ name, checks }: Task, candidates: readonly Traced[]): Site[] {
  const sites = new Map<string, Site>();
  mapTaskTexts({ name, prompt: "", checks }, (text, spot) => {
    if (!isForPeople(spot)) for (const site of sitesIn(text, spot, candidates)) sites.getOrInsert(site.key, site);
    return text;
  });
  return [...sites.values()];
}

export interface Marking {
  candidates: readonly Traced[];
  sites: readonly Site[];
  landings: Landings;
  /** The results of formulas that the checks no longer hold, and that the descriptions must not promise. */
  results: ReadonlySet<string>;
}

const RESULT_IN_WORDS = "what its formula gives";

/** The task with a mark in the prompt, at each landing, and wherever a description or a freed place repeats one. */
export function taskTemplate(task: Task, { candidates, sites, landings, results }: Marking, table: SlotTable): Task {
  const landed = sites.filter(({ key }) => landings.get(key));
  const stale = [...results].filter((result) => !landed.some(({ text }) => text === result));
  const spellingAt = ({ key, candidate, text, spot, spellings }: Site): Spelling | undefined => {
    if (landings.has(key)) return landings.get(key);
    const like = landed.find((each) => each.candidate === candidate && each.text === text);
    const isText = candidate.kind === "text";
    return like && (isText || spot.role === "prose")
      ? landings.get(like.key)
      : isText
        ? spellings.find(isAsWritten)
        : undefined;
  };
  return mapTaskTexts(task, (text, spot) => {
    if (spot.role === "prompt") {
      const stated = candidates.flatMap((candidate) =>
        writtenIn(text, candidate).map((each) => ({ ...each, candidate })),
      );
      return replaced(text, withoutOverlaps(stated), ({ candidate, spellings: [spelling = candidate.spelling] }) =>
        table.mark(candidate.name, spelling, false, "the prompt"),
      );
    }
    const own =
      spot.role === "prose"
        ? renamed(
            text,
            stale.map((result) => ({ from: `becomes ${result}`, to: `becomes ${RESULT_IN_WORDS}` })),
          )
        : text;
    return replaced(own, sitesIn(own, spot, candidates), (site) => {
      const spelling = spellingAt(site);
      const where = landings.has(site.key)
        ? `the checks of ${spot.role === "path" ? "a file's name" : spot.file}`
        : undefined;
      return spelling && table.mark(site.candidate.name, spelling, spot.isNumber, where);
    });
  });
}
