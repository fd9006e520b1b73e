// A lecture, on reveal.js. Without that, its slides stay one below another, with their notes.

// Shrinks what a slide holds, until it fits.
function fitSlide(slide) {
  const box = slide.firstElementChild;
  for (let zoom = 1; zoom > 0.5; zoom -= 0.03) {
    box.style.zoom = zoom;
    box.querySelectorAll(".equation > div").forEach(fitEquation);
    if (slide.scrollHeight <= slide.clientHeight && box.scrollWidth <= box.clientWidth + 1) return;
  }
}

// On an upright screen a slide is upright too, so that its words stay large enough to read.
// A receiver is a preview on the presenter's screen.
function slideSize() {
  const isUpright = root.classList.toggle("upright", innerWidth < innerHeight && !location.search.includes("receiver"));
  const size = isUpright ? { width: 540, height: Math.round(540 * innerHeight / innerWidth) } : { width: 960, height: 540 };
  for (const side in size) root.style.setProperty(`--slide-${side}`, `${size[side]}px`);
  return size;
}

async function present() {
  const beside = (name) => `play/${RUNTIME.modules["reveal.js"].replace(/[^/]*$/, name)}`;
  const style = new Promise((onload, onerror) => document.head.prepend(Object.assign(make("link"), { rel: "stylesheet", href: beside("reveal.css"), onload, onerror })));
  await Promise.all([style, loadScript(beside("reveal.js")), loadScript(beside("notes.js"))]);
  document.querySelectorAll(".slide ol > li").forEach((step) => step.classList.add("fragment"));
  document.querySelectorAll("multimind-toy, multimind-replay").forEach((toy) => { toy.dataset.preventSwipe = ""; });
  root.classList.add("presenting");
  // A control keeps its own keys. A clicker's keys always turn the slide.
  const keyboardCondition = (event) => event.key.startsWith("Page") || !event.composedPath()[0].matches(event.key === " " ? "input, select, button" : "input, select");
  await Reveal.initialize({
    ...slideSize(), keyboardCondition, plugins: [RevealNotes],
    margin: 0, maxScale: 10, center: false, hash: true, slideNumber: "c/t", transition: "none", scrollActivationWidth: null,
  });
  const fit = () => fitSlide(Reveal.getCurrentSlide());
  Reveal.on("slidechanged", fit);
  addEventListener("resize", () => { Reveal.configure(slideSize()); fit(); });
  document.querySelector(".slides").addEventListener("load", fit, true);
  fit();
  Object.assign(byId("presenter"), { hidden: false, onclick: () => Reveal.getPlugin("notes").open() });
}

addEventListener("DOMContentLoaded", () => {
  for (const code of document.querySelectorAll(".slide pre")) {
    code.style.setProperty("--columns", Math.max(...code.textContent.split("\n").map((line) => line.length)));
  }
  if (root.classList.contains("paper")) addEventListener("load", () => document.querySelectorAll(".slide").forEach(fitSlide));
  else if (byId("presenter") && RUNTIME) present();
  else byId("presenter")?.after(" To present this, run “multimind runtime” and build the book again.");
});
