import { writeFileSync } from "node:fs";
import { scratchFolder } from "../../test/support/scratch";
import { reportGrowth } from "./growth";

const message = (at: number): string =>
  `From - Mon Mar 02 09:00:00 2026\nMessage-ID: <m${at}@example.org>\nFrom: desk@example.org\nSubject: Order ${at}\n\nItem ${at}.\n\n`;

/** Each file's name, the records of its smaller version, and one record. */
const FILES: [string, number, (at: number) => string][] = [
  ["a.csv", 20_000, (at) => `${at},"Item ${at}",${at % 97}.50\n`],
  ["a.yaml", 5000, (at) => `- id: ${at}\n  name: Item ${at}\n`],
  ["a.toml", 5000, (at) => `[[items]]\nid = ${at}\nname = "Item ${at}"\n`],
  ["prefs.js", 10_000, (at) => `user_pref("item.${at}", "Item ${at}");\n`],
  ["a.html", 10_000, (at) => `<p id=${at}>Item ${at}<br>\n`],
  ["a.mbox", 2000, message],
];

for (const [name, records, record] of FILES) {
  /** A diff reads two files, here with one record edited. */
  const diffOf = (count: number): string[] => {
    const text = Array.from({ length: count }, (_, at) => record(at)).join("");
    const paths = [text, text.replace("Item 1000", "Other")].map((content) => {
      const path = `${scratchFolder()}/${name}`;
      writeFileSync(path, content);
      return path;
    });
    return ["diff", ...paths];
  };
  await reportGrowth(`records of ${name} (${10 * records})`, diffOf(records), diffOf(10 * records));
}
