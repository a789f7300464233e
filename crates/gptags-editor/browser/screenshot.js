// `npm run screenshot` draws docs/editor.png. With `-- FOLDER` it draws each stop of the tour there instead: wide and
// narrow, light and dark.

import path from "node:path";
import { EMBERFALL } from "./emberfall.js";
import { launchBrowser, Project, REPOSITORY, startServer, Tab } from "./harness.js";
import { prepareTour, tour, TOURED } from "./tour.js";

async function drawForManual(open) {
  const tab = await open({ viewport: { width: 1280, height: 860 }, deviceScaleFactor: 1.5, colorScheme: "dark" });
  for (const name of ["Ability", "Damage", "World"]) await tab.control(name, "fold");
  await tab.select("Status.OnFire");
  await tab.shows("#tag-usages", /combat\.rs/);
  await tab.button("Try a rule").click();
  await tab.page.locator("#rule").fill("Stat.Mana >= 20 and target:Status.OnFire and not Status.Stunned");
  await tab.page.getByLabel("Value of Stat.Mana").fill("35");
  await tab.page.getByLabel("Value of target:Status.OnFire").fill("2");
  await tab.shows("#outcome", /^True.*= 2/s);
  await tab.row("Stat.Level").hover();
  // The temporary folder's path means nothing to a reader.
  await tab.page.locator("#project-root").evaluate((element) => element.replaceChildren());
  await tab.page.screenshot({ path: path.join(REPOSITORY, "docs/editor.png") });
}

async function drawTour(open, folder) {
  for (const [size, width] of Object.entries({ wide: 1280, narrow: 480 })) {
    const tab = await open({ viewport: { width, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
    await tour(tab, async (stop) => {
      for (const colorScheme of ["light", "dark"]) {
        await tab.page.emulateMedia({ colorScheme });
        await tab.page.screenshot({ path: path.join(folder, `${size}-${colorScheme}-${stop}.png`) });
      }
    });
  }
}

const folder = process.argv[2];
const project = new Project(folder ? TOURED : EMBERFALL, "emberfall");
if (folder) prepareTour(project);
const server = await startServer(project);
const browser = await launchBrowser();
try {
  const open = async (options) => Tab.open(await browser.newContext(options), server.url, []);
  await (folder ? drawTour(open, folder) : drawForManual(open));
} finally {
  await browser.close();
  await server.stop();
  project.remove();
}
