import { expect, test } from "bun:test";
import { reportIn } from "../../src/desktop/session-shell";

test.each([
  ["rea: bus ready", "rea: bus ready"],
  ["dbus-daemon[7]: rea: manager ready", "rea: manager ready"],
  ["[session uid=1000 pid=7] Successfully activated service 'org.a11y.Bus'rea: bus ready", "rea: bus ready"],
  ["dbus-daemon[7]: Activating service", ""],
])("the session's report in %j is %j", (line, report) => {
  expect(reportIn(line)).toBe(report);
});
