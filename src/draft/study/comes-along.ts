import { textOf } from "../../views/pointer/match";
import { isMember } from "../../views/tree/deltas";
import { factsOf, isStoredNumber } from "../../views/tree/nodes";
import { pathKey } from "../../views/tree/paths";
import type { Prompt } from "../prompt/prompt";
import type { Edit } from "./edits";

const CONTENT_FIELD = /^(?:value|formula|gap|name)$/;

const isProperty = ({ newPath, oldPath = [] }: Edit): boolean => (newPath ?? oldPath).at(-2) === "attributes";

function isContent(edit: Edit): boolean {
  if (isProperty(edit)) return CONTENT_FIELD.test(edit.names.at(-1) ?? "");
  const record = edit.after ?? edit.before ?? null;
  return !isMember(edit) || edit.kind === "moved" || textOf(record) !== "" || factsOf(record).some(isStoredNumber);
}

/** The element that an edit changes, in the demonstration's view. */
function ownerOf(edit: Edit): string {
  const { newPath, otherParent = [] } = edit;
  return pathKey(isProperty(edit) ? (newPath?.slice(0, -1) ?? otherParent).slice(0, -1) : (newPath ?? otherParent));
}

/**
 * Tells the formatting in resolved parts that nobody asked for: what a cell takes on with the value typed into it, and,
 * where no idle run shows it, what the application fills in as it first saves the file.
 */
export function comesAlong(edits: readonly Edit[], prompt: Prompt): (edit: Edit) => boolean {
  const content = edits.filter((edit) => edit.part.isResolved && isContent(edit));
  if (prompt.text === "" || prompt.asksFor("formatting") || prompt.asksFor("layout")) return () => false;
  const retyped = new Set(content.filter(({ unit }) => unit !== "runs").map(ownerOf));
  const isAnswered = content.some(({ stated }) => stated.length > 0);
  return (edit) =>
    !isContent(edit) &&
    edit.stated.length + edit.named.length === 0 &&
    (edit.part.idleSaved ? isProperty(edit) && retyped.has(ownerOf(edit)) : isAnswered);
}
