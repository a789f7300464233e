import assert from "node:assert/strict";
import axe from "axe-core";
import { editorTest } from "./fixture.js";
import { prepareTour, tour, TOURED } from "./tour.js";

editorTest(
  "axe-core finds nothing in any panel, in either theme",
  TOURED,
  async ({ tab, page }) => {
    await page.evaluate(axe.source);
    const found = [];
    const examine = async (stop, colorScheme, options) => {
      await page.emulateMedia({ colorScheme });
      const wanted = { ...options, resultTypes: ["violations"], preload: false };
      const violations = await page.evaluate(async (how) => (await window.axe.run(how)).violations, wanted);
      for (const { id, nodes } of violations) found.push(`${stop}, ${colorScheme}: ${id} in ${nodes[0].html}`);
    };
    await tour(tab, async (stop) => {
      await examine(stop, "light");
      // The themes differ only in their colours.
      await examine(stop, "dark", { runOnly: ["cat.color"], rules: { "color-contrast-enhanced": { enabled: false } } });
    });
    assert.deepEqual(found, []);
  },
  { prepare: prepareTour },
);
