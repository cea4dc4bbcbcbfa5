import { expect, test } from "bun:test";
import { countsProcessesPerSandbox, kernelLimits, readBounds } from "../../src/desktop/bounds";
import { probeBounds } from "../../src/doctor/bounds-probe";

test("a variable replaces one bound, and leaves the others", () => {
  expect(readBounds({ REA_DESKTOP_DISK_MB: "100", REA_DESKTOP_PROCESSES: "" })).toEqual({
    memoryMb: 8192,
    diskMb: 100,
    processes: 4096,
  });
});

test.each(["0", "-1", "4G", "1.5", "1e3", "9999999999"])("the bound %s is refused by its variable's name", (text) => {
  expect(() => readBounds({ REA_DESKTOP_MEMORY_MB: text })).toThrow("REA_DESKTOP_MEMORY_MB");
  expect(probeBounds({ REA_DESKTOP_MEMORY_MB: text }, true).status).toBe("gap");
});

test("processes are limited only where the kernel counts the desktop's alone", () => {
  const kernels = ["4.19.0", "5.13.0-52-generic", "5.14.0", "5.15.0-1-generic", "6.1-rc1"];
  expect(kernels.map((kernel) => countsProcessesPerSandbox(kernel))).toEqual([false, false, true, true, true]);
  expect(kernelLimits(readBounds({}), false)).toEqual(["8388608", ""]);
  expect(probeBounds({}, false).detail).toContain("but not the processes without user namespaces");
});
