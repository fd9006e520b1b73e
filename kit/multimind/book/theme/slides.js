// Presenting the slides, one at a time. A slide is laid out at 960 by 540, and zoomed to the window.

addEventListener("DOMContentLoaded", () => {
  const slides = [...document.querySelectorAll(".slide")];
  if (!byId("present")) return;
  let place = 0;
  const show = (to) => {
    place = Math.max(0, Math.min(slides.length - 1, to));
    slides.forEach((slide, i) => slide.classList.toggle("now", i === place));
    byId("place").value = `${place + 1} of ${slides.length}`;
    root.style.setProperty("--zoom", Math.min(innerWidth / 960, (innerHeight - byId("remote").offsetHeight) / 540));
  };
  const back = () => show(place - 1), on = () => show(place + 1);
  const notes = () => root.classList.toggle("with-notes");
  const leave = () => { root.classList.remove("presenting"); slides[place].scrollIntoView(); };
  byId("present").onclick = () => { root.classList.add("presenting"); show(place); };
  for (const [id, action] of Object.entries({ back, on, notes, leave })) byId(id).onclick = action;
  addEventListener("resize", () => show(place));
  addEventListener("keydown", (event) => {
    if (!root.classList.contains("presenting")) return;
    const control = event.composedPath()[0];  // a slider keeps its arrows, and a button its space bar
    const arrows = control.matches("input[type=range], select") ? {} : { ArrowRight: on, ArrowLeft: back };
    const space = control.matches("button, input") ? {} : { " ": on };
    const action = { PageDown: on, PageUp: back, Escape: leave, n: notes, ...arrows, ...space }[event.key];
    if (action && !event.ctrlKey && !event.metaKey) { event.preventDefault(); action(); }
  });
});
