// The panel, the keys and the mouse.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { SOFTWARE_WEBGPU, WARNING, openSite, output } from "./tab.js";

const site = await openSite(SOFTWARE_WEBGPU);
after(site.close);

const PANEL = { x: 0, y: 0, width: 284, height: 720 };
const SCENE_MENU = { x: 170, y: 50 };
const HOPPER = { x: 170, y: 178 };
const SUBSTEPS = { x: 235, y: 251 };
const FRICTION = { x: 235, y: 301 };
const ROTATION = { x: 130, y: 351 };
const FOCUS = [125, 211, 252];
const PERIOD_EDGE = [148, 158, 178];

async function type(tab, place, text) {
  await tab.click(place);
  await tab.page.keyboard.type(text);
  await tab.frames();
  await tab.press("Enter");
  await tab.frames();
}

test("in one visit", async (t) => {
  const tab = await site.visit(t, "scene=heap&bodies=100&paused&from=a+friend#here");
  await tab.titled(/heap on the CPU, paused at step 0$/);

  await t.test("F fits the heap that has spread, also from the GPU", async () => {
    await Promise.all(Array.from({ length: 400 }, () => tab.page.keyboard.down(".")));
    await tab.page.keyboard.up(".");
    await tab.titled(/step 400$/);
    await tab.press("b");
    await tab.titled(/on the GPU/);
    const whole = { x: 286, y: 50, width: 714, height: 610 };
    const isCut = ({ left, right }) => left === whole.x || right === 999;
    await tab.until("the heap has left the view", async () => isCut(await tab.discs(whole)));
    await tab.press("f");
    const fits = (discs) => !isCut(discs) && discs.right - discs.left > 600;
    await tab.until("all of it is in view", async () => fits(await tab.discs(whole)));
    await tab.press("b");
    await tab.titled(/on the CPU/);
  });

  await t.test("Tab marks one control after another", async () => {
    await tab.press("Tab");
    const first = await tab.shows("a control is marked", PANEL, FOCUS);
    await tab.press("Tab");
    await tab.until("the mark moves", async () => (await tab.shows("it is marked", PANEL, FOCUS)).left > first.left);
    await tab.page.screenshot({ path: output("focus.png") });
    await tab.press("Escape");
  });

  await t.test("0,5 is a friction of 0.5", async () => {
    const snapshots = [];
    for (const friction of ["0.5", "0", "0,5"]) {
      await type(tab, FRICTION, friction);
      snapshots.push(await tab.snapshot());
    }
    assert.deepEqual(snapshots.map((snapshot) => snapshot.equals(snapshots[0])), [true, false, true]);
  });

  await t.test("the switch and the key T both turn rotation on and off", async () => {
    // Discs at rest are blue, and a spoke takes about 7% of one.
    const blue = async () => (await tab.pixels(tab.stage, (red, green, blue) => blue - red > 100)).area;
    const plain = await blue();
    await tab.click(ROTATION);
    await tab.until("the discs have spokes", async () => (await blue()) < 0.96 * plain);
    await tab.press("t");
    await tab.until("the spokes go", async () => (await blue()) === plain);
  });

  await t.test("one substep gets advice, under its slider", async () => {
    await type(tab, SUBSTEPS, "1");
    await tab.shows("there is advice", { ...PANEL, y: 360, height: 60 }, WARNING);
    await tab.page.screenshot({ path: output("advice.png") });
  });

  await t.test("the address follows the panel, and a reload shows the same scene", async () => {
    await tab.click(SCENE_MENU);
    await tab.click(HOPPER);
    await tab.titled(/hopper on the CPU/);
    const { search, hash } = new URL(tab.page.url());
    assert.equal(search + hash, "?scene=hopper&bodies=100&backend=cpu&paused&from=a+friend#here");
    await tab.page.reload();
    await tab.titled(/hopper on the CPU, paused at step 0$/);
  });

  await t.test("the period's edge is drawn", async () => {
    const { left, right } = await tab.shows("there is an edge", { x: 290, y: 200, width: 710, height: 4 }, PERIOD_EDGE);
    await tab.page.screenshot({ path: output("period.png") });
    // A fitted period takes 94% of the 716 pixels beside the panel.
    assert.ok(Math.abs(right - left - 673) < 4, `its edges are at ${left} and ${right}`);
  });
});

test("a quick stroke of the eraser leaves a stripe, on the GPU", async (t) => {
  const tab = await site.visit(t, "scene=pile&bodies=300&backend=gpu&paused");
  await tab.titled(/pile on the GPU/);
  const before = await tab.stillDiscs("discs are drawn");
  await tab.press("4");
  await tab.page.mouse.move(300, 360);
  await tab.page.mouse.down();
  await tab.page.mouse.move(990, 360);
  await tab.page.mouse.up();
  const stripe = { ...tab.stage, y: 325, height: 70 };
  await tab.until("the stripe is empty", async () => (await tab.discs(stripe)).area === 0);
  assert.ok((await tab.discs()).area > 0.7 * before.area);
});
