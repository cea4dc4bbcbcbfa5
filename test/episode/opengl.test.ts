import { expect, test } from "bun:test";
import { mayUseOpenGl } from "../../src/episode/opengl";
import { plainBundle } from "../support/private-desktop";
import { rea } from "../support/rea";

test.each([
  ["mousepad", false],
  ["Xvfb", true],
  ["sh", true],
  ["ldd", true],
  ["rea-absent", true],
])("%s may use OpenGL: %p", (program, expected) => {
  expect(mayUseOpenGl(program)).toBe(expected);
});

test.each([
  [[], false],
  [["--opengl"], true],
])("with %j Mousepad's display has GLX: %p", async (flags, expected) => {
  const { stderr } = await rea(["run", plainBundle({ task: null }), ...flags, "--settle", "0.1", "--", "xdpyinfo"]);
  expect(stderr).toContain("XTEST");
  expect(/^\s+GLX$/m.test(stderr)).toBe(expected);
});
