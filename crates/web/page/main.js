// Checks for WebGPU, then loads the viewer and gives it the page.

const canvas = document.querySelector("canvas");
const notice = document.querySelector("#notice");
let stopped = false;

// A link to this page, with its query changed by `edit`.
function link(textContent, edit = () => {}) {
  const address = new URL(location.href);
  // With a fragment, the browser would not load the page again.
  address.hash = "";
  edit(address);
  return Object.assign(document.createElement("a"), { href: address, textContent });
}

const again = () => link("Try again");
const onTheCpu = () => link("Try it on the CPU", (address) => address.searchParams.set("backend", "cpu"));
const afresh = () => link("Open the default scene", (address) => (address.search = ""));

const FAILURES = {
  address: (problem) => ({
    heading: "This address has a mistake",
    text: `In the address, ${problem}.`,
    links: [afresh],
  }),
  download: (details) => ({
    heading: "Shingle did not finish loading",
    text: "Its download was cut off or damaged. Check the connection, and try again.",
    links: [again],
    details,
  }),
  webGpu: (obstacle) => ({
    heading: "Shingle needs WebGPU",
    text: `${obstacle}\n\nThe desktop program, shingle view, shows the same scenes without it.`,
    links: [again],
  }),
  refusal: (details) => ({
    heading: "The browser refused Shingle the GPU",
    text: "The page needs it to draw. Close other tabs that use graphics, or restart the browser, and try again.",
    links: [again],
    details,
  }),
  device: (text) => ({ heading: "Shingle has stopped", text, links: [again, onTheCpu] }),
  other: (text) => ({ heading: "Shingle has stopped", text, links: [again, afresh] }),
};

// The first cause stays, since later ones follow from it.
function stop({ heading, text, links, details = "" }) {
  if (stopped) return;
  stopped = true;
  document.title = heading;
  notice.querySelector("h1").textContent = heading;
  notice.querySelector("p").textContent = text;
  notice.querySelector("nav").replaceChildren(...links.map((make) => make()));
  notice.querySelector("pre").textContent = details;
  notice.querySelector("details").hidden = !details;
  notice.setAttribute("role", "alert");
  notice.hidden = false;
  // Otherwise it would keep the keyboard from the links.
  canvas.inert = true;
}

const page = {
  canvas,

  setTitle(title) {
    if (stopped) return;
    document.title = title;
    if (!notice.hidden) canvas.focus();
    notice.hidden = true;
  },

  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    // Nothing says when the browser has read it.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  get query() {
    return location.search;
  },

  set query(search) {
    try {
      history.replaceState(history.state, "", Object.assign(new URL(location.href), { search }));
    } catch {
      // Safari throws when it changes too often, and a sandboxed frame always does. The scene goes on without.
    }
  },

  fail(cause, message) {
    console.error(message);
    stop(FAILURES[cause](message));
  },
};

async function whyNoWebGpu() {
  if (!isSecureContext) {
    return "Browsers offer it only to pages from https:// or from localhost. Open this page from one of those.";
  }
  if (!navigator.gpu) {
    return "This browser does not have it. Update the browser, or try a current Chrome or Edge.";
  }
  if (!(await navigator.gpu.requestAdapter())) {
    return "This browser has it, but offers no GPU. Turn on its graphics acceleration, or update the graphics driver.";
  }
  return null;
}

// The canvas swallows every key that reaches it, and these are the browser's own.
addEventListener(
  "keydown",
  (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isShortcut || /^F\d+$/.test(event.key)) event.stopPropagation();
  },
  { capture: true },
);

async function download() {
  try {
    const viewer = await import("./shingle.js");
    await viewer.default();
    return viewer;
  } catch (error) {
    page.fail("download", String(error));
    return null;
  }
}

try {
  const obstacle = await whyNoWebGpu();
  if (obstacle) stop(FAILURES.webGpu(obstacle));
  else (await download())?.start(page, location.search);
} catch (error) {
  page.fail("other", error.message ?? String(error));
}
