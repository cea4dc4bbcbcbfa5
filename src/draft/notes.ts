import { z } from "zod";
import { type Check, fileChecksOf } from "../checks/task/schema";
import type { ViewSource } from "../checks/view-source";
import { show } from "../checks/wording";
import { canonicalJson } from "../core/json";
import { stem } from "./prompt/words";
import type { Requirement } from "./require/requirement";
import { type Findings, MOST_EDITS_PER_PART } from "./require/requirements";
import { isSwitch } from "./signs";
import { filesOf } from "./study/files";
import type { Runs, Scene } from "./study/runs";

const MOST_FILES_SEARCHED = 20;
const MOST_VALUE_NOTES = 20;

export const noteSchema = z.object({
  code: z.enum([
    "nothing_saved",
    "outside_owned_paths",
    "unrelated_change",
    "binary_file",
    "unreadable_file",
    "too_many_changes",
    "no_prompt",
    "uncalibrated",
    "replay_failed",
    "read_after_quit",
    "value_not_stated",
    "stated_value_unchecked",
    "unguarded",
    "check_dropped",
    "cannot_tell_apart",
  ]),
  message: z.string(),
  file: z.string().optional(),
});

/** Something that the draft's author should know before trusting it. */
export type Note = z.infer<typeof noteSchema>;

/** The changed files about which a check can say little or nothing. */
export function fileNotes({ files, crowded, requirements }: Findings, { end }: Runs): Note[] {
  const unviewed = files.flatMap(({ path: file, role }): Note[] => {
    const found = end.view(file);
    if (found.state !== "file" || (role !== "document" && found.document.error?.code !== "unknown")) return [];
    const { error, format } = found.document;
    if (error)
      return [{ code: "unreadable_file", file, message: `${file} changed, but cannot be read: ${error.message}` }];
    const message = `${file} changed, but it is a binary file, whose content no check can read. Save in a format that \`rea view\` reads.`;
    return format === "binary" ? [{ code: "binary_file", file, message }] : [];
  });
  const sampled = [...new Set(crowded)].map((file): Note => {
    const message = `${file} changed in more than ${MOST_EDITS_PER_PART} places, so only a sample of them is checked.`;
    return { code: "too_many_changes", file, message };
  });
  const whole = requirements
    .filter(({ isWholeList }) => isWholeList)
    .map(({ file }): Note => {
      const message = `${file} changed in more than ${MOST_EDITS_PER_PART} places, so the changed list must be the demonstration's exactly, formulas and formatting included.`;
      return { code: "too_many_changes", file, message };
    });
  return [...unviewed, ...sampled, ...whole];
}

function textOfFile(home: ViewSource, path: string): string {
  const file = home.view(path);
  return file.state === "file" ? canonicalJson(file.document.view) : "";
}

/** Holds the checked values against the prompt, both ways. */
export function valueNotes(
  requirements: readonly Requirement[],
  checks: readonly Check[],
  { seed }: Runs,
  scene: Scene,
): Note[] {
  const { prompt } = scene;
  if (prompt.text === "") return [];
  const documents = filesOf(seed, scene).filter((path) => scene.roleOf(path) === "document");
  const seedText = [...new Set([...requirements.map(({ file }) => file), ...documents.slice(0, MOST_FILES_SEARCHED)])]
    .map((path) => textOfFile(seed, path))
    .join();
  const unstated = requirements.flatMap(({ file, values, edits }) => {
    const isKnown = (value: string): boolean =>
      prompt.statedIn(value).length > 0 ||
      (edits[0]?.names.includes(value) ?? false) ||
      isSwitch(value) ||
      seedText.includes(JSON.stringify(value).slice(1, -1));
    return [...new Set(values)]
      .filter((value) => !isKnown(value))
      .map((value): Note => {
        const message = `The check on ${file} asks for ${show(value)}, which is in neither the prompt nor the seed. State it in the prompt, or loosen the check.`;
        return { code: "value_not_stated", file, message };
      });
  });
  const positive = fileChecksOf(checks).filter(({ kind }) => kind !== "unchanged");
  const spelled = canonicalJson(positive).toLowerCase();
  const covered = new Set(
    requirements.flatMap(({ values, edits }) => [
      ...values.flatMap((value) => prompt.statedIn(value)),
      ...edits
        .filter(({ kind }) => kind !== "added")
        .flatMap(({ stated, before }) => [
          ...stated,
          ...(typeof before === "string" || typeof before === "number" ? prompt.statedIn(String(before)) : []),
        ]),
    ]),
  );
  // A quoted label, such as a check box's, is answered by the setting of that name.
  const named = new Set(requirements.flatMap(({ edits }) => edits.flatMap((edit) => edit.named.map(stem))));
  const isLabel = (value: string): boolean =>
    prompt.wordsShared(value).length > 0 && prompt.wordsShared(value).every((word) => named.has(stem(word)));
  const unchecked = [...new Set(prompt.values)]
    .filter((value) => !isLabel(value))
    .filter((value) => !covered.has(value) && !spelled.includes(JSON.stringify(value.toLowerCase()).slice(1, -1)))
    .map(
      (value): Note => ({
        code: "stated_value_unchecked",
        message: `The prompt states ${show(value)}, but no check asks for it.`,
      }),
    );
  return [
    ...[...new Map(unstated.map((note) => [note.message, note])).values()].slice(0, MOST_VALUE_NOTES),
    ...unchecked,
  ];
}
