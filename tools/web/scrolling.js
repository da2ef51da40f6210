// Whatever is wider than the page scrolls by itself. Show that it does, and let the keyboard reach it.

import { all } from "./dom.js";

const BOXES = "pre, .math, .output, .output div, .pst-scrollable-table-container, dt.sig";

/** @param {HTMLElement} box */
function mark(box) {
  const beyond = box.scrollWidth - box.clientWidth;
  const scrolls = beyond > 1 && getComputedStyle(box).overflowX !== "visible";
  if (scrolls) box.tabIndex = 0;
  box.classList.toggle("more-right", scrolls && box.scrollLeft < beyond - 1);
}

export function markScrolling() {
  const boxes = all(`.bd-article :is(${BOXES})`);
  const markAll = () => boxes.forEach(mark);
  const observer = new ResizeObserver((changes) => {
    for (const { target } of changes) mark(/** @type {HTMLElement} */ (target));
  });
  for (const box of boxes) {
    observer.observe(box);
    box.addEventListener("scroll", () => mark(box));
  }
  document.addEventListener("toggle", markAll, true);
  // A formula can grow wider, when its fonts arrive, in a box that keeps its size.
  document.fonts.addEventListener("loadingdone", markAll);
}
