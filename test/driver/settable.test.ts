import { expect, test } from "bun:test";
import { parseMoment } from "../../src/driver/acting/values/dates";
import { numbersIn, standsFor } from "../../src/driver/acting/values/numbers";

test.each([
  ["19.99", 19.99],
  ["19,99 €", 19.99],
  ["$ 1,234.50", 1234.5],
  ["1.234,50", 1234.5],
  ["1\u202f234", 1234],
  ["−7 °C", -7],
  ["Q1: 7 m2", 7],
])("a field that shows %p may hold %p", (shown, number) => {
  expect(numbersIn(shown)).toContain(number);
});

test("what a field holds decides between the two readings of 1,234", () => {
  const reading = { held: 1234, shown: numbersIn("1,234") };
  expect([standsFor(reading, 1234), standsFor(reading, 1.234)]).toEqual([true, false]);
});

test("a rounded number is not the one that was given, and a word is no number", () => {
  expect(numbersIn("20.0")).not.toContain(19.99);
  expect(numbersIn("Automatic")).toEqual([]);
});

test.each([
  ["2024-02-29", { year: 2024, month: 2, day: 29 }],
  ["2024-03", { year: 2024, month: 3 }],
  ["2020-W53", { year: 2020, week: 53 }],
  ["0:05", { hour: 0, minute: 5 }],
  ["2024-03-09 13:30:15.250", { year: 2024, month: 3, day: 9, hour: 13, minute: 30, second: 15, millisecond: 250 }],
  ...["2023-02-29", "2024-13", "2024-04-31", "2021-W53", "24:00", "12:60", "03/09/2024", "2024-03T10:00", ""].map(
    (text) => [text, undefined],
  ),
])("%p is the moment %p", (text, moment) => {
  expect(parseMoment(text)).toEqual(moment);
});
