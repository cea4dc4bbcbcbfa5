import { join } from "node:path";
import { REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { interleave, report } from "./measure";

const folder = scratchFolder({ "empty.ts": "" });
const empty = join(folder, "empty");
await Bun.build({ entrypoints: [join(folder, "empty.ts")], compile: { outfile: empty } });

const milliseconds = (command: string[]) => (): number => {
  const start = performance.now();
  const { success } = Bun.spawnSync(command, { cwd: folder, stdout: "ignore" });
  if (!success) throw new Error(`${command.join(" ")} failed`);
  return performance.now() - start;
};

const times = await interleave(101, {
  empty: milliseconds([empty]),
  version: milliseconds([REA, "--version"]),
  help: milliseconds([REA, "--help"]),
  completion: milliseconds([REA, "__complete", "--", "capture", "--"]),
});
const against = (time: number) => `${time.toFixed(1)} ms against ${times.empty.toFixed(1)} ms`;
report("rea --version, against an empty Bun executable", times.version / times.empty, "×", {
  atMost: 3,
  detail: against(times.version),
});
report("rea --help", times.help / times.empty, "×", { detail: against(times.help) });
report("completing a flag of capture", times.completion / times.empty, "×", { detail: against(times.completion) });
