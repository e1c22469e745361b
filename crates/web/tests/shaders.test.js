// Chromium's WGSL compiler is stricter than wgpu's. The page compiles every pass that the library lists.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { after, test } from "node:test";

import { HEADLINE, SOFTWARE_WEBGPU, WARNING, inRepository, openSite, output } from "./tab.js";

const site = await openSite(SOFTWARE_WEBGPU);
after(site.close);

function shaderFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return shaderFiles(path);
    return /\.w(gs|es)l$/.test(path) ? [{ path, code: readFileSync(path, "utf8") }] : [];
  });
}

// Passes the adapter off as hardware, on which the page compiles every pass at once. With `hollow` in the address, the
// solver's modules are checked, but its pipelines, which are slow to make, are left empty.
function recordShaders() {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  const { createShaderModule } = GPUDevice.prototype;
  window.shaders = [];
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    const { label, code } = descriptor;
    const checked = createShaderModule.call(this, descriptor);
    const isHollow = location.search.includes("hollow") && label?.startsWith("solve");
    const empty = { label, code: `@compute @workgroup_size(1) fn ${label}() {}` };
    const module = isHollow ? createShaderModule.call(this, empty) : checked;
    window.shaders.push({ module, checked, code, entries: [] });
    return module;
  };
  for (const method of ["createComputePipeline", "createRenderPipeline"]) {
    const create = GPUDevice.prototype[method];
    GPUDevice.prototype[method] = function (descriptor) {
      for (const stage of ["compute", "vertex", "fragment"].filter((stage) => descriptor[stage])) {
        const shader = window.shaders.find(({ module }) => module === descriptor[stage].module);
        shader.entries.push(descriptor[stage].entryPoint ?? `the only ${stage}`);
      }
      return create.call(this, descriptor);
    };
  }
}

async function assertAllCompile(t, query, otherFolder) {
  const tab = await site.visit(t, `${query}&bodies=100&backend=gpu&paused`, recordShaders);
  await tab.titled(/on the GPU/);
  await tab.stillDiscs("discs are drawn");
  const compiled = await tab.page.evaluate(() => {
    const verdict = async ({ checked, code, entries }) => {
      const { messages } = await checked.getCompilationInfo();
      return { code, entries, messages: messages.map((message) => message.message) };
    };
    return Promise.all(window.shaders.map(verdict));
  });
  assert.deepEqual(compiled.flatMap((shader) => shader.messages), []);

  const all = ["shaders", "crates/viewer/src"].map(inRepository).flatMap(shaderFiles);
  const files = all.filter(({ path }) => !path.includes(otherFolder));
  let entryPoints = 0;
  for (const { path, code } of files) {
    // The library's passes are linked from the declarations that they use.
    const users = path.endsWith(".wesl") ? compiled : compiled.filter((shader) => shader.code.includes(code));
    assert.ok(users.length > 0, `${path} was not compiled`);
    const entries = users.flatMap((shader) => shader.entries);
    for (const [, stage, name] of code.matchAll(/@(compute|vertex|fragment)\b.*?\bfn (\w+)/gs)) {
      assert.ok(entries.includes(name) || entries.includes(`the only ${stage}`), `${name} in ${path} has no pipeline`);
      entryPoints += 1;
    }
  }
  assert.ok(entryPoints > 0);
  t.diagnostic(`${files.length} files and ${entryPoints} entry points, in ${compiled.length} modules`);
}

test("every 2D shader file compiles with no message, and every entry point becomes a pipeline", (t) =>
  assertAllCompile(t, "scene=pile", "/dim3/"));

test("so does every 3D one", (t) => assertAllCompile(t, "scene=bed3d&hollow", "/dim2/"));

// Passes the adapter off as hardware, and puts a barrier in non-uniform control flow into a pass that no step runs.
// The solver, which is slow to compile, is left empty.
function spoilAPass() {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  const { createShaderModule } = GPUDevice.prototype;
  const flaw = `@compute @workgroup_size(8)
    fn flawed(@builtin(local_invocation_index) index: u32) { if index > 0 { workgroupBarrier(); } }`;
  GPUDevice.prototype.createShaderModule = function ({ label, code }) {
    if (label?.startsWith("solve")) code = `@compute @workgroup_size(1) fn ${label}() {}`;
    if (label === "cast_probes" && !location.search.includes("sound")) code += flaw;
    return createShaderModule.call(this, { label, code });
  };
}

test("a refused pass stops a page that asks for the GPU, with a link to the CPU", async (t) => {
  const tab = await site.visit(t, "bodies=100&backend=gpu&paused", spoilAPass);
  assert.match((await tab.refusal()).text, /cannot compile the pass cast_probes.*uniform control flow/s);
  await tab.follow("Try it on the CPU");
  await tab.titled(/avalanche on the CPU/);
});

test("with the backend on auto, a GPU that refuses a pass is named, and the CPU steps", async (t) => {
  await t.test("sound", async (t) => (await site.visit(t, "bodies=100&paused&sound", spoilAPass)).titled(/on the GPU/));
  const tab = await site.visit(t, "bodies=100&paused", spoilAPass);
  await tab.titled(/on the CPU/);
  await tab.shows("the page says so", HEADLINE, WARNING);
  await tab.page.screenshot({ path: output("refused-pass.png") });
  await tab.press("b");
  await tab.press(".");
  await tab.titled(/on the CPU, paused at step 1$/);
});
