import { XMLBuilder } from "fast-xml-parser";

/**
 * Writes an XML document, escaping its text. A key that starts with `@` is an attribute, an array repeats its element, and
 * an empty string is an empty element: `{ menu: { "@id": "root", item: "" } }` gives `<menu id="root"><item/></menu>`.
 */
export function xmlText(document: object): string {
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    suppressEmptyNode: true,
    // Otherwise `a="true"` would become a bare `a`, which is no XML.
    suppressBooleanAttributes: false,
  });
  return `${builder.build(document)}\n`;
}
