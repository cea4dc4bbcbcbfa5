import { namesPreferencesFile } from "../../checks/sameness/preferences";
import type { ViewSource } from "../../checks/view-source";
import { isWithin } from "../../host/file-tree";
import { basename } from "../../host/path";
import { DCONF_PATH } from "../../state/dconf-database";
import { readApplicationKeys } from "../../state/dconf-keys";
import { choiceId, type OpenChoice } from "../choices";
import { globFor } from "../files/folders";
import { documentAt, type Subject } from "../files/subjects";
import { type Runs, readProbes, type Scene } from "../scene";
import type { Study } from "../study";
import { studySettings } from "./settings-study";
import type { Beside } from "./table";

// An application may make a file of settings only when a preference is changed, so that no right run shows the file.

const NEW_PREFERENCES = { files: "settings", new_keys: "preferences", comments: false } as const;

function studyFolder(folder: string, isBusy: boolean, { seed, end, replays, idles, others }: Runs): Study {
  const namesIn = (home: ViewSource): string[] =>
    home
      .list(folder)
      .paths.filter((path) => namesPreferencesFile(path.slice(folder.length + 1)))
      .map((path) => `**/${globFor(basename(path))}`);
  const known = new Set([seed, end, ...idles, ...others].flatMap(namesIn));
  const held = !isBusy && replays.flatMap(namesIn).every((name) => known.has(name));
  const choice: OpenChoice = {
    id: choiceId(folder, "other_settings", "files"),
    kind: "other_settings",
    description: `${folder} gains no file of preferences that no run wrote`,
    held,
    because: held ? "such a file is taken for a changed preference" : "the application adds settings of its own there",
    statement: "Leave the other preferences as they are.",
  };
  const except_files = [...new Set([...known, ...replays.flatMap(namesIn)])];
  const guards = [{ kind: "unchanged" as const, file: folder, ...NEW_PREFERENCES, except_files }];
  return { choices: [choice], draft: (isHeld) => (isHeld(choice) ? { guards } : {}) };
}

/** Guards against settings where the seed and the demonstration have none. `studies` are those of the files that they have. */
export function studyUnwritten(studies: Map<Subject, Study>, runs: Runs, beside: Beside, scene: Scene): Study[] {
  const own = [...studies].filter(([{ role }]) => role === "hidden");
  const folders = scene.roots.flatMap((root) => {
    const inside = own.filter(([{ path }]) => path !== root && isWithin(path, root));
    const choices = inside.flatMap(([, study]) => study.choices);
    const isBusy = choices.some(({ kind, held }) => kind === "other_settings" && !held);
    return inside.length > 0 ? studyFolder(root, isBusy, runs) : [];
  });
  if (scene.subtrees.length === 0 || own.some(([{ path }]) => path === DCONF_PATH)) return folders;
  const probes = readProbes(runs, (home) => documentAt(home, DCONF_PATH));
  const versions = { file: DCONF_PATH, seed: undefined, end: readApplicationKeys(""), forgotten: [], ...probes };
  return [...folders, studySettings(versions, beside, scene)];
}
