import { existsSync } from "node:fs";
import { refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { Choice } from "../../draft/choices";
import type { AuthoringSession } from "./authoring-session";
import { page } from "./brief";
import { discardEdits, draftOf, heldFirst, redraft } from "./drafting";
import type { Workspace } from "./workspace";

function choicesOf(workspace: Workspace): Choice[] {
  workspace.requireTask();
  if (existsSync(workspace.built("draft.json"))) return draftOf(workspace).choices ?? [];
  const remedy = "Call draftTask with discardEdits, or go on with editTask.";
  throw refusal("task_edited", "Choices belong to a draft, and the task has been edited since.", remedy);
}

export const listChoices = (workspace: Workspace, offset?: number) => ({
  choices: page(heldFirst(choicesOf(workspace)), offset),
  inRecipe: workspace.definition.choices ?? {},
});

/** Keeps the flips in the recipe, and drafts again from the probes that were played. When that fails, the recipe is as it was. */
export async function setChoices(
  session: AuthoringSession,
  { free, hold, discardEdits: mayDiscard }: { free: string[]; hold: string[]; discardEdits?: boolean },
  job: Job,
) {
  const { workspace } = session;
  const choices = choicesOf(workspace);
  const namesOf = ({ id, kind }: Choice): string[] => [id, `kind:${kind}`];
  const flipped = [...free, ...hold];
  const unknown = flipped.find((name) => !choices.some((choice) => namesOf(choice).includes(name)));
  if (unknown !== undefined) throw refusal("choice_unknown", `The draft has no choice "${unknown}".`, "");
  const both = free.find((name) => hold.includes(name));
  if (both !== undefined) throw refusal("invalid_argument", `"${both}" is in both free and hold.`, "Name it once.");

  const earlier = workspace.definition.choices;
  // Flipping a kind overrides what was said of its single choices before.
  const overridden = choices.filter(({ kind }) => flipped.includes(`kind:${kind}`)).map(({ id }) => id);
  const restoreEdits = discardEdits(workspace, mayDiscard);
  workspace.define({
    choices: Object.fromEntries([
      ...Object.entries(earlier ?? {}).filter(([name]) => !overridden.includes(name)),
      ...free.map((name) => [name, "free"]),
      ...hold.map((name) => [name, "held"]),
    ]),
  });
  workspace.outdate("draft");
  try {
    return await redraft(session, job);
  } catch (error) {
    workspace.define({ choices: earlier });
    restoreEdits();
    throw error;
  }
}
