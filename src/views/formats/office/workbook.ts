import type { XmlElement, XmlNode } from "../../view";
import type { Budget } from "./budget";
import {
  charactersIn,
  departures,
  element,
  elementsIn,
  firstIn,
  isBare,
  type Properties,
  rewritten,
  sortedBy,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { spelledFormula } from "./formulas";
import { settledDrawing } from "./ooxml-drawings";
import { type Area, areasIn } from "./ranges";
import { comparisonIn, gathered } from "./sheet-rules";

/** What each element says when nothing was chosen. With nothing else to say, it is left out. `*` is any value. */
const DEFAULTS: ReadonlyMap<string, string> = new Map([
  ["sheetPr", "filterMode=* codeName=* summaryBelow=true summaryRight=true autoPageBreaks=* fitToPage=false"],
  ["printOptions", "headings=false gridLines=false gridLinesSet=* horizontalCentered=false verticalCentered=false"],
  [
    "pageSetup",
    "paperSize=9 scale=100 fitToWidth=1 fitToHeight=1 pageOrder=downThenOver orientation=portrait blackAndWhite=false draft=false cellComments=none horizontalDpi=* verticalDpi=* copies=1 firstPageNumber=1 useFirstPageNumber=* usePrinterDefaults=* id.sha256=*",
  ],
  ["headerFooter", "differentFirst=false differentOddEven=false alignWithMargins=* scaleWithDoc=*"],
  ["workbookProtection", "lockStructure=false lockWindows=false"],
  ["sheetProtection", "sheet=false objects=false scenarios=false"],
  ["definedNames", "count=*"],
  ["mergeCells", "count=*"],
  ["tableParts", "count=*"],
  ["rowBreaks", "count=* manualBreakCount=*"],
  ["colBreaks", "count=* manualBreakCount=*"],
  ["brk", "man=true min=* max=*"],
  ["definedName", "function=false hidden=false vbProcedure=false"],
  ["hyperlink", "display=*"],
  ["customFilter", "operator=equal"],
  ["customFilters", "and=false"],
  ["tablePart", "id=* headerRowCount=1 totalsRowCount=0 totalsRowShown=*"],
  ["tableColumn", "id=*"],
  ["comment", "authorId=* shapeId=*"],
  ["cfRule", "id=*"],
  ["pivotCache", "refreshedDate=* refreshedBy=* refreshedVersion=* createdVersion=*"],
  ["cfvo", "gte=true"],
]);
const RULE_DEFAULTS =
  "priority=* id=* aboveAverage=true equalAverage=false bottom=false percent=false rank=0 text= stopIfTrue=false";
const VALIDATION_DEFAULTS =
  "allowBlank=false showDropDown=false showErrorMessage=false showInputMessage=false errorStyle=stop operator=between type=none";
/** What calculated it, the boxes of comments, the id of a data bar, and which warnings were dismissed. */
const LEFT_OUT = /^(?:extCalcPr|calcFeatures|legacyDrawing|authors|ignoredErrors|phoneticPr|id)$/;
const OPERATORS: ReadonlyMap<string, string> = new Map([
  [">", "greaterThan"],
  [">=", "greaterThanOrEqual"],
  ["<", "lessThan"],
  ["<=", "lessThanOrEqual"],
  ["=", "equal"],
  ["<>", "notEqual"],
]);
function conditionalRule(node: XmlElement, areas: readonly Area[]): XmlElement {
  const attributes = withoutDefaults(node.attributes, RULE_DEFAULTS);
  const comparison = attributes.type === "expression" && comparisonIn(charactersIn(node), areas);
  if (!comparison) return element(node.name, attributes, node.children);
  const operator = OPERATORS.get(comparison[0]) ?? "";
  return element(node.name, { ...attributes, type: "cellIs", operator }, [element("formula", {}, [comparison[1]])]);
}

function validation(node: XmlElement): XmlElement {
  const attributes = withoutKeys(withoutDefaults(node.attributes, VALIDATION_DEFAULTS), /^sqref$/);
  const comparesNothing = /^(?:list|custom)$/.test(attributes.type ?? "list");
  if (comparesNothing) delete attributes.operator;
  if (!attributes.prompt && !attributes.promptTitle) delete attributes.showInputMessage;
  const hasTwoBounds = !comparesNothing && /^(?:notBetween|)$/.test(attributes.operator ?? "");
  return element(
    node.name,
    departures(attributes),
    elementsIn(node).filter(({ name }) => name !== "formula2" || hasTwoBounds),
  );
}

const areasOf = ({ attributes }: XmlElement): Area[] => areasIn(attributes.sqref ?? "") ?? [];

function settledSheet(sheet: XmlElement, budget: Budget): XmlElement {
  const rules = elementsIn(sheet, "conditionalFormatting")
    .flatMap((list) => elementsIn(list).map((rule) => ({ areas: areasOf(list), rule })))
    .sort((one, other) => Number(one.rule.attributes.priority) - Number(other.rule.attributes.priority))
    .map(({ areas, rule }) => ({ areas, rule: conditionalRule(rule, areas) }));
  const conditional = gathered(rules, budget).map(([sqref, rule]) =>
    element("conditionalFormatting", { sqref }, [rule]),
  );
  const validations = elementsIn(sheet, "dataValidations")
    .flatMap((list) => elementsIn(list))
    .map((rule) => ({ areas: areasOf(rule), rule: validation(rule) }));
  const validated = gathered(
    validations.filter(({ rule }) => rule.attributes.type ?? rule.attributes.showInputMessage),
    budget,
  ).map(([sqref, rule]) => ({ ...rule, attributes: { ...rule.attributes, sqref } }));
  const running = elementsIn(firstIn(sheet, "headerFooter")).map(({ name }) => name.toLowerCase());
  const others = elementsIn(sheet).flatMap((child) => {
    if (/^(?:conditionalFormatting|dataValidations)$/.test(child.name)) return [];
    if (child.name !== "pageMargins") return [child];
    const isSeen = ([side]: [string, string]) =>
      !/^(?:head|foot)er$/.test(side) || running.some((name) => name.endsWith(side));
    return [element(child.name, Object.fromEntries(Object.entries(child.attributes).filter(isSeen)))];
  });
  const attributes: Properties = withoutDefaults(sheet.attributes, "state=visible");
  return element("sheet", attributes, [
    ...others,
    ...conditional,
    ...(validated.length > 0 ? [element("dataValidations", {}, validated)] : []),
  ]);
}

function settled(node: XmlElement, budget: Budget): XmlElement | XmlNode[] {
  const { name } = node;
  if (LEFT_OUT.test(name) || node.attributes.name === "_xlnm._FilterDatabase") return [];
  if (name === "sheet") return settledSheet(node, budget);
  if (/^(?:odd|even|first)(?:Head|Foot)er$/.test(name)) return node.children.length > 0 ? node : [];
  if (name === "text") return element(name, {}, [charactersIn(node)]);
  let { children } = node;
  if (/^(?:formula[12]?|definedName)$/.test(name)) children = [spelledFormula(charactersIn(node))];
  if (/^(?:mergeCells|hyperlinks|definedNames|filters|commentList)$/.test(name))
    children = sortedBy(
      elementsIn(node),
      ({ attributes }) => attributes.ref ?? attributes.name ?? attributes.val ?? "",
    );
  const defaults = DEFAULTS.get(name);
  if (!defaults) return settledDrawing({ ...node, children }, true);
  const own = element(name, withoutDefaults(node.attributes, defaults), children);
  return isBare(own) ? [] : own;
}

/** A workbook whose sheets' rules, filters, drawings and print settings are each in one form. */
export const settledWorkbook = (root: XmlElement, budget: Budget): XmlElement =>
  rewritten(
    root,
    (node) => settled(node, budget),
    ({ name }) => name === "row",
  );
