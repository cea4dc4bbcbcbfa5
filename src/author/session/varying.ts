import { refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { type GivenParameters, parameterProblem } from "../family/recipe-parameters";
import type { AuthoringSession } from "./authoring-session";
import { shortList } from "./brief";
import { buildUpTo } from "./building";

/** Keeps in the work folder that the task is a family, so that each later export and the saved recipe make it one. */
export async function varyTask(
  session: AuthoringSession,
  { parameters, off }: { parameters?: GivenParameters | undefined; off?: boolean | undefined },
  job: Job,
) {
  const { workspace } = session;
  if (off && parameters) throw refusal("invalid_argument", "off excludes parameters.", "Give one of them.");
  const problem = parameters && parameterProblem(parameters, workspace.requireTask().prompt);
  if (problem)
    throw refusal("invalid_argument", `${problem.path.join(".")}: ${problem.cause}`, "Mend it, and call again.");
  if (!off) workspace.requireTask();
  workspace.define({ parameters });
  workspace.note({ vary: off ? undefined : true });
  workspace.outdate("export");
  const { family } = off ? { family: undefined } : await buildUpTo(session, "export", job);
  if (!family) return { variants: 1 };
  return {
    variants: family.variants,
    reason: family.reason,
    parameters: shortList(family.parameters),
    dropped: shortList(family.dropped),
    samplePrompts: shortList(family.samples.map(({ prompt }) => prompt)),
  };
}
