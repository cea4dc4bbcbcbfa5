import type { Values } from "../../bundle/variants/marks";
import type { Spelling } from "../../bundle/variants/spellings";
import { mapValue, type Spot } from "../../bundle/variants/task-texts";
import { wholeWords } from "../../bundle/variants/whole-words";
import { fileChecksOf, treePathOf } from "../../checks/task/check-schema";
import type { Task } from "../../checks/task/schema";
import type { Sources, ViewSource } from "../../checks/view-source";
import { contentOf } from "../probes/departures";
import type { Candidate } from "./candidate";
import type { Occurrence } from "./occurrences";

// A result that no spelling predicts, such as the end of a job that takes longer, is read from the home that each value's
// replay left. Only digits are read: anything else that moves may as well be a step that missed its row.

/** The stretches of a task's text that the application computed from a value. */
export type Results = (text: string, spot: Spot) => Occurrence[];

const DIGITS = /\d+(?:\.\d+)?/g;

/** The key or the attribute that a place ends in. A member of a list has none. */
const fieldOf = (place: string): string | undefined => /\/([^/[\]]*\p{L}[^/[\]]*)$/u.exec(place)?.[1];

function textsOf(home: ViewSource, file: string): { text: string; field: string | undefined }[] {
  const texts: ReturnType<typeof textsOf> = [];
  mapValue(contentOf(home, file).view, { role: "standing", file, place: "" }, (text, { role, place }) => {
    if (role !== "key") texts.push({ text, field: fieldOf(place) });
    return text;
  });
  return texts;
}

/** Holds each text of the demonstration's home against the one in its place after each replay. */
export function replayedResults(
  candidate: Candidate,
  task: Task,
  demonstrated: ViewSource,
  replays: readonly { values: Values; sources: Sources }[],
): Results {
  const files = new Set(fileChecksOf(task.checks).flatMap(({ kind, file }) => (kind === "unchanged" ? [] : file)));
  const computed = [...files].flatMap((file) => {
    const own = textsOf(demonstrated, treePathOf(file));
    const replayed = replays.map(({ sources }) => textsOf(sources.home, treePathOf(file)));
    if (replayed.some(({ length }) => length !== own.length)) return [];
    return own.flatMap(({ text, field }, position) => {
      const figures = [...text.matchAll(DIGITS)];
      const others = replayed.map((texts) => texts[position]?.text.match(DIGITS) ?? []);
      if (others.some(({ length }) => length !== figures.length)) return [];
      return figures.flatMap(({ 0: figure, index }, nth) => {
        if (others.every((each) => each[nth] === figure)) return [];
        const results = Object.fromEntries([
          [candidate.demonstrated, figure],
          ...replays.map(({ values }, at) => [values.get(candidate.name), others[at]?.[nth]]),
        ]);
        return { file, field, whole: text, at: index, figure, spelling: { as: "replayed", results } as Spelling };
      });
    });
  });
  return (text, { role, file, place }) => {
    const field = fieldOf(place);
    const here = computed.flatMap((each) => {
      if (role === "prose")
        return [...text.matchAll(wholeWords([each.whole]))].map(({ index }) => ({ ...each, at: index + each.at }));
      const isThere = each.file === file && each.whole === text && (!field || !each.field || field === each.field);
      return role === "wanted" && isThere ? [each] : [];
    });
    return [...Map.groupBy(here, ({ at }) => at)].map(([at, same]) => ({
      at,
      text: same[0]?.figure ?? "",
      spellings: same.map(({ spelling }) => spelling),
    }));
  };
}
