import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, REA } from "./rea";
import { scratchFolder } from "./scratch";

/** A page's `sh` blocks in order. `output` is the `text` block that comes next, if one does. */
export function examplesOf(page: string) {
  const blocks = [...readFileSync(join(PROJECT, page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)];
  return blocks.flatMap(([, language, commands], at) => {
    const [, nextLanguage, output] = blocks[at + 1] ?? [];
    return language === "sh" ? { commands, output: nextLanguage === "text" ? output : undefined } : [];
  });
}

export function pathWithRea() {
  const bin = scratchFolder();
  symlinkSync(REA, join(bin, "rea"));
  return `${bin}:/usr/bin:/bin`;
}
