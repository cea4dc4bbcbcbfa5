import { hasLines } from "../../checks/addressed-view";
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
 * malformed before or after, such as a template of YAML.
 */
export function commentsAsLines({ seed, end, idles }: Runs, scene: Scene): (home: ViewSource) => ViewSource {
  const comments = (home: ViewSource, path: string): string => {
    const file = home.view(path);
    return file.state === "file" ? commentsOf(file.document).join("\n") : "";
  };
  const edited = new Set(
    filesOf(end, scene).filter((path) => {
      if (haveSameBytes(seed, path, end, path)) return false;
      if ([seed, end].some((home) => isMalformedText(home.view(path)))) return true;
      if (scene.roleOf(path) !== "document" || !exists(seed, path)) return false;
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
