import type { XmlElement } from "../../view";
import { attributesOf, elementsIn, localName, rewritten } from "./elements";
import type { Package } from "./package";

/** Previews, caches, lists of fonts and parts, the state of the window, and what shows through the content alone. */
const UNSEEN_PARTS = new RegExp(
  `^(?:${[
    "Thumbnails/|Configurations2/|ObjectReplacements/|layout-cache$|manifest\\.rdf$|META-INF/manifest\\.xml$",
    "docProps/(?:app\\.xml|thumbnail)|customXml/",
    "[a-z]+/(?:theme|printerSettings|slideMasters|slideLayouts|notesMasters|handoutMasters|notesSlides)/",
    "[a-z]+/(?:fontTable|webSettings|stylesWithEffects|viewProps|tableStyles|people|comments(?:Ids|Extensible))\\.xml$",
    "[a-z]+/charts/(?:style|colors)[0-9]*\\.xml$",
  ].join("|")})`,
);

const isNamed = (pattern: RegExp) => (node: XmlElement) => pattern.test(localName(node.name));
const STAMP =
  /^(?:created|modified|lastModifiedBy|lastPrinted|revision|language|creation-date|date|print-date|printed-by|editing-cycles|editing-duration|generator|document-statistic|template)$/;
const WORD_SETTING = /^(?:trackRevisions|documentProtection|writeProtection|mirrorMargins|gutterAtTop|mailMerge)$/;
const ODF_SETTING = /^(?:LoadReadonly|ProtectForm|RedlineProtectionKey|ModifyPasswordInfo|AutoCalculate)$/;

/** The parts that stay entries in part, and which of their elements go. */
const TRIMMED: ReadonlyMap<string, (node: XmlElement) => boolean> = new Map([
  ["docProps/core.xml", (node) => isNamed(STAMP)(node) || node.children.length === 0],
  [
    "docProps/custom.xml",
    (node) =>
      /^(?:AppVersion|DocSecurity|HyperlinksChanged|LinksUpToDate|ScaleCrop|ShareDoc|PresentationFormat|Slides|Notes|HiddenSlides|MMClips)$/.test(
        attributesOf(node).name ?? "",
      ),
  ],
  // OpenDocument's `creator` is whoever saved it last.
  [
    "meta.xml",
    (node) =>
      isNamed(STAMP)(node) ||
      isNamed(/^creator$/)(node) ||
      node.children.length === 0 ||
      attributesOf(node).name === "AppVersion",
  ],
  ["word/settings.xml", (node) => !isNamed(WORD_SETTING)(node) || /^(?:0|false)$/.test(attributesOf(node).val ?? "")],
  [
    "ppt/presProps.xml",
    (node) =>
      isNamed(/^(?:extLst|clrMru)$/)(node) ||
      (node.children.length === 0 && Object.keys(node.attributes).join() === "showNarration"),
  ],
  [
    "settings.xml",
    (node) => {
      if (localName(node.name) !== "config-item") return node.children.length === 0;
      const { name = "" } = attributesOf(node);
      return !ODF_SETTING.test(name) || (node.children[0] ?? "false") === String(name === "AutoCalculate");
    },
  ],
]);

/** Leaves of the entries only what somebody could see or set: the title and author, protection, macros, pivot tables. */
export function trimOtherParts(parts: Package): void {
  for (const { name, error } of parts.rest) {
    if (name.endsWith("/") || UNSEEN_PARTS.test(name)) parts.leaveOut(name);
    const goes = TRIMMED.get(name);
    const root = goes && !error && parts.root(name);
    if (!root) continue;
    const trimmed = rewritten(root, (node) => (goes(node) ? [] : node));
    if (elementsIn(trimmed).length > 0) parts.replace(name, { ...trimmed, attributes: {} });
    else parts.leaveOut(name);
  }
}
