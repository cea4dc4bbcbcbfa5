import { basename, isAbsolute } from "../../host/path";
import { readCommand, readMappedSize, readMappings } from "../../host/procfs";
import { readParts } from "../files";

/** The script that an interpreter runs: the first absolute word after it, if that file's `#!` line names it. */
function scriptOf([interpreter = "", ...words]: readonly string[]): string[] {
  const path = words.find((word) => !word.startsWith("-"));
  if (!path || !isAbsolute(path)) return [];
  const firstLine = readParts(path, (read) => read(0, 256).toString().split("\n")[0]) ?? "";
  return firstLine.startsWith("#!") && firstLine.includes(basename(interpreter)) ? [path] : [];
}

/** The programs, libraries and scripts that some processes were seen to use. Fonts, icons and other data are not code. */
export class LoadedCode {
  private readonly found = new Set<string>();
  private readonly sizes = new Map<number, string | undefined>();

  get paths(): string[] {
    return [...this.found];
  }

  sample(pids: Iterable<number>): void {
    for (const pid of pids) {
      // A large application has thousands of mappings, and they mostly stay as they are.
      const size = readMappedSize(pid);
      if (size === this.sizes.get(pid)) continue;
      this.sizes.set(pid, size);
      for (const { path, executable } of readMappings(pid)) {
        // A typelib is how Python and JavaScript programs call a library.
        if (executable || path.endsWith(".typelib")) this.found.add(path);
      }
      for (const path of scriptOf(readCommand(pid))) this.found.add(path);
    }
  }
}
