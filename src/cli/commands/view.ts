import { ExitStatus } from "../../core/exit-status";
import { viewPath } from "../../views/diff/paths";
import { resolvedDocument } from "../../views/formats/office/resolved-view";
import { printedDocument } from "../../views/printed";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";
import { describeDocument } from "../render/view";

export const command = newCommand("view", {
  description:
    "Shows a file as checks see it: text, JSON, XML, a key file, dconf, SQLite, a picture, PDF, mail or a zip archive. " +
    "For an office document's cells and paragraphs, add --resolved. A check's pointer leads into the `view` of the JSON output.",
  examples: ["rea view Documents/budget.gnumeric", "rea view Documents/stock.ods --resolved --full --json"],
  exits: { [ExitStatus.undecided]: "the file has no view: it is malformed, past a limit or unreadable" },
})
  .argument("<file>", "the file to read, or - for standard input")
  .option("--full", "print all of a large view")
  .option("--resolved", "show an office file as it looks, which is what tasks with format_version 2 address")
  .action((file, options) =>
    invoke(options, async (run) => {
      const stored = viewPath(file);
      const document = printedDocument(options.resolved ? resolvedDocument(stored) : stored, options);
      run.print(document, (paint) => describeDocument(file, document, paint, options));
      return document.error ? ExitStatus.undecided : ExitStatus.done;
    }),
  );
