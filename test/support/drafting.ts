import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { gradeViews } from "../../src/checks/grade";
import { parseTask } from "../../src/checks/task/file";
import { viewsOf } from "../../src/checks/view-source";
import { draftChecks } from "../../src/draft/draft-checks";
import { Prompt } from "../../src/draft/prompt/prompt";
import { memoryTree } from "../../src/host/file-tree";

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
    prompt: new Prompt(
      lesson.prompt,
      Object.keys(lesson.seed).map((path) => path.replace(/.*\//, "")),
    ),
    roots: ["Documents", ".config/app"],
    roleOf: (path: string) => (path.startsWith(".") ? ("settings" as const) : ("document" as const)),
    isWhole: () => true,
    localTexts: ["/home/someone"],
    at: lesson.day === undefined ? undefined : Date.parse(lesson.day),
  };
  const [idles = [], replays = [], passes = [], fails = []] = [
    lesson.idles,
    lesson.replays,
    lesson.passes,
    lesson.fails,
  ].map((homes) => homes?.map(home));
  const runs = { seed: home({}), end: home(lesson.end), idles, replays };
  const draft = draftChecks(
    { ...runs, beforeQuit: lesson.beforeQuit && home(lesson.beforeQuit), passes, fails },
    scene,
  );
  const task = () =>
    parseTask({ format_version: 2, name: "case", prompt: lesson.prompt, checks: draft.checks }, "the draft");
  return {
    ...draft,
    runs,
    task,
    noteCodes: draft.notes.map(({ code }) => code),
    verdictOn: (files: Files) => gradeViews(task(), { home: home(files), seed: runs.seed }).verdict,
  };
}

/** One demonstration in one document, with other contents of that file that are right, and that are wrong. */
export interface Case {
  prompt: string;
  day?: string;
  file: string;
  seed: string | Uint8Array | null;
  end: string | Uint8Array;
  right?: (string | Uint8Array)[];
  wrong: (string | Uint8Array)[];
}

export function expectFair({ prompt, day, file, seed, end, right = [], wrong }: Case) {
  const holding = (content: Files[string]): Files => ({ [`Documents/${file}`]: content });
  const draft = drafted({
    prompt,
    day,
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
  expect(explanation).not.toContain("/home/someone");
}
