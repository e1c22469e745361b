// When the page cannot show the scene, it says what went wrong, and has a link that works.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { NO_GPU, SOFTWARE_WEBGPU, openSite, output } from "./tab.js";

const site = await openSite(SOFTWARE_WEBGPU);
after(site.close);

const SMALL = "scene=gas&bodies=100&paused";

test("a bad address is refused in words, and its text stays text", async (t) => {
  for (const [query, expected] of [
    ["scene=<b>sand</b>", /scene is <b>sand<\/b>; it must be one of pile, .*, silo, /],
    ["bodies=-5", /bodies is "-5"; it must be a whole number from 1 to 1000000/],
    ["bodies=4000000000", /bodies is "4000000000"/],
    ["backend=metal", /backend is "metal"; it must be auto, gpu or cpu/],
  ]) {
    await t.test(query, async (t) => assert.match((await (await site.visit(t, query)).refusal()).text, expected));
  }
});

test("an unknown scene leads to the default one", async (t) => {
  const tab = await site.visit(t, "scene=sand#fragment");
  assert.match((await tab.refusal()).text, /^This address has a mistake\s+In the address, scene is sand/);
  await tab.page.screenshot({ path: output("unknown-scene.png") });
  await tab.follow("Open the default scene");
  await tab.titled(/avalanche on the CPU/);
});

test("a refused device is explained, and can be asked for again", async (t) => {
  const tab = await site.visit(t, `${SMALL}#fragment`, () => {
    if (sessionStorage.refused) return;
    sessionStorage.refused = true;
    GPUAdapter.prototype.requestDevice = () => Promise.reject(new DOMException("<i>no</i>", "OperationError"));
  });
  const { text } = await tab.refusal();
  assert.match(text, /^The browser refused Shingle the GPU/);
  assert.doesNotMatch(text, /OperationError/);
  assert.match(await tab.page.locator("details").textContent(), /OperationError: <i>no<\/i>/);
  await tab.follow("Try again");
  await tab.titled(/gas on the CPU/);
});

test("a download that is cut off is explained, and can be made again", async (t) => {
  site.cutOff("/shingle.js");
  site.cutOff("/shingle_bg.wasm");
  const tab = await site.visit(t, SMALL);
  for (const cause of [/shingle\.js/, /WebAssembly/]) {
    await tab.page.locator("details", { hasText: cause }).waitFor();
    assert.match((await tab.refusal()).text, /^Shingle did not finish loading\s+Its download was cut off/);
    await tab.follow("Try again");
  }
  await tab.titled(/gas on the CPU/);
});

test("a lost device stops the page with a message, whether it plays or is paused", async (t) => {
  const tab = await site.visit(t, "scene=gas&bodies=100&backend=gpu", () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (window.device = await requestDevice.call(this, descriptor));
    };
  });
  const lose = async () => {
    await tab.page.evaluate(() => window.device.destroy());
    const { text, complaints } = await tab.refusal();
    assert.match(text, /Shingle has stopped\s+the GPU device failed: it was lost/);
    assert.doesNotMatch(complaints.join(), /panicked/);
  };
  await tab.titled(/gas on the GPU/);
  await lose();
  await tab.follow("Try it on the CPU");
  await tab.titled(/gas on the CPU/);
  await tab.press("Space");
  await tab.stillDiscs("the discs stop");
  await lose();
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
