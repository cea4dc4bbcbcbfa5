import { basename } from "../../host/path";
import type { ApplicationState } from "../application-state";
import { type Forgetting, settingsPathOf } from "./forget-documents";
import { documentsNamedIn } from "./forgetful-home";
import { statesName } from "./private-names";

/**
 * The paths outside the seed that the task states and that the session wrote into the settings, such as a folder that was
 * chosen for exports. A record that was there all along stays forgotten, or it would look like the session's work.
 */
export function chosenPaths(
  state: ApplicationState,
  forgetting: Forgetting,
  changed: Iterable<string>,
  [seed, end]: readonly [number, number],
): string[] {
  if (state.stated === "" || seed === end) return [];
  const mentions = forgetting.mentions();
  const settings = [...changed].filter(
    (path) => settingsPathOf(state, path) !== undefined && !state.classify(path).transient,
  );
  const namedAt = (checkpoint: number): Map<string, string[]> => {
    const [home, keys] = [state.homeAt(checkpoint), state.dconf.keysAt(checkpoint)];
    const inFiles = settings.flatMap((path) => {
      const reading = home.read(path);
      return reading.state === "file" ? [...documentsNamedIn(reading.bytes, path, mentions)] : [];
    });
    return Map.groupBy([...inFiles, ...mentions.in("keyfile" in keys ? keys.keyfile : "", "text")], (path) => path);
  };
  const before = namedAt(seed);
  // A prompt that says `meeting.txt` means the seed's file, and not a namesake.
  const seedNames = new Set(
    [...state.homePaths.recorded.keys()]
      .filter((path) => state.classify(path).role === "document")
      .map((path) => basename(path)),
  );
  return [...namedAt(end)]
    .filter(
      ([path, times]) => times.length > (before.get(path)?.length ?? 0) && statesName(state.stated, basename(path)),
    )
    .map(([path]) => path)
    .filter((path) => !seedNames.has(basename(path)));
}
