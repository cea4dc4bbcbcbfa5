import { expect, test } from "bun:test";
import { viewsOf } from "../../src/checks/view-source";
import { documentAt } from "../../src/draft/files/subjects";
import { forgottenPlaces } from "../../src/draft/settings/forgotten";
import { memoryTree } from "../../src/host/file-tree";

const read = (name: string, text: string) =>
  documentAt(viewsOf(memoryTree(new Map([[name, Buffer.from(text)]]))), name);

test("a preference that lost its private folder is freed, and no place that would name that folder", () => {
  const kept = "[view]\nzoom=2\n[project]\n";
  const lost = [
    "project_file_path=/home/ann/projects",
    "okapi=/home/ann/Clients/1",
    "quagga_dir=/home/ann/Clients/quagga",
    "[Tapir Ltd]",
    "path=/home/ann/Clients/2",
  ];
  expect(forgottenPlaces(read("a.conf", kept + lost.join("\n")), read("a.conf", kept))).toEqual([
    "/groups/project/project_file_path",
  ]);
  const json = (text: string) => read("a.json", `{"zoom": 2${text}}`);
  expect(forgottenPlaces(json(', "saveDir": "/home/ann/x", "tapir": {"dir": "/home/ann/y"}'), json(""))).toEqual([
    "/saveDir",
  ]);
});
