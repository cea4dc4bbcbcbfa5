import { Parser } from "htmlparser2";
import { MAX_DEPTH, tooDeep } from "../limits";
import type { XmlElement, XmlView } from "../view";
import type { Source } from "./reader";

declare module "../view" {
  interface ViewByFormat {
    html: XmlView;
  }
}

const NOT_SPACE = /[^ \t\r\n\f]/;
const KEEPS_SPACE = new Set(["pre", "textarea"]);
/** A space between two of these shows. */
const INLINE =
  /^(?:a|abbr|b|big|button|cite|code|del|em|font|i|img|input|ins|kbd|label|mark|q|s|samp|select|small|span|strike|strong|sub|sup|time|tt|u|var)$/;
/** Tags that the format of bookmarks opens on every line and never closes. */
const BOOKMARK_FILLERS = /<(?:DT|p)>/gi;

/** A browser ignores the slash of `<script/>`, and takes the rest of the page for its content. */
const HOLDS_RAW_TEXT = /^(?:script|style|title|textarea|iframe)$/;
/** The names in these keep their case, as `viewBox` does. */
const FOREIGN = new Set(["svg", "math"]);

const inLowerCase = (attributes: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    [...Map.groupBy(Object.entries(attributes), ([name]) => name.toLowerCase())].map(([name, [first]]) => [
      name,
      first?.[1] ?? "",
    ]),
  );

const PARSING = { recognizeSelfClosing: true, recognizeCDATA: true, lowerCaseAttributeNames: false };

/** Drops the indentation between elements, as the view of XML does. A space that shows becomes `$after-space`. */
function dropIndentation(element: XmlElement): void {
  const { children } = element;
  const elements = children.filter((child) => typeof child !== "string");
  if (elements.length === 0 || children.some((child) => typeof child === "string" && NOT_SPACE.test(child))) return;
  for (const [index, child] of children.entries()) {
    const [before, after] = [children[index - 1], children[index + 1]];
    if (typeof child !== "string" || typeof before !== "object" || typeof after !== "object") continue;
    if (INLINE.test(before.name) && INLINE.test(after.name)) after.attributes["$after-space"] = "true";
  }
  element.children = elements;
}

/**
 * The elements as they are written, with the end tags that HTML lets an author leave out. No text is refused, since a
 * browser refuses none. Whatever is not inside one element is put in an `html`.
 */
export function readHtml({ text, unviewed }: Source): XmlView {
  const top: XmlElement = { name: "html", attributes: {}, children: [] };
  const open = [top];
  const prologue: Pick<XmlView, "doctype"> = {};
  let [keepingSpace, foreign] = [0, 0];
  const lines = text.replace(/\r\n?/g, "\n");
  const page = /^\s*<!DOCTYPE NETSCAPE-Bookmark/i.test(lines) ? lines.replace(BOOKMARK_FILLERS, "") : lines;
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        if (FOREIGN.has(name)) foreign++;
        const written = page.slice(parser.startIndex + 1, parser.startIndex + 1 + name.length);
        const element =
          foreign > 0
            ? { name: written.toLowerCase() === name && !FOREIGN.has(name) ? written : name, attributes, children: [] }
            : { name, attributes: inLowerCase(attributes), children: [] };
        if (foreign === 0 && HOLDS_RAW_TEXT.test(name) && page[parser.endIndex - 1] === "/")
          unviewed.push({ kind: "spelling", path: ["root"], text: `<${name}/>` });
        open.at(-1)?.children.push(element);
        if (open.push(element) > MAX_DEPTH) throw tooDeep();
        if (KEEPS_SPACE.has(name)) keepingSpace++;
      },
      ontext(piece) {
        const children = open.at(-1)?.children ?? [];
        const last = children.at(-1);
        if (typeof last === "string") children[children.length - 1] = last + piece;
        else children.push(piece);
      },
      onclosetag() {
        const element = open.length > 1 ? open.pop() : undefined;
        if (element && keepingSpace === 0) dropIndentation(element);
        if (element && KEEPS_SPACE.has(element.name)) keepingSpace--;
        if (element && FOREIGN.has(element.name)) foreign--;
      },
      onprocessinginstruction(_name, data) {
        const declared = /^!doctype\s+(.*)/is.exec(data)?.[1];
        if (declared) prologue.doctype ??= declared.trim().replace(/\s+/g, " ");
      },
    },
    PARSING,
  );
  parser.end(page);
  // Without one, a browser lays the page out by other rules.
  if (prologue.doctype) unviewed.push({ kind: "spelling", path: ["root"], text: "a DOCTYPE" });
  dropIndentation(top);
  const [only, further] = top.children;
  const root = typeof only === "object" && further === undefined ? only : top;
  return { root, truncated: false, ...prologue };
}

export function htmlComments(text: string): string[] {
  const comments: string[] = [];
  new Parser({ oncomment: (comment) => comments.push(`<!--${comment}-->`) }, PARSING).end(text.replace(/\r\n?/g, "\n"));
  return comments;
}
