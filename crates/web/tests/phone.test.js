// The page on a phone's screen, worked with fingers.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { PHONE, SOFTWARE_WEBGPU, openSite, output } from "./tab.js";

const site = await openSite(SOFTWARE_WEBGPU, PHONE);
after(site.close);

const TOOLBAR = ["Panel", "Play", "Fit", "Drag", "Stir", "Pour", "Erase"];

const UPPER = { x: 0, y: 0, width: 390, height: 395 };
const CHOSEN = [96, 84, 200];

const isNear = (value, expected, tolerance) => Math.abs(value - expected) <= tolerance;
const width = (discs) => discs.right - discs.left;

test("on a phone", async (t) => {
  const tab = await site.visit(t, "scene=pile&bodies=300&backend=cpu&paused");
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const touch = (type, fingers) => {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    return devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  // Each argument has a place for every finger.
  const swipe = async (first, ...others) => {
    await touch("touchStart", first);
    for (const fingers of others) await touch("touchMove", fingers);
    await touch("touchEnd", []);
  };
  const tap = async (name) => {
    await tab.page.touchscreen.tap(((TOOLBAR.indexOf(name) + 0.5) * 390) / TOOLBAR.length, 818);
    await tab.frames();
  };
  await tab.titled(/paused at step 0$/);
  const whole = await tab.stillDiscs("discs are drawn");
  const untouched = await tab.snapshot();
  const fitsAgain = () => tab.stillDiscs("the scene is as at first", (discs) => discs.area === whole.area);

  await t.test("the scene fills the screen, and the panel unfolds and folds", async () => {
    assert.ok(width(whole) > 330 && isNear(whole.x, 195, 5), JSON.stringify(whole));
    await tap("Panel");
    await tab.until("the scene moves over the panel", async () => (await tab.discs(UPPER)).area > 0.8 * whole.area);
    await tab.page.screenshot({ path: output("phone-panel.png") });
    const backends = { x: 200, y: 560, width: 170, height: 50 };
    const chosen = await tab.shows("the CPU's button is lit", backends, CHOSEN);
    await touch("touchStart", [[40, 740]]);
    for (const y of [720, 700, 680]) await tab.frames().then(() => touch("touchMove", [[40, y]]));
    const above = { ...backends, y: 400, height: chosen.y - 420, x: 330, width: 40 };
    await tab.shows("a finger scrolls the panel", above, CHOSEN);
    await touch("touchEnd", []);
    await tab.frames();
    await tap("Panel");
    await fitsAgain();
  });

  await t.test("a pinch zooms, and the eraser leaves the bodies alone", async () => {
    await tap("Erase");
    await swipe([[95, 400], [295, 400]], [[120, 400], [270, 400]], [[145, 400], [245, 400]]);
    const small = await tab.stillDiscs("the scene is half as wide", (now) => isNear(width(now), width(whole) / 2, 3));
    await tab.page.screenshot({ path: output("phone-pinched.png") });

    await swipe([[150, 400], [240, 400]], [[170, 450], [260, 450]], [[190, 500], [280, 500]]);
    const moved = await tab.stillDiscs("two fingers pan", (now) => isNear(now.y, small.y + 100, 2));
    assert.ok(isNear(moved.x, small.x + 40, 2) && isNear(width(moved), width(small), 2), JSON.stringify(moved));
    assert.ok(untouched.equals(await tab.snapshot()), "the bodies have changed");
    await tap("Fit");
    await fitsAgain();
  });

  await t.test("one finger erases a stripe", async () => {
    await swipe([[10, 400]], [[380, 400]]);
    const stripe = { x: 0, y: 365, width: 390, height: 70 };
    await tab.until("the stripe is empty", async () => (await tab.discs(stripe)).area === 0);
    assert.ok((await tab.discs()).area > 0.6 * whole.area);
  });

  await t.test("the toolbar plays, and stays when the phone is turned", async () => {
    await tap("Play");
    await tab.titled(/pile on the CPU$/);
    await tab.until("the discs fall", async () => (await tab.discs()).y > whole.y + 20);
    await tab.page.screenshot({ path: output("phone.png") });
    await tab.page.setViewportSize({ width: 844, height: 390 });
    await tab.shows("the toolbar has moved", { x: 600, y: 340, width: 100, height: 50 }, CHOSEN);
    await tab.page.touchscreen.tap(200, 364);
    await tab.shows("the panel is at the left", { x: 0, y: 0, width: 150, height: 330 }, CHOSEN);
    await tab.page.screenshot({ path: output("phone-turned.png") });
  });
});
