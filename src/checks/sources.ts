import { memoryTree } from "../host/file-tree";
import type { Document } from "../views/view";
import { viewFile } from "../views/view-file";
import { Obstacle } from "./result";
import { type Check, type Source, sourceChecksOf } from "./task/check-schema";
import type { Task } from "./task/schema";
import type { Sources } from "./view-source";

// What a check can read besides the home: how the episode ended, and the windows that it left.

type Checked = Pick<Task, "checks">;

export const readsSource = ({ checks }: Checked, source: Source): boolean =>
  sourceChecksOf(checks).some((check) => check.source === source);

/** The checks that a home alone decides. */
export const checksOnFiles = (checks: readonly Check[]): Check[] =>
  checks.filter((check) => sourceChecksOf([check]).length === 0);

/** The texts that a task's checks accept at one field of the ending. */
function wantedInEnding({ checks }: Checked, field: string): string[] {
  return sourceChecksOf(checks).flatMap((check) =>
    check.source === "ending" && check.pointer === `/${field}` && "value" in check ? String(check.value) : [],
  );
}

export const wantsRefusal = (task: Checked): boolean => wantedInEnding(task, "status").includes("infeasible");
export const answersOf = (task: Checked): string[] => wantedInEnding(task, "answer");

function contentOf(source: Source, { ending = {}, windows }: Sources): object {
  if (source === "ending") return ending.answer === undefined ? ending : { ...ending, status: ending.status ?? "done" };
  if (windows) return windows;
  throw new Obstacle("undecided", "nothing, because the windows at the end of the episode are unknown");
}

/** A source as a JSON file. An episode without an ending has the ending `{}`. */
export function sourceDocument(source: Source, sources: Sources): { file: string; document: Document } {
  const file = `${source}.json`;
  const viewed = viewFile(memoryTree(new Map([[file, Buffer.from(JSON.stringify(contentOf(source, sources)))]])), file);
  if (viewed.state !== "file") throw new Obstacle("undecided", `nothing, because the ${source} could not be read`);
  return { file, document: viewed.document };
}
