/** `{file}` and `{what}` stand for what a note is given. */
const MESSAGES = {
  nothing_saved:
    "Nothing that a check can read was saved between {what}. Save in the application, or close its window before the capture ends: some applications write only when they quit.",
  not_compared: "{file} was saved, but differs only in what no check compares, such as the order of a table's rows.",
  outside_owned_paths:
    "{file} changed, but it is outside the paths that the environment owns. If it is part of the task, capture again with --state-path.",
  unrelated_change:
    "{file} changed, but nothing ties it to the application or the prompt, so it is not required. If it is part of the task, name it in the prompt.",
  binary_file: "{file} changed, but {what}",
  unreadable_file: "{file} changed, but it cannot be read: {what}",
  made_up_folder:
    "{file} may hold part of the task, but its folder has another name in each run. Start the application once, and put the folder that it makes into the starting home.",
  no_prompt:
    "The task has no prompt yet. Give one with --prompt, and draft again to have its values held against the checks.",
  uncalibrated:
    "The draft is uncalibrated: with no replay, times, ids and counters were told from the task by general signs alone, so it may fail a right solution. `rea build` replays the demonstration.",
  replay_failed: "A replay of the demonstration did not end as the demonstration did, so the task fails it.",
  read_after_quit:
    'A checked value reached the disk only as the application closed, so the task has read_after: "quit".',
  value_not_stated:
    "The check on {file} asks for {what}, which is in neither the prompt nor the seed. State it in the prompt.",
  stated_value_unchecked: "The prompt states {what}, but no check asks for it.",
  unguarded: "Other changes to {file} go unnoticed: no guard for it holds in every right run.",
  check_dropped: "A check on {file} was left out, as the demonstration fails it: {what}.",
  cannot_tell_apart: "{what}",
};

/** Something that the draft's author should know before trusting it. */
export interface Note {
  code: keyof typeof MESSAGES;
  message: string;
  file?: string;
}

export function note(code: Note["code"], given: { file?: string; what?: string } = {}): Note {
  const message = MESSAGES[code].replace(/\{(file|what)\}/g, (_, name: "file" | "what") => given[name] ?? "");
  return { code, ...(given.file !== undefined && { file: given.file }), message };
}
