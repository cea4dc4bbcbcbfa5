import { afterAll, beforeAll, describe, test } from "bun:test";
import type { DrivenDesktop } from "../support/driven-desktop";
import { SUITES, Trial } from "../support/driver-cases";

for (const [name, { app, start, cases }] of Object.entries(SUITES)) {
  describe(name, () => {
    let desktop: DrivenDesktop;
    beforeAll(async () => {
      desktop = await start();
    }, 120_000);
    afterAll(() => desktop?.stop());

    for (const [title, run] of Object.entries(cases)) test(title, () => run(new Trial(desktop, app, 0)));
  });
}
