// What a visitor sees first: bodies in motion.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { HEADLINE, SOFTWARE_WEBGPU, WARNING, openSite, output } from "./tab.js";

const site = await openSite(SOFTWARE_WEBGPU);
after(site.close);

for (const backend of ["GPU", "CPU"]) {
  test(`discs fall by themselves on the ${backend}`, async (t) => {
    const tab = await site.visit(t, `scene=pile&bodies=300&backend=${backend}&paused`);
    await tab.titled(RegExp(`pile on the ${backend}, paused at step 0$`));
    const first = await tab.stillDiscs("discs are drawn");
    await tab.press("Space");
    const fallen = await tab.until("the discs fall", () => tab.discs().then((now) => now.y > first.y + 5 && now));
    assert.ok(Math.abs(fallen.area / first.area - 1) < 0.1, `${first.area} pixels became ${fallen.area}`);
    await tab.page.screenshot({ path: output(`pile-${backend}.png`) });
  });

  test(`dominoes topple on the ${backend}`, async (t) => {
    const tab = await site.visit(t, `scene=dominoes&bodies=2&backend=${backend}&paused`);
    await tab.titled(RegExp(`dominoes on the ${backend}, paused at step 0$`));
    const standing = await tab.stillDiscs("dominoes are drawn");
    await tab.press("Space");
    await tab.until("the first topples the second", async () => (await tab.discs()).right > standing.right + 30);
    await tab.page.screenshot({ path: output(`dominoes-${backend}.png`) });
  });
}

test("spheres fall on the GPU", async (t) => {
  const tab = await site.visit(t, "scene=bed3d&bodies=120&backend=gpu&paused");
  await tab.titled(/bed3d on the GPU, paused at step 0$/);
  const first = await tab.stillDiscs("spheres are drawn");
  await tab.press("Space");
  await tab.until("the spheres fall", async () => (await tab.discs()).y > first.y + 5);
  await tab.page.screenshot({ path: output("bed3d-GPU.png") });
});

for (const scene of ["silo", "mill", "wall"]) {
  test(`the ${scene} is drawn in 3D, and steps`, async (t) => {
    const tab = await site.visit(t, `scene=${scene}&bodies=60&backend=cpu&paused`);
    await tab.titled(RegExp(`${scene} on the CPU, paused at step 0$`));
    await tab.press(".");
    await tab.titled(/paused at step 1$/);
    await tab.stillDiscs("bodies are drawn");
    await tab.page.screenshot({ path: output(`${scene}.png`) });
  });
}

test("a CPU step that is slower than real time gives slow motion, at one step a frame", async (t) => {
  // Enough that a step takes several times the 17 ms that it simulates.
  const bodies = process.env.SHINGLE_OPTIMISED ? 200_000 : 4000;
  const tab = await site.visit(t, `scene=pile&bodies=${bodies}&backend=cpu&paused`, () => {
    const { getCurrentTexture } = GPUCanvasContext.prototype;
    GPUCanvasContext.prototype.getCurrentTexture = function () {
      window.drawn += 1;
      return getCurrentTexture.call(this);
    };
  });
  const drawn = () => tab.page.evaluate(() => window.drawn);
  await tab.titled(/paused at step 0$/);
  await tab.page.evaluate(() => (window.drawn = 0));
  await tab.press("Space");
  await tab.titled(/on the CPU$/);
  const before = await drawn();
  await tab.until("frames are drawn", async () => (await drawn()) >= before + 10);
  await tab.shows("the page says that it is slow", HEADLINE, WARNING);
  await tab.page.screenshot({ path: output("slow-cpu-step.png") });
  await tab.press("Space");
  const steps = Number((await tab.titled(/paused at step ([1-9]\d*)$/))[1]);
  const frames = await drawn();
  t.diagnostic(`${steps} steps in ${frames} frames`);
  assert.ok(steps >= 8 && steps <= frames, `${steps} steps in ${frames} frames`);
});
