// The slower tests: snapshots, switching backend, the eraser on the GPU, and resizing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { SOFTWARE_WEBGPU, openSite, output } from "./tab.js";

const site = await openSite(SOFTWARE_WEBGPU);
after(site.close);

test("a pile falls alike on both backends, and each takes it over from the other", async (t) => {
  const settled = {};
  for (const [backend, other] of [["GPU", "CPU"], ["CPU", "GPU"]]) {
    await t.test(backend, async (t) => {
      const tab = await site.visit(t, `scene=pile&bodies=300&backend=${backend}&paused`);
      await tab.titled(RegExp(`pile on the ${backend}, paused at step 0$`));
      const first = await tab.stillDiscs("discs are drawn");
      await tab.press(".", 60);
      await tab.titled(/step 60$/);
      const download = await tab.save();
      assert.equal(download.suggestedFilename(), "pile-60.shingle");
      await download.saveAs(output(`pile-${backend}.shingle`));
      const fallen = await tab.stillDiscs("the discs have fallen", (discs) => discs.y > first.y + 20);
      assert.ok(Math.abs(fallen.area / first.area - 1) < 0.1, `${first.area} pixels became ${fallen.area}`);
      settled[backend] = fallen;

      await tab.press("b");
      await tab.titled(RegExp(`on the ${other}, paused at step 60$`));
      assert.deepEqual(await tab.snapshot(), readFileSync(await download.path()));
      await tab.press(".", 5);
      await tab.stillDiscs("the discs go on", (discs) => discs.y !== fallen.y);
      await tab.press("r");
      await tab.stillDiscs("a reset brings the first picture back", (discs) => discs.y === first.y);
    });
  }
  assert.ok(Math.abs(settled.GPU.y - settled.CPU.y) < 2, JSON.stringify(settled));
});

test("bodies move by themselves on the GPU, and the eraser's queries find them", async (t) => {
  const tab = await site.visit(t, "scene=mixer&bodies=1500&backend=gpu");
  await tab.titled(/mixer on the GPU$/);
  const first = await tab.until("discs are drawn", () => tab.discs().then((discs) => discs.area > 0 && discs));
  await tab.until("the discs move", async () => Math.abs((await tab.discs()).y - first.y) > 5);
  await tab.page.screenshot({ path: output("mixer.png") });
  await tab.press("Space");
  await tab.titled(/paused at step [1-9]/);

  const before = await tab.stillDiscs("the discs stop");
  // Q quits only a window.
  await tab.press("q");
  await tab.press("4");
  await tab.page.mouse.move(before.x, before.y);
  await tab.page.mouse.down();
  await tab.stillDiscs("the eraser leaves a hole", (discs) => discs.area < before.area - 1500);
});

test("with no query the avalanche plays, and the picture follows the size of the tab", async (t) => {
  const tab = await site.visit(t, "");
  await tab.titled(/avalanche on the CPU$/);
  await tab.page.setViewportSize({ width: 700, height: 500 });
  const size = () => tab.page.locator("canvas").evaluate((canvas) => `${canvas.width} by ${canvas.height}`);
  await tab.until("the canvas has a pixel for each of the tab's", async () => (await size()) === "700 by 500");
});
