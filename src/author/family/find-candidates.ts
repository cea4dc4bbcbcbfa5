import { PLAIN } from "../../bundle/variants/spellings";
import { mapTaskTexts, type Spot } from "../../bundle/variants/task-texts";
import { holdsWhole, wholeWords } from "../../bundle/variants/whole-words";
import type { Task } from "../../checks/task/schema";
import { datesIn } from "../../draft/values/dates";
import { numbersIn } from "../../draft/values/numbers";
import { valuesStatedIn } from "../../draft/values/typed";
import type { LogStep } from "../../driver/log/step";
import { textsOf } from "../probes/nature";
import { type Candidate, enteredIn, isAsked, type Sifted, sifted } from "./candidate";
import { conditionOn, limitsOf } from "./conditions";
import { withoutOverlaps, writtenIn } from "./occurrences";
import { type GivenParameters, readingOf, readParameter } from "./recipe-parameters";
import type { SeedStudy } from "./seed-study";
import { workedOutFrom } from "./worked-out";

export interface Demonstrated {
  task: Task;
  log: readonly LogStep[];
  seed: SeedStudy;
}

/** Words with capitals, such as Mill Hall, unless they start a sentence. */
const CAPITALIZED = /(?<=[^.!?\s] )\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*(?![\p{L}\p{N}]|[.:/-]\w)/gu;
const FILE_OR_ADDRESS = /[\w.@/-]*\w[.@/]\w[\w.@/-]*\w/g;
const WEEKDAY = /\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b/i;
const SHORTEST_TEXT = 3;
/** What a list or a table shows is the user's, and what a button or a menu shows is the application's. */
const CONTENT_ROLE = /^(?:table cell|list item|tree item|icon)$/;

function textsOfTask(task: Task, roles: readonly Spot["role"][]): string[] {
  const goals = new Set(task.goals?.flatMap(({ checks }) => checks));
  const checks = task.checks.filter(({ id = "" }) => goals.size === 0 || goals.has(id));
  const texts: string[] = [];
  mapTaskTexts({ name: task.name, prompt: "", checks, goals: task.goals }, (text, { role }) => {
    if (roles.includes(role)) texts.push(text);
    return text;
  });
  return texts;
}

function located(value: Omit<Candidate, "typedAt" | "seedFiles">, { log, seed }: Demonstrated): Candidate {
  const position = log.findIndex((step) => textsOf(step).some((text) => enteredIn(text, value).length > 0));
  const seedFiles = value.kind === "text" ? seed.filesHolding(value.stated) : [];
  return { ...value, typedAt: position < 0 ? undefined : position, seedFiles };
}

/** Drops the candidates whose other values would give a prompt that the log and the checks no longer fit. No replay shows that. */
function sensible(all: readonly Candidate[], { task, log, seed }: Demonstrated): Sifted<Candidate> {
  const { prompt } = task;
  const typed = log.flatMap(textsOf);
  const wanted = textsOfTask(task, ["wanted", "pattern", "path"]);
  const seeded = seed.texts.join("\n").toLowerCase();
  return sifted(all, (candidate) => {
    const { stated, given, typedAt, seedFiles } = candidate;
    // A number whose given values are texts still means a number to the demonstrator.
    const { kind } = readingOf(stated);
    if (typedAt === undefined && seedFiles.length === 0)
      return "The demonstration did not type it, and the seed does not hold it as a text.";
    const derived = workedOutFrom(candidate, all, { prompt, typed, wanted, seeded });
    if (derived !== undefined)
      return `The demonstration also typed ${JSON.stringify(derived)}, which the prompt does not state and which may follow from this value.`;
    if (kind === "date" && WEEKDAY.test(prompt)) return "The prompt also names a day of the week.";
    if (kind === "number" && typedAt !== undefined) {
      const timesStated = writtenIn(prompt, candidate).length;
      const timesTyped = typed.flatMap((text) => enteredIn(text, candidate)).length;
      if (given && timesStated > timesTyped) return "The prompt states it more often than the demonstration typed it.";
      if (!given && Math.max(timesStated, timesTyped) > 1)
        return "It is stated or typed more than once, perhaps with different meanings. If it has one, name it in the recipe's parameters.";
    }
    const inAnyCase = prompt.match(wholeWords([stated], "i")) ?? [];
    if (seedFiles.length > 0 && inAnyCase.some((each) => each !== stated))
      return "The prompt also spells it in another case, which would no longer fit the seed.";
    return undefined;
  });
}

/** The recipe's own parameters. One that was never typed can only be a text of the seed. */
export function givenCandidates(parameters: GivenParameters, demonstrated: Demonstrated): Sifted<Candidate> {
  const all = Object.entries(parameters).map(([name, parameter]) => {
    const read = { name, ...readParameter(parameter, demonstrated.task.prompt), typed: parameter.typed?.toString() };
    const candidate = located(read, demonstrated);
    if (candidate.typedAt !== undefined || !parameter.values) return candidate;
    const given = parameter.values.map(String);
    return located({ ...read, kind: "text", demonstrated: read.stated, spelling: PLAIN, given }, demonstrated);
  });
  return sensible(all, demonstrated);
}

/** The stretches of a prompt that could be one value each. */
function statedValues({ task: { prompt }, log }: Demonstrated): string[] {
  const texts = [
    ...valuesStatedIn(prompt),
    ...log.flatMap(textsOf),
    ...(prompt.match(CAPITALIZED) ?? []),
    ...(prompt.match(FILE_OR_ADDRESS) ?? []),
  ].filter((text) => text.length >= SHORTEST_TEXT && /\p{L}/u.test(text));
  const figures = [...datesIn(prompt), ...numbersIn(prompt)].map(({ spelled }) => spelled);
  const stretches = [...new Set([...texts, ...figures])].flatMap((text) =>
    [...prompt.matchAll(wholeWords([text]))].map(({ index }) => ({ at: index, text })),
  );
  return [...new Set(withoutOverlaps(stretches).map(({ text }) => text))];
}

/** The values that the prompt states and the demonstration typed, and the names in the seed that the task goes by. */
export function findCandidates(demonstrated: Demonstrated): Sifted<Candidate> {
  const { task, log } = demonstrated;
  const names = new Set<string>();
  const nameFor = (stated: string): string => {
    const stem = (stated.toLowerCase().match(/[a-z0-9]+/g) ?? ["value"]).slice(0, 3).join("-");
    let name = stem;
    for (let count = 2; names.has(name); count++) name = `${stem}-${count}`;
    names.add(name);
    return name;
  };
  const goneBy = [
    ...textsOfTask(task, ["selector", "wanted", "prose"]),
    ...log.flatMap(({ hit }) => (hit && CONTENT_ROLE.test(hit.role) ? hit.name : [])),
  ];
  // A word such as the application's name may be in the prompt and in the seed, and still be nobody's to rename.
  const isNameInSeed = ({ stated, seedFiles }: Candidate) =>
    seedFiles.length > 0 &&
    !seedFiles.some((path) => holdsWhole(path, stated)) &&
    goneBy.some((text) => holdsWhole(text, stated));
  const all = statedValues(demonstrated)
    .map((stated) => ({ stated, ...readingOf(stated) }))
    .filter(({ kind, stated }) => kind !== "text" || /\p{L}/u.test(stated))
    // Every switch is 0 or 1.
    .filter(({ kind, demonstrated: value }) => kind !== "number" || !/^[01]$/.test(value))
    .map((value) => located({ name: nameFor(value.stated), ...value }, demonstrated))
    .filter((each) => each.typedAt !== undefined || isNameInSeed(each))
    .sort((left, right) => Number(isAsked(right)) - Number(isAsked(left)));
  const fitting = sensible(all, demonstrated);
  const { kept, dropped } = sifted(fitting.kept, (each) => conditionOn(each, all, task.prompt));
  return {
    kept: kept.map((each) => ({ ...each, limits: limitsOf(each, all, task.prompt) })),
    dropped: [...fitting.dropped, ...dropped],
  };
}
