import type { History } from "../capture-format/history";
import type { Capture } from "../capture-format/reader";
import type { Version } from "../capture-format/state";
import { basename, dirname, extname } from "../host/path";
import { isAuthored } from "./authored";
import { readAt } from "./checkpoint-tree";
import { statesName } from "./forgetting/private-names";
import { textsIn } from "./forgetting/settings-file";
import { ancestorsOf, type HomePaths } from "./home-paths";
import type { Classification } from "./roles";
import { asksForType, givesName, speaksOfManyFiles, valuesIn } from "./stated";
import { isHidden } from "./transient";

/** The parts of an `ApplicationState` that the rule needs. */
interface Session {
  capture: Capture;
  history: History;
  homePaths: HomePaths;
  stated: string;
  prompt: string;
  classify(homePath: string): Classification;
}

/** What a sync program calls its copy of a document that changed in two places. */
const CONFLICT_COPY = /conflict/i;
/** An export of several pages or sheets numbers its files. */
const SERIAL = /[-_. ]?(?:page|slide|sheet)?[-_ ]?\d{1,3}$/i;

const stemOf = (path: string): string => basename(path, extname(path));

function versionAt({ history, homePaths }: Session, path: string, checkpoint: number): Version | undefined {
  const observation = history.at(homePaths.physicalOf(path), checkpoint);
  return observation.state === "present" ? observation.version : undefined;
}

/** The changed files that are a document in another format: by their name, or as the one file of a type that was asked for. */
function exportsAmong(session: Session, changed: readonly string[], documents: readonly string[]): Set<string> {
  const { prompt } = session;
  const [stems, folders] = [new Set(documents.map(stemOf)), new Set(documents.map((path) => dirname(path)))];
  const besideDocuments = new Set(documents.map((path) => `${dirname(path)}/${stemOf(path)}`));
  const isNew = (path: string): boolean => !versionAt(session, path, 0);
  const hasPlace = (path: string): boolean => folders.has(dirname(path)) || statesName(prompt, basename(dirname(path)));
  const exports = changed.filter((path) => {
    const stem = stems.has(stemOf(path)) ? stemOf(path) : stemOf(path).replace(SERIAL, "");
    const isBeside = besideDocuments.has(`${dirname(path)}/${stem}`);
    if (isNew(path) && isBeside && (stem === stemOf(path) || /\bexport/i.test(prompt))) return true;
    return stems.has(stem) && (isNew(path) || hasPlace(path)) && asksForType(prompt, extname(path));
  });
  const found = new Set(exports.map((path) => extname(path)));
  const asked = changed.filter((path) => isNew(path) && hasPlace(path) && asksForType(prompt, extname(path)));
  const byType = Map.groupBy(asked, (path) => extname(path));
  return new Set([...exports, ...[...byType].flatMap(([type, all]) => (found.has(type) || all[1] ? [] : all))]);
}

/**
 * In a selected folder, a change is the application's if something ties it to the prompt or to an open document. It needs
 * such a tie when it was made while the application wrote nothing, or when the session's work shows in an open document
 * and the prompt is not about many files.
 */
function straysAmong(session: Session, changed: readonly string[], isTied: (path: string) => boolean): Set<string> {
  const { capture, history, homePaths, prompt, classify } = session;
  const { state } = capture.result;
  if (isAuthored(capture.result)) return new Set();
  const byOthers = new Set(capture.result.written_by_others);
  const isByOthers = (path: string): boolean => byOthers.has(homePaths.physicalOf(path));
  const selected = new Set(state.selected_paths.map(({ path }) => path));
  const isOpened = (path: string): boolean =>
    selected.has(homePaths.physicalOf(path)) ||
    classify(path).reasons.some(({ code }) => code === "window_title" || code === "held_open");
  const versionsOf = (path: string) => state.checkpoints.flatMap((_, index) => versionAt(session, path, index) ?? []);
  const files = changed.filter(
    (path) => classify(path).role === "document" && versionsOf(path).every(({ type }) => type === "file"),
  );
  const opened = files.filter(isOpened);
  const isAboutOpened = opened.length > 0 && prompt !== "" && !speaksOfManyFiles(prompt);
  const doubtful = isAboutOpened ? files : files.filter(isByOthers);
  if (doubtful.length === 0) return new Set();

  const holders = new Map<string, Set<string>>();
  for (const path of homePaths.recorded.keys()) {
    for (const version of versionsOf(path)) {
      if (version.type === "file" && version.sha256 && version.size > 0)
        holders.getOrInsertComputed(version.sha256, () => new Set()).add(path);
    }
  }
  const isCopied = (path: string): boolean =>
    versionsOf(path).some((version) => version.type === "file" && (holders.get(version.sha256 ?? "")?.size ?? 0) > 1);
  const values = valuesIn(prompt);
  const valueCounts = (path: string, checkpoint: number): string => {
    const reading = readAt(capture, history, homePaths.physicalOf(path), checkpoint);
    const texts = reading.state === "file" ? [path, ...textsIn(reading.bytes, path).map((part) => part?.[0])] : [];
    const text = texts.join("\n");
    return values.map((value) => text.match(value)?.length ?? 0).join();
  };
  const showsValue = (path: string): boolean =>
    new Set(state.checkpoints.map((_, index) => valueCounts(path, index))).size > 1;
  const isCompanion = (path: string): boolean =>
    !isByOthers(path) &&
    opened.some((each) => dirname(each) === dirname(path) && basename(path).startsWith(stemOf(each)));
  return new Set(
    doubtful.filter(
      (path) =>
        !isOpened(path) &&
        !isTied(path) &&
        (CONFLICT_COPY.test(basename(path)) || !(isCompanion(path) || isCopied(path) || showsValue(path))),
    ),
  );
}

/**
 * Tells the paths that only another program seems to have touched, such as a download or a synced file beside the
 * document. No evidence links one to the application, the task does not name it, and it is no export of a document.
 */
export function bystanderRule(session: Session): (homePath: string) => boolean {
  const { capture, homePaths, stated, prompt, classify } = session;
  const physical = capture.result.state.checkpoints.flatMap(({ changes }) => changes.map(({ path }) => path));
  const changed = [...new Set(physical)]
    .flatMap((path) => homePaths.homePathOf(path) ?? [])
    .filter((path) => !isHidden(path) && !classify(path).transient);
  const isThere = (path: string): boolean => versionAt(session, path, 0) !== undefined;
  const documents = [...homePaths.recorded.keys()].filter((path) => {
    const { role, reasons } = classify(path);
    return role === "document" && (isThere(path) || reasons.some(({ code }) => code === "window_title"));
  });
  const selected = capture.result.state.selected_paths.flatMap(({ path }) => homePaths.homePathOf(path) ?? []);
  const own = new Set([...documents, ...selected]);
  const names = new Set([...own].flatMap((path) => [basename(path), stemOf(path)]));
  const exports = exportsAmong(session, changed, [...own]);

  const isStated = (path: string): boolean => {
    // A prompt that says `meeting.txt` means the document, unless it names the other file's folder too.
    const meansIt = (name: string) => own.has(path) || !names.has(name) || statesName(stated, basename(dirname(path)));
    const [name, stem] = [basename(path), stemOf(path)];
    const isSpelledOut = name === stem ? path.includes("/") && stated.includes(path) : statesName(stated, name);
    return (isSpelledOut && meansIt(name)) || (givesName(prompt, stem) && meansIt(stem));
  };
  const isTied = (path: string): boolean =>
    exports.has(path) || isStated(path) || ancestorsOf(path).some((folder) => !isThere(folder) && isStated(folder));
  const strays = straysAmong(session, changed, isTied);
  const tiedFolders = new Set(changed.filter(isTied).flatMap(ancestorsOf));
  return (path) =>
    strays.has(path) ||
    (!path.startsWith(".") && classify(path).role === "unrelated" && !tiedFolders.has(path) && !isTied(path));
}
