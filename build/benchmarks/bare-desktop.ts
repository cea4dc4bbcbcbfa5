import { join } from "node:path";
import { jsonLines } from "../../test/support/private-desktop";
import { scratchFolder } from "../../test/support/scratch";

/** See bare-desktop.sh. Each `step` starts the command, or ends it. */
export function startBare(command: string[] = [], home = scratchFolder({ "note.txt": "Birch\n" })) {
  const shell = Bun.spawn([join(import.meta.dir, "bare-desktop.sh"), home, ...command], {
    env: { PATH: "/usr/bin:/bin" },
    stdin: "pipe",
  });
  const nextLine = jsonLines(shell.stdout);
  const step = () => {
    shell.stdin.write("\n");
    shell.stdin.flush();
    return nextLine();
  };
  const stop = async () => {
    shell.stdin.end();
    await shell.exited;
  };
  return { step, [Symbol.asyncDispose]: stop };
}
