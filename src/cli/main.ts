import { VERSION } from "../core/version";

const START_JIT_RELUCTANCE = 32;
const START_MS = 300;

let words = process.argv.slice(2);
if (words.some((word) => word.includes("\ufffd"))) {
  // Bun has replaced the bytes of a name that is not UTF-8. The kernel still has them.
  const exact = (await import("../host/procfs")).readCommand(process.pid);
  if (exact.length > words.length) words = exact.slice(-words.length);
}
if (words[0] === "--version" || words[0] === "-V") {
  console.log(VERSION);
} else if (words[0] === "--read-apart") {
  await (await import("../views/apart/reading-process")).serveReaders();
} else {
  // Most commands end before compiling their code to machine code would pay. A hot loop is still compiled.
  Bun.unsafe.setJITPolicy(START_JIT_RELUCTANCE);
  setTimeout(() => Bun.unsafe.setJITPolicy(1), START_MS).unref();
  const { runCommandLine } = await import("./program");
  await runCommandLine(words);
}
