// Serves the built site on this machine, and drives it in a tab of headless Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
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

// A screen's `stage` is clear of the controls, the headline and the legend.
const MONITOR = { viewport: { width: 1000, height: 720 }, stage: { x: 290, y: 50, width: 710, height: 610 } };
export const PHONE = {
  viewport: { width: 390, height: 844 },
  stage: { x: 0, y: 50, width: 390, height: 680 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};
export const HEADLINE = { x: 290, y: 0, width: 710, height: 50 };
export const WARNING = [254, 190, 84];
// In milliseconds. SwiftShader may take half of it to compile every pass.
const PATIENCE = 300_000;

export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
// Screenshots and snapshots, to look at afterwards.
export const output = (name) => inRepository(`target/web-test/${name}`);

export async function openSite(flags, { stage, ...screen } = MONITOR) {
  const [files, cuts] = [sirv(process.env.SHINGLE_SITE), new Set()];
  const server = createServer((request, response) => {
    if (!cuts.delete(request.url)) return files(request, response);
    const bytes = readFileSync(process.env.SHINGLE_SITE + request.url);
    const type = request.url.endsWith(".js") ? "text/javascript" : "application/wasm";
    response.writeHead(200, { "content-length": bytes.length, "content-type": type });
    response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  // An emulated scale alone does not reach the canvas's size in device pixels.
  const args = [...flags, `--force-device-scale-factor=${screen.deviceScaleFactor ?? 1}`];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  return {
    // The next download of this file stops half way.
    cutOff: (path) => cuts.add(path),
    // `preparation` runs in the page ahead of its own scripts. The test fails on any complaint that it has not taken.
    async visit(test, query, preparation = () => {}) {
      const tab = new Tab(await browser.newPage(screen), stage);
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

  constructor(page, stage) {
    this.page = page;
    this.stage = stage;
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

  // Follows one of a refusal's links.
  follow(name) {
    return this.page.getByRole("link", { name }).click();
  }

  // The number, the middle and the extent of the pixels in `clip` whose red, green and blue are wanted.
  async pixels(clip, isWanted) {
    const { data, width } = PNG.sync.read(await this.page.screenshot({ clip, scale: "css" }));
    const found = { area: 0, x: 0, y: 0, left: Infinity, right: -Infinity };
    for (let pixel = 0; 4 * pixel < data.length; pixel++) {
      if (!isWanted(data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2])) continue;
      const [x, y] = [clip.x + (pixel % width), clip.y + Math.floor(pixel / width)];
      found.area += 1;
      found.x += x;
      found.y += y;
      found.left = Math.min(found.left, x);
      found.right = Math.max(found.right, x);
    }
    return { ...found, x: found.x / found.area, y: found.y / found.area };
  }

  // Waits until some pixels in `clip` have just this colour.
  shows(what, clip, colour) {
    const matches = (...pixel) => pixel.every((channel, index) => Math.abs(channel - colour[index]) < 8);
    return this.until(what, () => this.pixels(clip, matches).then((found) => found.area > 0 && found));
  }

  // The pixels of discs. Walls and the background are greyish.
  discs(clip = this.stage) {
    return this.pixels(clip, (...colour) => Math.max(...colour) - Math.min(...colour) > 60);
  }

  // Lets the page draw, so that it sees what came before apart from what comes next.
  frames(count = 3) {
    return this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  async click({ x, y }) {
    await this.page.mouse.move(x, y);
    await this.frames();
    await this.page.mouse.click(x, y);
    await this.frames();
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

  async snapshot() {
    return readFileSync(await (await this.save()).path());
  }
}
