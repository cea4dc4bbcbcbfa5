import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { gradeViews } from "../../src/checks/grade";
import { parseTaskText } from "../../src/checks/task/file";
import { viewsOf } from "../../src/checks/view-source";
import { draftChecks } from "../../src/draft/draft-checks";
import { Typed, valuesStatedIn } from "../../src/draft/values/typed";
import { memoryTree } from "../../src/host/file-tree";
import { isHidden } from "../../src/state/transient";

export type Files = Record<string, string | Uint8Array | null>;

export function database(sql: string) {
  const db = new Database(":memory:");
  db.exec(sql);
  return new Uint8Array(db.serialize());
}

export interface Lesson {
  prompt: string;
  /** Of the demonstration. */
  day?: string;
  seed: Files;
  /** Every other home is the seed with these files laid over it. */
  end: Files;
  beforeQuit?: Files;
  idles?: Files[];
  replays?: Files[];
  omits?: Files[];
  omitsEveryGroup?: boolean;
  writtenOnStarting?: string[];
  typed?: string[];
  free?: string[];
  hold?: string[];
  passes?: Files[];
  fails?: Files[];
}

/** Drafts from homes held in memory. Hidden files are settings. */
export function drafted(lesson: Lesson) {
  const tree = (files: Files) =>
    memoryTree(
      new Map(
        Object.entries({ ...lesson.seed, ...files }).map(([path, content]) => [
          path,
          content === null ? null : Buffer.from(content),
        ]),
      ),
    );
  const home = (files: Files) => viewsOf(tree(files));
  const scene = {
    typed: new Typed(lesson.typed ?? valuesStatedIn(lesson.prompt)),
    roots: ["Documents", ".config"],
    subtrees: [],
    roleOf: (path: string) => (isHidden(path) ? ("hidden" as const) : ("document" as const)),
    isWhole: () => true,
    isCalibrated: lesson.replays !== undefined,
    omitsEveryGroup: lesson.omitsEveryGroup,
    wasWrittenOnStarting: (path: string) => lesson.writtenOnStarting?.includes(path) === true,
    localTexts: ["/home/someone"],
    at: lesson.day === undefined ? undefined : Date.parse(lesson.day),
  };
  const homes = (all: Files[] = []) => all.map(home);
  const { prompt, free = [], hold = [] } = lesson;
  const runs = { seed: home({}), end: home(lesson.end), idles: homes(lesson.idles), replays: homes(lesson.replays) };
  const examples = { omits: homes(lesson.omits), passes: homes(lesson.passes), fails: homes(lesson.fails) };
  const beforeQuit = lesson.beforeQuit && home(lesson.beforeQuit);
  const draft = draftChecks({ prompt, ...runs, ...examples, beforeQuit, free, hold }, scene);
  const { checks, goals, freed, held } = draft;
  const task = () =>
    parseTaskText(JSON.stringify({ format_version: 2, name: "case", prompt, checks, goals, freed, held }), "the draft");
  const grade = (files: Files) => gradeViews(task(), { home: home(files), seed: runs.seed });
  return {
    ...draft,
    runs,
    home,
    task,
    noteCodes: draft.notes.map(({ code }) => code),
    verdictOn: (files: Files) => grade(files).verdict,
    scoreOf: (files: Files) => grade(files).score,
  };
}

/** One demonstration in one document, with other contents of that file that are right, and that are wrong. */
export interface Case {
  prompt: string;
  day?: string;
  /** The choices that the prompt leaves open. */
  free?: string[];
  file: string;
  seed: string | Uint8Array | null;
  end: string | Uint8Array;
  right?: (string | Uint8Array)[];
  wrong: (string | Uint8Array)[];
}

export function expectFair({ prompt, day, free, file, seed, end, right = [], wrong }: Case) {
  const holding = (content: Files[string]): Files => ({ [`Documents/${file}`]: content });
  const draft = drafted({
    prompt,
    day,
    free,
    seed: { ...holding(seed), "Documents/other.txt": "keep me\n" },
    end: holding(end),
  });
  const verdicts = (contents: Files[string][]) => contents.map((content) => draft.verdictOn(holding(content)));
  const explanation = draft.checks.map((check) => JSON.stringify(check)).join("\n");
  expect({ right: verdicts([end, ...right]), wrong: verdicts([seed, ...wrong]) }, explanation).toEqual({
    right: [end, ...right].map(() => "pass"),
    wrong: [seed, ...wrong].map(() => "fail"),
  });
  expect(draft.verdictOn({ ...holding(end), "Documents/other.txt": null })).toBe("fail");
  expect(JSON.stringify(draft.task())).not.toContain("/home/someone");
}
