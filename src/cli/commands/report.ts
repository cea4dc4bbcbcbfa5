import { ExitStatus } from "../../core/exit-status";
import { shellQuote } from "../../core/shell-quote";
import { writeReport } from "../../report/write-report";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";
import { printable } from "../terminal";

export const command = newCommand("report", {
  description:
    "Writes one HTML page about a capture, a witness or a build. Several builds, or a folder of them, get an index. " +
    "The page needs no other file and no network. It shows the content of your files.",
  examples: [
    "rea report cap",
    "rea report out/witness --output witness.html",
    "rea report calc writer --output index.html",
  ],
  exits: { [ExitStatus.done]: "written, whatever verdict the page tells" },
})
  .argument("<folders...>", "a capture, a witness, or builds")
  .option("--output <file>", "where to write the page (default: report.html in the folder)")
  .action((folders, options) =>
    invoke(options, async (run) => {
      const report = await writeReport({ folders, output: options.output }, run);
      run.print(report, (paint) => [
        `${paint("bold", report.verdict)}. Wrote ${printable(report.path)}`,
        "",
        `Next: xdg-open ${printable(shellQuote(report.path))}`,
      ]);
    }),
  );
