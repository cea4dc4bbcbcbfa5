import type { XmlElement } from "../../view";
import {
  attributesOf,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { shifted, spelledFormula, typedFormula } from "./formulas";
import { sectionsOf } from "./number-formats";
import { type OdfReader, relative, repeatsOf } from "./odf-reader";
import { WholeStyles } from "./odf-whole-styles";
import { type Area, areasIn, cornerOf } from "./ranges";
import { comparisonIn, gathered, type Placed } from "./sheet-rules";

/** `Sales.B2:Sales.B7` without the sheet's name. */
const areasOn = (list = ""): Area[] => areasIn(list.replace(/\$?(?:'[^']*')+\.|[^\s:'.]*\./g, "")) ?? [];

/** A condition that is written for the cell `base`, as it reads in the corner of its areas. */
function conditionAt(areas: readonly Area[], condition: string, base: string | undefined): string {
  const [corner, from] = [cornerOf(areas), cornerOf(base ? areasOn(base) : areas)];
  return shifted(
    spelledFormula(typedFormula(condition)).replace(/[A-Za-z-]+(?=\()/g, (name) =>
      name.includes("-") ? name.toLowerCase() : name,
    ),
    corner[0] - from[0],
    corner[1] - from[1],
  );
}

/** A spreadsheet's conditional formats and validations, each with its cells and without its made-up name. */
export class OdfRules {
  /** The cell styles that rules apply. */
  readonly styles = new Set<string>();
  readonly #validations: Map<string | undefined, XmlElement>;
  readonly #validated = new Map<XmlElement, Area[]>();

  constructor(
    readonly reader: OdfReader,
    body: XmlElement,
    readonly usual: Properties,
  ) {
    this.#validations = new Map(
      elementsIn(firstIn(body, "content-validations")).map((each) => [attributesOf(each).name, each]),
    );
  }

  noteValidations(row: XmlElement, top: number): void {
    let left = 1;
    for (const cell of this.#validations.size > 0 ? elementsIn(row) : []) {
      const [count, validation] = [
        repeatsOf(cell, "columns"),
        this.#validations.get(attributesOf(cell)["content-validation-name"] ?? ""),
      ];
      const area = { left, top, right: left + count - 1, bottom: top + repeatsOf(row, "rows") - 1 };
      left += count;
      if (!validation) continue;
      const areas = this.#validated.getOrInsert(validation, []);
      const above = areas.at(-1);
      if (above?.left === area.left && above.right === area.right && above.bottom + 1 === top)
        above.bottom = area.bottom;
      else areas.push(area);
    }
  }

  /** The validations of the rows noted since the last call. */
  takeValidations(): XmlElement[] {
    const placed = [...this.#validated].map(([validation, areas]): Placed => {
      const { condition = "", "base-cell-address": base, ...own } = withoutKeys(attributesOf(validation), /^name$/);
      const formula = element("formula", {}, [conditionAt(areas, condition, base)]);
      const messages = elementsIn(validation).filter(
        (each) =>
          attributesOf(each).display === "true" &&
          (localName(each.name) !== "help-message" || each.children.length > 0),
      );
      const attributes = withoutDefaults(own, "allow-empty-cell=true display-list=unsorted");
      return { areas, rule: element("content-validation", attributes, this.reader.nodes(messages, [formula])) };
    });
    this.#validated.clear();
    return gathered(placed, this.reader.budget).map(([range, rule]) => ({
      ...rule,
      attributes: { ...rule.attributes, range },
    }));
  }

  #applied(shown: string | undefined): Properties {
    const { styles } = this.reader;
    if (shown === undefined || !(styles instanceof WholeStyles)) return {};
    this.styles.add(shown);
    const { "number-format": code = "General", ...look } = this.reader.look(
      styles.cellStyleShownAs(shown),
      "table-cell",
    );
    const sections = sectionsOf(code).join(";");
    return { ...relative(look, this.usual), ...(sections !== "general" && { "number-format": `(${sections})` }) };
  }

  #rule(written: XmlElement, areas: readonly Area[]): XmlElement {
    const { "apply-style-name": applied, style, "base-cell-address": base, value, ...own } = attributesOf(written);
    const attributes = { ...own, ...this.#applied(applied ?? style) };
    const children = this.reader.nodes(written.children);
    if (value !== undefined) {
      const condition = conditionAt(areas, value, base);
      const comparison = comparisonIn(/^formula-is\((.*)\)$/s.exec(condition)?.[1] ?? "", areas);
      children.push(element("formula", {}, [comparison ? comparison.join("").replace(/^<>/, "!=") : condition]));
    }
    return element(localName(written.name), attributes, children);
  }

  conditionalFormats(list: XmlElement): XmlElement[] {
    const placed = elementsIn(list).flatMap((format) => {
      const areas = areasOn(attributesOf(format)["target-range-address"]);
      return elementsIn(format).map((rule) => ({ areas, rule: this.#rule(rule, areas) }));
    });
    return gathered(placed, this.reader.budget).map(([range, rule]) =>
      element("conditional-format", { range }, [rule]),
    );
  }
}
