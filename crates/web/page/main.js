// Checks for WebGPU, then loads the viewer and gives it the page.

const canvas = document.querySelector("canvas");
const notice = document.querySelector("#notice");
let stopped = false;

// The first cause stays, since later ones follow from it.
function stop(heading, text) {
  if (stopped) return;
  stopped = true;
  document.title = heading;
  notice.querySelector("h1").textContent = heading;
  notice.querySelector("p").textContent = text;
  notice.setAttribute("role", "alert");
  notice.hidden = false;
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

  fail(message) {
    console.error(message);
    stop("Shingle has stopped", message);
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

try {
  const obstacle = await whyNoWebGpu();
  if (obstacle) {
    stop("Shingle needs WebGPU", `${obstacle}\n\nThe desktop program, shingle view, shows the same scenes without it.`);
  } else {
    const { default: load, start } = await import("./shingle.js");
    await load();
    start(page, location.search);
  }
} catch (error) {
  page.fail(error.message ?? String(error));
}
