// Serves the built site on this machine, and drives it in a tab of headless Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

// SwiftShader draws and computes, so that a machine with no GPU will do.
export const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];
export const NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"];

const VIEWPORT = { width: 1000, height: 720 };
// Clear of the panel, the headline and the legend.
const STAGE = { x: 290, y: 50, width: 710, height: 610 };
// Only a test that fails waits this long, in milliseconds.
const PATIENCE = 120_000;

export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
// Screenshots and snapshots, to look at afterwards.
export const output = (name) => inRepository(`target/web-test/${name}`);

export async function openSite(flags) {
  const server = createServer(sirv(process.env.SHINGLE_SITE)).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: flags });
  return {
    // `preparation` runs in the page ahead of its own scripts. The test fails on any complaint that it has not taken.
    async visit(test, query, preparation = () => {}) {
      const tab = new Tab(await browser.newPage({ viewport: VIEWPORT }));
      test.after(async () => {
        await tab.page.close();
        assert.deepEqual(tab.complaints, []);
      });
      await tab.page.addInitScript(preparation);
      await tab.page.goto(`http://127.0.0.1:${server.address().port}/?${query}`);
      return tab;
    },
    close: () => browser.close(),
  };
}

class Tab {
  complaints = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.complaints.push(error.message));
    // Chromium logs WebGPU's errors as warnings.
    page.on("console", (line) => ["error", "warning"].includes(line.type()) && this.complaints.push(line.text()));
  }

  // Polls until `probe` gives something true, and gives up at the first complaint.
  async until(what, probe) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
      assert.deepEqual(this.complaints, []);
      const found = await probe();
      if (found) return found;
    }
    assert.fail(`never saw that ${what}; the title is "${await this.page.title()}"`);
  }

  titled(pattern) {
    return this.until(`the title matches ${pattern}`, async () => pattern.exec(await this.page.title()));
  }

  async press(key, times = 1) {
    for (let count = 0; count < times; count++) await this.page.keyboard.press(key);
  }

  // The text that the page shows in place of the viewer, and the complaints so far, which are then forgiven.
  async refusal() {
    const alert = this.page.getByRole("alert");
    await alert.waitFor();
    return { text: await alert.innerText(), complaints: this.complaints.splice(0) };
  }

  // The pixels of discs. Walls and the background are greyish.
  async discs() {
    const { data, width } = PNG.sync.read(await this.page.screenshot({ clip: STAGE }));
    const discs = { area: 0, x: 0, y: 0 };
    for (let pixel = 0; 4 * pixel < data.length; pixel++) {
      const [red, green, blue] = [data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2]];
      if (Math.max(red, green, blue) - Math.min(red, green, blue) > 60) {
        discs.area += 1;
        discs.x += pixel % width;
        discs.y += Math.floor(pixel / width);
      }
    }
    return { area: discs.area, x: STAGE.x + discs.x / discs.area, y: STAGE.y + discs.y / discs.area };
  }

  // The discs, once two screenshots agree on them and they are as wanted.
  stillDiscs(what, wanted = () => true) {
    let before;
    return this.until(what, async () => {
      const [earlier, now] = [before, (before = await this.discs())];
      return now.area > 0 && now.area === earlier?.area && now.y === earlier.y && wanted(now) && now;
    });
  }

  async save() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("s")]);
    return download;
  }
}
