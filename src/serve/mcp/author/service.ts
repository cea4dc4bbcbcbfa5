import type { AuthoringSession } from "../../../author/session/authoring-session";
import { driverTool, driverTools } from "../../tools";
import type { McpService } from "../server";
import { auditTaskTool } from "./audit-task";
import { deleteSolutionTool } from "./delete-solution";
import { describeChecksTool } from "./describe-checks";
import { draftTaskTool } from "./draft-task";
import { editTaskTool } from "./edit-task";
import { exportBundleTool } from "./export-bundle";
import { getStatusTool } from "./get-status";
import { listChoicesTool } from "./list-choices";
import { listInstalledApplicationsTool } from "./list-installed-applications";
import { markCheckpointTool } from "./mark-checkpoint";
import { readTaskTool } from "./read-task";
import { resetDesktopTool } from "./reset-desktop";
import { resumeEnvironmentTool } from "./resume-environment";
import { saveRecipeTool } from "./save-recipe";
import { saveSolutionTool } from "./save-solution";
import { setChoicesTool } from "./set-choices";
import { setStartingHomeTool } from "./set-starting-home";
import { showChangesTool } from "./show-changes";
import { startApplicationTool } from "./start-application";
import { undoActionsTool } from "./undo-actions";
import { varyTaskTool } from "./vary-task";
import { viewFileTool } from "./view-file";
import { witnessBundleTool } from "./witness-bundle";

const TOOLS = [
  listInstalledApplicationsTool,
  startApplicationTool,
  setStartingHomeTool,
  resetDesktopTool,
  undoActionsTool,
  markCheckpointTool,
  showChangesTool,
  viewFileTool,
  saveSolutionTool,
  deleteSolutionTool,
  draftTaskTool,
  listChoicesTool,
  setChoicesTool,
  readTaskTool,
  describeChecksTool,
  editTaskTool,
  auditTaskTool,
  varyTaskTool,
  exportBundleTool,
  witnessBundleTool,
  saveRecipeTool,
  getStatusTool,
  resumeEnvironmentTool,
];

const INSTRUCTIONS = `Makes an environment for computer-use agents from a real Linux application: a starting home, a prompt, \
and checks on the files that the application saves. The application runs in a private desktop, without network.

1. listInstalledApplications, then startApplication with the starting files. For a document that only the application can \
write: make it there, markCheckpoint with quit, then setStartingHome from that checkpoint.
2. Explore with getAppState and the actions (click, typeText, pressKey, setValue and others). showChanges shows what reached \
the disk. Only that, and what the application writes as it closes, can be checked.
3. resetDesktop, do the task without detours, save in the application, then saveSolution as the demonstration. Actions are \
replayed without your pauses: prefer keys and elements by role and name to coordinates, and call waitFor where you had to wait. \
After a slip, call undoActions.
4. draftTask with the prompt. Read its goals and its choices. For each held choice, either add its statement to the prompt \
and draft again, or free it with setChoices. Only then mend checks with editTask, and test them with auditTask.
5. For each further solution: resetDesktop, act, saveSolution. Record at least one other right way and one near miss.
6. exportBundle, witnessBundle until the outcome is proven, then saveRecipe. For many tasks from this one, call varyTask first.

For a question or a task that must be refused, give draftTask the answer or infeasible, and end each further solution with \
finish. A demonstration that saves nothing is graded on the window or the browser's address that it ends on.

Calls run one at a time, in order. Long ones send progress, and can be cancelled. Work is kept in the output folder: after \
a lost connection, call getStatus and resumeEnvironment. An action's indeterminate outcome was delivered but not proven: \
check the state before you repeat it.`;

/** The authoring tools, and the driver's on whichever private desktop the session has open. */
export function authoringService(session: AuthoringSession): McpService {
  const current = () => session.recording.driver;
  const tools = [...TOOLS.map((bind) => bind(session)), ...driverTools(current), driverTool("finish", current)];
  return { tools, instructions: INSTRUCTIONS };
}
