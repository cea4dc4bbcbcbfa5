import { folderTree } from "../host/folder-tree";
import { joinedText } from "../views/joined-text";
import { isElement, type XmlElement } from "../views/view";
import { viewFile } from "../views/view-file";

const childrenNamed = (element: XmlElement, name: string): XmlElement[] =>
  element.children.filter(isElement).filter((child) => child.name === name);

function choicesIn(folder: string, groups: readonly string[]) {
  const tree = folderTree(folder);
  const { paths } = tree.list("");
  const documentOf = (path: string) => {
    const file = viewFile(tree, path);
    return file.state === "file" && !file.document.error ? file.document : undefined;
  };
  const mentionsGroup = (path: string): boolean => {
    const reading = tree.read(path);
    return reading.state === "file" && groups.some((group) => Buffer.from(reading.bytes).includes(`/${group}`));
  };
  const overrides = paths
    .filter((path) => path.endsWith(".gschema.override"))
    .flatMap((path) => {
      const document = documentOf(path);
      return document?.format === "keyfile" ? [document.view.groups] : [];
    });
  const schemas = paths
    .filter((path) => path.endsWith(".gschema.xml") && mentionsGroup(path))
    .flatMap((path) => {
      const document = documentOf(path);
      return document?.format === "xml" ? childrenNamed(document.view.root, "schema") : [];
    });
  return schemas.flatMap((schema) => {
    const { id = "", path = "" } = schema.attributes;
    return childrenNamed(schema, "key")
      .filter(({ attributes }) => attributes.enum !== undefined || /^[biuds]$/.test(attributes.type ?? ""))
      .map((element) => {
        const key = element.attributes.name ?? "";
        const overridden = overrides.map((groups) => groups[id]?.[key]).findLast((value) => value !== undefined);
        const written = (overridden ?? childrenNamed(element, "default").map(joinedText).join("")).trim();
        // As `dconf dump` spells it.
        const value =
          element.attributes.type === "u" ? written.replace(/^(?=\d)/, "uint32 ") : written.replaceAll('"', "'");
        return { group: path.slice(1, -1), key, value };
      });
  });
}

/**
 * dconf stores a key once it has been set, even back to its default. The defaults are in the application's GSettings
 * schemas, so there are none on a machine where it is not installed.
 */
export function defaultChoices(groups: readonly string[]): { group: string; key: string; value: string }[] {
  const folders = (process.env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":");
  return folders.flatMap((folder) => choicesIn(`${folder}/glib-2.0/schemas`, groups));
}
