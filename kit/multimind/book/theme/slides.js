// Presenting the slides, one at a time. A slide is laid out at 960 by 540, and zoomed to the window.

addEventListener("DOMContentLoaded", () => {
  const slides = [...document.querySelectorAll(".slide")];
  if (!byId("present")) return;
  let place = 0;
  const show = (to) => {
    place = Math.max(0, Math.min(slides.length - 1, to));
    slides.forEach((slide, i) => slide.classList.toggle("now", i === place));
    root.style.setProperty("--zoom", Math.min(innerWidth / 960, innerHeight / 540));
  };
  byId("present").onclick = () => { root.classList.add("presenting"); show(place); };
  addEventListener("resize", () => show(place));
  addEventListener("keydown", (event) => {
    if (!root.classList.contains("presenting")) return;
    if (event.key === "Escape") { root.classList.remove("presenting"); slides[place].scrollIntoView(); }
    const inToy = event.target.matches("multimind-replay, multimind-toy");
    const move = { PageDown: 1, PageUp: -1, ...(!inToy && { ArrowRight: 1, ArrowLeft: -1, " ": 1 }) }[event.key];
    if (move) { event.preventDefault(); show(place + move); }
  });
  for (const slide of slides) slide.querySelector("h2").onclick = (event) => {
    if (root.classList.contains("presenting")) show(place + (event.clientX < innerWidth / 4 ? -1 : 1));
  };
});
