import { numeralsOf } from "../views/formats/table";
import { textView } from "../views/formats/text";
import { isResaved, sameNumeralBy } from "../views/numerals";
import { findAll } from "../views/pointer/resolve";
import { parsePlace } from "../views/pointer/syntax";
import type { FileView } from "../views/view";
import { addressedAsKeyFile, addressesLines, comparesResolved } from "./addressed-view";
import { type CheckOf, treePathOf } from "./task/check-schema";
import { haveSameBytes, resolvedViews, type ViewSource } from "./view-source";
import { listed } from "./wording";

function holdsPlace(file: FileView, place: string): boolean {
  if (file.state !== "file") return file.state !== "absent";
  const { document } = file;
  const segments = parsePlace(place);
  const view = addressesLines(document, segments)
    ? textView(document.text ?? "")
    : (addressedAsKeyFile(document, segments) ?? document).view;
  // A file without a view is compared whole.
  return (
    view === null || findAll(view, segments, sameNumeralBy(isResaved)(numeralsOf(document.format, view))).length > 0
  );
}

/** Says what a guard names that neither side has. That may be meant, to catch its coming, but it is how a typo looks. */
export function namedInVain(check: CheckOf<"unchanged">, home: ViewSource, seed: ViewSource): string | undefined {
  // These wait for settings that the application has yet to write.
  if (check.files === "settings" || (check.if_absent === "pass" && check.defaults)) return undefined;
  const [homePath, seedPath] = [treePathOf(check.file), treePathOf(check.from ?? check.file)];
  if (!check.within && haveSameBytes(home, homePath, seed, seedPath)) return undefined;
  const compared = (source: ViewSource) => (comparesResolved(check) ? resolvedViews(source) : source);
  const after = compared(home).view(homePath);
  const before = () => compared(seed).view(seedPath);
  if (after.state === "absent" && before().state === "absent") return "neither side has the file";
  if (check.within?.length === 0) return '"within" names no place';
  const empty = (check.within ?? []).filter((place) => !holdsPlace(after, place) && !holdsPlace(before(), place));
  return empty.length > 0 ? `neither side has anything at ${listed(empty)}` : undefined;
}
