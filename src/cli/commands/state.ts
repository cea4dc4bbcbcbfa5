import { QUIET_JOB } from "../../core/progress";
import { inspectState } from "../../state/inspect-state";
import { invoke } from "../invocation";
import { newCommand, repeated } from "../new-command";
import { describeState } from "../render/state";

const DESCRIPTION = `Show what a captured session changed: each path's role and the reasons for it, a version for each checkpoint that changed it, and the typed changes between versions.

Roles:
  document           selected by the caller, or named in a window title
  application_state  in a state directory, held open, or its own dconf keys
  shared_desktop     recent-file lists, caches, the Trash and other services
  unrelated          changed meanwhile, with no link to the application

Marks: + added, - removed, ~ changed, > moved.`;

export const command = newCommand("inspect-desktop-application-state", {
  description: DESCRIPTION,
  examples: ["rea state capture", "rea state capture --path .config/geany/geany.conf --full"],
})
  .argument("<capture>", "a folder that `rea capture` wrote")
  .option("--path <path>", "only this file or folder, relative to the home; may be repeated", repeated, [] as string[])
  .option("--all", "also read the files that are transient, shared, unrelated or unchanged")
  .option("--full", "cut no view and no list of changes")
  .action((capture, options) =>
    invoke(options, async (run) => {
      const request = { ...options, capture, paths: options.path };
      const evidence = await inspectState(request, { ...QUIET_JOB, progress: run.progress });
      const unfolded = options.all === true || options.path.length > 0;
      run.print(evidence, (paint) => describeState(evidence, capture, { unfolded, full: options.full }, paint));
    }),
  );
