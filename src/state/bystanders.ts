import { basename, dirname, extname } from "../host/path";
import type { ApplicationState } from "./application-state";
import { statesName } from "./forgetting/private-names";

const stemOf = (path: string): string => basename(path, extname(path));

/**
 * Tells the paths that only another program seems to have touched, such as a download or a synced file beside the
 * document. No evidence links one to the application, the task does not name it, and it is no export of a document.
 */
export function bystanderRule(state: ApplicationState): (homePath: string) => boolean {
  const { homePaths, history, stated } = state;
  const documents = [...homePaths.recorded.keys()].filter((path) => state.classify(path).role === "document");
  const names = new Set(documents.flatMap((path) => [basename(path), stemOf(path)]));
  const stems = new Set(documents.map((path) => `${dirname(path)}/${stemOf(path)}`));
  const isStated = (path: string): boolean => {
    // A prompt that says `meeting.txt` means the document, unless it names the other file's folder too.
    const meansIt = (name: string) => !names.has(name) || statesName(stated, basename(dirname(path)));
    return [basename(path), stemOf(path)].some((name) => statesName(stated, name) && meansIt(name));
  };
  const isExport = (path: string): boolean =>
    stems.has(`${dirname(path)}/${stemOf(path)}`) && history.at(homePaths.physicalOf(path), 0).state === "absent";
  return (path) =>
    !path.startsWith(".") && state.classify(path).role === "unrelated" && !isExport(path) && !isStated(path);
}
