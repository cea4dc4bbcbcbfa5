import { formatTask } from "../../checks/task/file";
import { refusal } from "../../core/errors";
import { ExitStatus } from "../../core/exit-status";
import { shellQuote } from "../../core/shell-quote";
import { draftTask } from "../../draft/draft-task";
import { occupantOf, publishPrivateFile } from "../../host/private-files";
import { invoke } from "../invocation";
import { newCommand, repeated } from "../new-command";
import { describeDraft } from "../render/draft";

const DESCRIPTION = `Draft a task from the change between two checkpoints: a changed document must match the demonstration's, changed settings are required, and the rest is guarded. Read the choices and the notes before you trust it.

A HOME is a home folder, a capture folder, or the name of one of this capture's checkpoints.`;

export const command = newCommand("describe-desktop-application-task", {
  description: DESCRIPTION,
  examples: [
    "rea draft cap --prompt 'In meeting.txt, change the room to Maple and save.' --output task.json",
    "rea draft cap --prompt 'Add \"milk\" to list.txt, anywhere.' --free kind:position",
    "rea draft cap --prompt 'Hide the sidebar.' --idle idle-cap --pass other-cap --fail wrong-cap",
  ],
  exits: { [ExitStatus.undecided]: "--output was given, but the capture shows nothing to check" },
})
  .argument("<capture>", "a folder that `rea capture` wrote")
  .option("--prompt <text>", "what the agent will be asked to do")
  .option("--name <name>", "the task's name (default: from the prompt)")
  .option("--seed-checkpoint <name>", "where the task starts (default: baseline)")
  .option("--end-checkpoint <name>", "where it is solved (default: the last)")
  .option("--idle <home>", "the application was used without doing the task (repeatable)", repeated, [])
  .option("--replay <home>", "the same demonstration, on another day (repeatable)", repeated, [])
  .option("--wander <home>", "the same, with scrolling and resizing before the save (repeatable)", repeated, [])
  .option("--save-only <home>", "only the steps that saved were played (repeatable)", repeated, [])
  .option("--cancel <home>", "its dialogs were opened and left unconfirmed (repeatable)", repeated, [])
  .option("--omit <home>", "the demonstration without one group of steps (repeatable)", repeated, [])
  .option("--typed <text>", "a value that the demonstration typed (repeatable)", repeated, [])
  .option("--free <choice>", "let solutions differ in this choice: an id, or kind:KIND (repeatable)", repeated, [])
  .option("--hold <choice>", "require this choice: an id, or kind:KIND (repeatable)", repeated, [])
  .option("--pass <home>", "another right solution (repeatable)", repeated, [])
  .option("--fail <home>", "a wrong solution (repeatable)", repeated, [])
  .option("--output <file>", "write the task to this new file")
  .action((capture, options) =>
    invoke(options, async (run) => {
      const { output, idle, replay, pass, fail } = options;
      if (output !== undefined && (output === "" || occupantOf(output))) {
        throw refusal(
          "output_exists",
          `"${output}" cannot be a new file, and a task may hold your edits.`,
          "Name a new file, or remove that one.",
        );
      }
      const evidence = draftTask({
        ...options,
        capture,
        idles: [...idle, ...options.saveOnly, ...options.cancel],
        replays: [...replay, ...options.wander],
        omits: options.omit,
        passes: pass,
        fails: fail,
      });
      const { task } = evidence.normalized_result;
      if (task && output) publishPrivateFile(output, formatTask(task));
      const nextStep = output
        ? `Wrote ${output}. Next: rea export ${shellQuote(capture)} bundle --task ${shellQuote(output)}`
        : "Add --output task.json to keep it.";
      run.print(evidence, (paint) => describeDraft(evidence.normalized_result, nextStep, paint));
      return output && !task ? ExitStatus.undecided : ExitStatus.done;
    }),
  );
