// Prints the test files that need neither a desktop nor the compiled executable, as their imports tell.
import { importsOf } from "./imports";

/**
 * The helpers through which a test reaches the executable, a desktop or a browser. A test that finds another way to the
 * first two fails, because `REA` and `startTestDesktop` refuse to serve during the quick tests.
 */
const SLOW_HELPERS = new Set([
  "REA",
  "rea",
  "startTestDesktop",
  "startDesktop",
  "Environment",
  "launchBrowser",
  "usingBrowser",
]);

function isQuick(test: string): boolean {
  const files = new Set([test]);
  for (const file of files) {
    for (const imported of importsOf(file)) {
      if (imported.names.some((name) => SLOW_HELPERS.has(name))) return false;
      if (/^test\/.*\.ts$/.test(imported.file)) files.add(imported.file);
    }
  }
  return true;
}

const tests = [...new Bun.Glob("test/**/*.test.ts").scanSync()].filter((test) => !test.startsWith("test/live/"));
for (const test of tests.filter(isQuick).sort()) console.log(`./${test}`);
