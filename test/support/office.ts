import { unchangedDifferences } from "../../src/checks/kinds/unchanged";
import { viewsOf } from "../../src/checks/view-source";
import { folderTree } from "../../src/host/folder-tree";

// Small office packages, from the inside of their main part.

const list = (relationships) =>
  `<Relationships>${Object.entries(relationships)
    .map(([id, described]) => {
      const [kind, target] = described.split(" ");
      const mode = target.includes(":") ? ' TargetMode="External"' : "";
      return `<Relationship Id="${id}" Type="urn:x/${kind}" Target="${target}"${mode}/>`;
    })
    .join("")}</Relationships>`;

function odf(kind, body, { automatic = "", named = "", layouts = "", masters = "" }) {
  const styles = (inside) => `<office:automatic-styles>${inside}</office:automatic-styles>`;
  return {
    "content.xml": `<office:document-content>${styles(automatic)}<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
    "styles.xml": `<office:document-styles><office:styles>${named}</office:styles>${styles(layouts)}<office:master-styles>${masters}</office:master-styles></office:document-styles>`,
  };
}

function ooxml(main, relationships, { styles = "", links = {} }) {
  return {
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": list({ main: "officeDocument d/main.xml" }),
    "d/main.xml": main,
    "d/styles.xml": `<styles>${styles}</styles>`,
    "d/_rels/main.xml.rels": list({ styles: "styles styles.xml", ...relationships, ...links }),
  };
}

const KINDS = {
  odt: (body, more) => odf("text", body, more),
  odp: (body, more) => odf("presentation", body, more),
  ods: (body, more) => odf("spreadsheet", body, more),
  docx: (body, more) => ooxml(`<w:document><w:body>${body}</w:body></w:document>`, {}, more),
  pptx: (body, more) => ({
    ...ooxml(
      '<p:presentation><p:sldIdLst><p:sldId id="256" r:id="one"/></p:sldIdLst></p:presentation>',
      { one: "slide one.xml" },
      more,
    ),
    "d/one.xml": `<p:sld><p:cSld><p:spTree>${body}</p:spTree></p:cSld></p:sld>`,
  }),
  xlsx: (body, { strings = "", ...more }) => ({
    ...ooxml(
      '<workbook><sheets><sheet name="S" sheetId="1" r:id="one"/></sheets></workbook>',
      { one: "worksheet one.xml", strings: "sharedStrings strings.xml" },
      more,
    ),
    "d/one.xml": `<worksheet>${body}</worksheet>`,
    "d/strings.xml": `<sst>${strings}</sst>`,
  }),
};

/**
 * The entries of a package such as `{docx: BODY, styles: …}`. The only sheet or slide is `d/one.xml`. `links` are more
 * relationships of the main part, as id to "KIND TARGET". In `entries`, an object is such a list, and null removes one.
 */
export function officeEntries({ entries = {}, ...described }) {
  const kind = Object.keys(KINDS).find((each) => each in described);
  const all = Object.entries({ ...KINDS[kind](described[kind], described), ...entries });
  return Object.fromEntries(
    all
      .filter(([, entry]) => entry !== null)
      .map(([name, entry]) => [name, typeof entry === "string" ? entry : list(entry)]),
  );
}

/** What differs between the resolved views of the same file in two homes. */
export function resolvedDifferences(file: string, one: string, other: string): string[] {
  const [seed, home] = [one, other].map((folder) => viewsOf(folderTree(folder)));
  const { differences, trouble } = unchangedDifferences({ kind: "unchanged", file, resolved: true }, { home, seed });
  if (trouble) throw new Error(trouble);
  return differences.map(({ inWords }) => inWords());
}

/** `name[key=value …](children)`, with the keys sorted. */
export function outline(node): string {
  if (typeof node === "string") return JSON.stringify(node);
  const pairs = Object.entries(node.attributes).map((pair) => pair.join("="));
  const inside = node.children.map(outline).join(" ");
  return `${node.name}${pairs.length > 0 ? `[${pairs.sort().join(" ")}]` : ""}${inside && `(${inside})`}`;
}
