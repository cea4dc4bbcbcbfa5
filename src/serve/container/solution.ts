import { lstatSync } from "node:fs";
import { CONTAINER } from "../../bundle/container-layout";
import { refusal } from "../../core/errors";
import { readScript, type Script } from "../../desktop/script";
import { join } from "../../host/path";
import { listNames } from "../../host/path-bytes";

function isOutOfAgentsReach(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && !stats.isSymbolicLink() && stats.uid !== CONTAINER.agentUid && !(stats.mode & 0o002);
}

/** The demonstration that Harbor uploaded for its oracle. It runs as the application's user, so never the agent's own. */
export function uploadedSolution(): Script {
  const { solutionFolder: folder, solutionStem } = CONTAINER;
  const name = isOutOfAgentsReach(folder) && listNames(folder).find((each) => each.split(".")[0] === solutionStem);
  if (name && isOutOfAgentsReach(join(folder, name))) return readScript(join(folder, name), folder);
  throw refusal(
    "no_solution",
    `${folder} holds no demonstration, or one that the agent's user could have written.`,
    "Export with --solution, and run Harbor with -a oracle.",
  );
}
