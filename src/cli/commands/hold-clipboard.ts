import { holdClipboard } from "../../driver/acting/clipboard-holder";
import { invoke } from "../invocation";
import { newCommand } from "../new-command";

export const command = newCommand("hold-clipboard", {
  description: "Keeps the clipboard that a paste gave back, until something else is copied. Only rea itself runs this.",
  examples: ["rea computer paste-text --app mousepad --text hello"],
}).action((options) => invoke(options, async () => holdClipboard(await Bun.stdin.text())));
