import { expect, test } from "bun:test";
import { viewsOf } from "../../src/checks/view-source";
import { choicesInTheWay } from "../../src/evaluate/held-choices";
import { folderTree } from "../../src/host/folder-tree";
import { draftedTaskOf, openCase } from "../support/corpus";
import { drafted, type Files, type Lesson } from "../support/drafting";

function inTheWay(lesson: Lesson) {
  const { task, home, runs, verdictOn } = drafted(lesson);
  return (files: Files) => {
    expect(verdictOn(files)).toBe("fail");
    return choicesInTheWay(task(), { home: home(files), seed: runs.seed })[0]?.description;
  };
}

test("a line in another place trips its position, and a wrong or damaged list trips no choice", () => {
  const list = (text: string) => ({ "Documents/list.txt": text });
  const choiceOf = inTheWay({ prompt: 'Add "Milk".', seed: list("Bread\nEggs\n"), end: list("Bread\nMilk\nEggs\n") });
  expect(choiceOf(list("Bread\nEggs\nMilk\n"))).toContain('"Milk" comes directly after the line "Bread"');
  for (const wrong of ["Bread\nEggs\n", "Bread\nEggs\nSilk\n", "Bread\nMilk\n"])
    expect(choiceOf(list(wrong))).toBeUndefined();
});

test("a setting that came with the task is a choice in the way, and one that is all of the task is none", () => {
  const settings = (text: string) => ({ ".config/app/app.conf": `[Editor]\nwrap=false\n${text}` });
  const seed = settings("tabs=8\nspaces=false\n");
  const beside = inTheWay({ prompt: "Indent by 4.", seed, end: settings("tabs=4\nspaces=true\n") });
  expect(beside(settings("tabs=4\nspaces=false\n"))).toContain("spaces is true");
  expect(beside(settings("tabs=2\nspaces=true\n"))).toBeUndefined();
  expect(inTheWay({ prompt: "Indent with spaces.", seed, end: settings("tabs=8\nspaces=true\n") })({})).toBeUndefined();
});

test("a chart in another place or of another size trips its geometry", () => {
  const labelled = openCase("chart-xlsx");
  const [task, seed] = [draftedTaskOf(labelled), viewsOf(folderTree(labelled.seed))];
  const idOn = (state: string) =>
    choicesInTheWay(task, { home: viewsOf(folderTree(`${labelled.folder}/${state}`)), seed })[0]?.id;
  expect(idOn("pass-elsewhere")).toContain("-geometry-");
  expect(idOn("pass-resized")).toBe(idOn("pass-elsewhere"));
  expect([idOn("seed"), idOn("fail-title")]).toEqual([undefined, undefined]);
});
