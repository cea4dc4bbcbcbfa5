import { expect, test } from "bun:test";
import { Slots } from "../../src/core/slots";

test("no more work runs at once than there are slots, in the order asked, even after a failure", async () => {
  const slots = new Slots(2);
  const begun: number[] = [];
  let [running, most] = [0, 0];
  const work = async (number: number) => {
    begun.push(number);
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    throw new Error("failed");
  };
  await Promise.allSettled([1, 2, 3, 4, 5].map((number) => slots.take(() => work(number))));
  expect({ begun, most }).toEqual({ begun: [1, 2, 3, 4, 5], most: 2 });
});

test("work that is given up while it waits never runs, and costs no slot", async () => {
  const slots = new Slots(1);
  const first = Promise.withResolvers<string>();
  const givenUp = new AbortController();
  const taken = [
    slots.take(() => first.promise),
    slots.take(async () => "second", givenUp.signal).catch((reason) => reason),
    slots.take(async () => "third"),
  ];
  givenUp.abort("given up");
  expect(await taken[1]).toBe("given up");
  first.resolve("first");
  expect(await Promise.all(taken)).toEqual(["first", "given up", "third"]);
});
