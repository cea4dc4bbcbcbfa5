import { hasLines } from "../../checks/addressed-view";
import { unchangedDifferences } from "../../checks/kinds/unchanged";
import { haveSameBytes, type ViewSource } from "../../checks/view-source";
import { commentsOf } from "../../views/formats/table";
import { textView } from "../../views/formats/text";
import type { FileView } from "../../views/view";
import { exists, filesOf } from "./files";
import type { Runs, Scene } from "./runs";

const textIn = (file: FileView): string => (file.state === "file" && file.document.text) || "";
const isMalformedText = (file: FileView): boolean =>
  file.state === "file" && file.document.error?.code === "malformed" && hasLines(file.document);

/**
 * A view leaves comments out, so a document whose comments the demonstration edited is read as lines. So is a text that is
 * malformed before or after, such as a template of YAML, and one in which a value gets a spelling that its view lacks.
 */
export function commentsAsLines({ seed, end, idles }: Runs, scene: Scene): (home: ViewSource) => ViewSource {
  const comments = (home: ViewSource, path: string): string => {
    const file = home.view(path);
    return file.state === "file" ? commentsOf(file.document).join("\n") : "";
  };
  const spellings = (home: ViewSource, path: string): string => {
    const file = home.view(path);
    const found = file.state === "file" && file.document.text !== undefined ? file.document.unviewed : undefined;
    return (found ?? [])
      .flatMap(({ kind, text }) => (kind === "spelling" ? text : []))
      .sort()
      .join("\n");
  };
  const isRespelled = (file: string): boolean =>
    unchangedDifferences({ kind: "unchanged", file }, { home: end, seed }).differences.some(
      ({ scope }) => scope === "spelling",
    );
  const edited = new Set(
    filesOf(end, scene).filter((path) => {
      if (haveSameBytes(seed, path, end, path)) return false;
      if ([seed, end].some((home) => isMalformedText(home.view(path)))) return true;
      if (!exists(seed, path)) return false;
      if (scene.roleOf(path) !== "document") return spellings(seed, path) !== spellings(end, path) && isRespelled(path);
      if (spellings(seed, path) !== spellings(end, path)) return true;
      const [before, after] = [comments(seed, path), comments(end, path)];
      const isAsked =
        scene.prompt.wordsShared("comment").length > 0 ||
        scene.prompt.statedIn(after).length > scene.prompt.statedIn(before).length;
      return isAsked && [seed, ...idles].every((home) => comments(home, path) !== after);
    }),
  );
  const asLines = (text: string): FileView => ({
    state: "file",
    document: { format: "text", view: textView(text), text, error: null },
  });
  return (home) => {
    if (edited.size === 0) return home;
    const read = new Map(
      [...edited].filter((path) => exists(home, path)).map((path) => [path, asLines(textIn(home.view(path)))]),
    );
    return { list: home.list, view: (path) => read.get(path) ?? home.view(path) };
  };
}
