import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { captureApplication } from "../../capture/capture";
import { companySchema } from "../../capture/company";
import { ExitStatus } from "../../core/exit-status";
import type { Job } from "../../core/progress";
import { within } from "../../core/within";
import { LIMITS, type LimitName } from "../../host/settings";
import { invoke } from "../invocation";
import { newCommand, repeated } from "../new-command";
import { path, paths } from "../path-options";
import { CAPTURE_PROMPT, describeCapture } from "../render/capture";

const limit = (name: LimitName) => (text: string) => {
  const value = LIMITS[name].parse(text);
  if (value === undefined) throw new InvalidArgumentError(`Expected ${LIMITS[name].expected}.`);
  return value;
};

export const command = newCommand("capture", {
  description: [
    "Launches an application on your X11 display or on Xwayland, watches it while you use it, and writes a capture folder.",
    "",
    "Each line on stdin takes a checkpoint: an empty line, a name, or `checkpoint NAME`. The session ends on `stop`, at the end of stdin, when the application exits, or at the time limit. The windows are then asked to close, and only a script's `stop` ends an application that stays. The folder holds your private files.",
  ].join("\n"),
  examples: [
    "rea capture --desktop-entry org.xfce.mousepad --argument ~/Documents/meeting.txt --output cap",
    "rea capture --executable zim --state-path ~/Notes --exclude ~/Videos --output cap",
  ],
  exits: {
    [ExitStatus.failed]: "failed and left nothing, or the application died at launch (the capture is kept)",
    [ExitStatus.interrupted]: "interrupted; after the launch, the checkpoints so far are kept",
  },
})
  .option("--desktop-entry <id-or-path>", "the application's desktop entry", path)
  .option("--executable <program>", "or its program", path)
  .requiredOption("--output <folder>", "a new or empty folder", path)
  .option("--argument <word>", "add a word to the command; a file that it names is retained (repeatable)", paths, [])
  .option("--state-path <path>", "retain this file or folder from the start (repeatable)", paths, [])
  .option("--whole-home", "retain all of the home from the start; new files in its visible folders are documents")
  .option("--keep-secrets", "also retain other programs' keys, credentials and shell histories")
  .option("--exclude <path>", "never look at this file or folder (repeatable)", paths, [])
  .option("--window-class <class>", "a further WM_CLASS of the application's windows (repeatable)", repeated, [])
  .option("--package-file <deb>", "the .deb file that the application was installed from", path)
  .option(
    "--max-duration-seconds <seconds>",
    "end the session after this long (default: 3600)",
    limit("max_duration_seconds"),
  )
  .option("--max-entries <count>", "files and folders in one walk (default: 250000)", limit("max_entries"))
  .option("--max-file-bytes <size>", "the largest file to retain (default: 64MiB)", limit("max_file_bytes"))
  .option("--max-content-bytes <size>", "all retained content (default: 1GiB)", limit("max_content_bytes"))
  // How `rea build` runs it inside a private desktop. With --hold, one line of input lets it launch.
  .addOption(new Option("--company <json>").argParser((text) => companySchema.parse(JSON.parse(text))).hideHelp())
  .addOption(new Option("--hold").hideHelp())
  .action((options) =>
    invoke(options, async (run) => {
      const job: Job = {
        signal: run.signal,
        progress(update) {
          run.progress(update);
          if (run.interactive && update.event?.kind === "launched")
            run.progress({ phase: "session", message: CAPTURE_PROMPT });
        },
      };
      const limits = {
        max_duration_seconds: options.maxDurationSeconds,
        max_entries: options.maxEntries,
        max_file_bytes: options.maxFileBytes,
        max_content_bytes: options.maxContentBytes,
      };
      const input = process.stdin[Symbol.asyncIterator]();
      const hold = async () => {
        job.progress({ phase: "launch", message: "Waiting to launch.", event: { kind: "holding" } });
        await within(Number.POSITIVE_INFINITY, input.next(), job.signal);
      };
      const request = {
        desktopEntry: options.desktopEntry,
        executable: options.executable,
        output: options.output,
        arguments: options.argument,
        statePaths: options.statePath,
        excludes: options.exclude,
        windowClasses: options.windowClass,
        packageFile: options.packageFile,
        company: options.company,
        beforeLaunch: options.hold && hold,
        wholeHome: options.wholeHome ?? false,
        keepSecrets: options.keepSecrets ?? false,
        limits,
        env: process.env,
        cwd: process.cwd(),
        input: { [Symbol.asyncIterator]: () => input },
        atTerminal: process.stdin.isTTY === true,
      };
      const { evidence, diedAtLaunch } = await captureApplication(request, job).finally(() => process.stdin.destroy());
      await run.printLarge(evidence, (paint) => describeCapture(evidence, options.output, paint));
      if (evidence.normalized_result.session.end_reason === "cancelled") return ExitStatus.interrupted;
      return diedAtLaunch ? ExitStatus.failed : ExitStatus.done;
    }),
  );
