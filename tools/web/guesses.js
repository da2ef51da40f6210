// A guess is a question with a fold for each choice. Cells that tell the answer wait until it is made.

import { all, button, make } from "./dom.js";

/** Hide cells behind a button, and return the function that shows them.
 * @param {HTMLElement[]} cells @param {boolean} asked whether a guess comes before them */
function veil(cells, asked) {
  const lift = () => {
    cells.forEach((cell) => cell.classList.remove("veiled"));
    cover.remove();
    dispatchEvent(new Event("resize")); // for a pinned figure, which could not be measured
  };
  const show = button(asked ? "Just show me" : "Show the answer", () => {
    lift();
    cells[0].tabIndex = -1;
    cells[0].focus({ preventScroll: true });
  });
  const words = asked ? "The answer is here once you have chosen." : "Make your guess first.";
  const cover = make("div", { className: "veil" }, words, show);
  cells.forEach((cell) => cell.classList.add("veiled"));
  cells[0].before(cover);
  if (cells.some((cell) => cell.querySelector("mark"))) lift(); // a search has led here
  return lift;
}

/** Say of each choice whether it is right, once it is opened. @param {HTMLElement} guess */
function judge(guess) {
  if (!guess.querySelector("details.right")) return; // a matter of opinion
  for (const choice of all(":scope > details", guess)) {
    const verdict = choice.matches(".right") ? "Yes. " : "Not quite. ";
    choice.querySelector("p")?.prepend(make("strong", { className: "guess-verdict" }, verdict));
  }
}

export function prepareGuesses() {
  /** @type {{guess?: HTMLElement, cells: HTMLElement[]}[]} */
  const rounds = [];
  // What lies between two answers, or a heading between a guess and an answer, parts them.
  for (const part of all("article :is(.guess, .tag_answer, h2, h3, div.cell, p:not(.guess *, .cell *, .tag_answer *))")) {
    const round = rounds.at(-1);
    if (part.matches(".guess")) rounds.push({ guess: part, cells: [] });
    else if (round && part.matches(".tag_answer")) round.cells.push(part);
    else if (!round || round.cells.length || part.matches("h2, h3")) rounds.push({ cells: [] });
  }
  for (const { guess, cells } of rounds) {
    if (guess) judge(guess);
    const lift = cells.length ? veil(cells, !!guess) : undefined;
    if (lift) guess?.addEventListener("toggle", lift, { capture: true, once: true });
  }
}
