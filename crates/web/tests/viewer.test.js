// What a visitor sees first: bodies in motion, or the reason why not.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { NO_GPU, SOFTWARE_WEBGPU, openSite, output } from "./tab.js";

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
}

test("a bad address is refused in words, and its text stays text", async (t) => {
  for (const [query, expected] of [
    ["scene=<b>sand</b>", /scene is <b>sand<\/b>; it must be one of pile, /],
    ["bodies=-5", /bodies is "-5"; it must be a whole number from 1 to 1000000/],
    ["bodies=4000000000", /bodies is "4000000000"/],
    ["backend=metal", /backend is "metal"; it must be auto, gpu or cpu/],
  ]) {
    await t.test(query, async (t) => assert.match((await (await site.visit(t, query)).refusal()).text, expected));
  }
});

test("a browser without WebGPU is told so, with no error", async (t) => {
  const tab = await site.visit(t, "", () => delete Navigator.prototype.gpu);
  const { text, complaints } = await tab.refusal();
  assert.match(text, /Shingle needs WebGPU\s+This browser does not have it/);
  assert.deepEqual(complaints, []);
  await tab.page.screenshot({ path: output("no-webgpu.png") });
});

test("a browser with WebGPU and no GPU is told so", async (t) => {
  const bare = await openSite(NO_GPU);
  try {
    await t.test("message", async (t) => {
      const { text } = await (await bare.visit(t, "")).refusal();
      assert.match(text, /Shingle needs WebGPU\s+This browser has it, but offers no GPU/);
    });
  } finally {
    await bare.close();
  }
});
