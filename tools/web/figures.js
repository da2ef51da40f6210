// Start Python as the reader reaches for a hands-on figure, so that it is ready for the first drag.

import { all } from "./dom.js";

export function prepareFigures() {
  const python = window.bookPython;
  // live.css dims a figure that is waiting for Python.
  python.addEventListener("change", () => (document.documentElement.dataset.python = python.state));
  for (const figure of all(".hands-on")) {
    figure.addEventListener("focusin", () => python.warmUp());
    // Not pointerenter, which also fires when a figure scrolls under a mouse that is at rest.
    figure.addEventListener("pointermove", ({ pointerType, movementX, movementY }) => {
      if (pointerType === "mouse" && (movementX || movementY)) python.warmUp();
    });
  }
}
