import { expect, test } from "bun:test";
import { Driver } from "../../src/driver/driver";
import { DriverError } from "../../src/driver/errors";
import type { CallListener } from "../../src/driver/listener";

function noting(heard: string[]): CallListener {
  return {
    async before({ operation }) {
      heard.push(`before ${operation}`);
      await new Promise(setImmediate);
    },
    async after({ operation }, { error }) {
      await new Promise(setImmediate);
      heard.push(`after ${operation}: ${error?.code ?? "done"}`);
    },
  };
}

test("a listener hears each call before and after, one call at a time, and invalid ones too", async () => {
  const heard: string[] = [];
  using driver = new Driver({}, { listeners: [noting(heard)] });
  await Promise.all([driver.perform("capabilities", {}), driver.perform("click", {})]);
  expect(heard).toEqual([
    "before capabilities",
    "after capabilities: done",
    "before click",
    "after click: invalid_argument",
  ]);
});

test("a listener can refuse a call, and the others hear of that", async () => {
  const heard: string[] = [];
  let calls = 0;
  const limit = {
    before() {
      if (++calls > 1) throw new DriverError("cancelled", "One call is the limit.");
    },
  };
  using driver = new Driver({}, { listeners: [noting(heard), limit] });
  expect((await driver.perform("capabilities", {})).error).toBeUndefined();
  expect(await driver.perform("capabilities", {})).toMatchObject({
    dispatched: false,
    error: { code: "cancelled", message: "One call is the limit." },
  });
  expect(heard.at(-1)).toBe("after capabilities: cancelled");
});

test("a listener that fails after a call gives an error, and not a rejection", async () => {
  using driver = new Driver({}, { listeners: [{ after: () => Promise.reject(new Error("The disk is full.")) }] });
  expect((await driver.perform("capabilities", {})).error?.message).toContain("The disk is full.");
});
