// What a cell printed, and the verdicts of the checks in it.

import { all, make } from "./dom.js";
import { bringToLife } from "./figures.js";
import { markScrolling } from "./scrolling.js";

/** How a check's line begins, and the class that colours it. */
const VERDICTS = { "Correct.": "correct", "Not quite:": "wrong", "Not yet:": "blank" };

/** @param {string} line */
function verdictOf(line) {
  return Object.entries(VERDICTS).find(([start]) => line.startsWith(start))?.[1];
}

/** Did a check run, and did every check pass? @param {string} printed */
export function passed(printed) {
  const verdicts = printed.split("\n").map(verdictOf).filter(Boolean);
  return verdicts.length > 0 && verdicts.every((verdict) => verdict === "correct");
}

export class Output {
  printed = "";
  #text = make("pre", { className: "printed" });
  #error = make("pre", { className: "error" });
  #figures = make("div");
  element = make("div", { className: "live-output mathjax_ignore" }, this.#text, this.#error, this.#figures);

  constructor() {
    this.element.setAttribute("aria-live", "polite");
  }

  clear() {
    this.printed = this.#text.textContent = this.#error.textContent = this.#figures.textContent = "";
  }

  /** Show text as it arrives. @param {string} text */
  print(text) {
    this.printed += text;
    this.#text.append(text);
  }

  /**
   * Pick out the verdicts, now that every line is whole.
   * @param {string} error @param {string[]} figures as markup, in which Python has escaped all text
   */
  finish(error, figures) {
    const lines = this.printed.split(/(?<=\n)/).filter(Boolean);
    const dress = (/** @type {string} */ line) => {
      const verdict = verdictOf(line);
      return verdict ? make("span", { className: `verdict ${verdict}` }, line) : line;
    };
    this.#text.replaceChildren(...lines.map(dress));
    this.#error.textContent = error;
    this.#figures.innerHTML = figures.join("");
    all(".hands-on", this.#figures).forEach(bringToLife);
    markScrolling();
  }
}
