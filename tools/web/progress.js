// Show which exercises are done: in the book's contents, in the page's, and at each heading.

import { answers, exerciseKey, load, save, unsaved } from "./answers.js";
import { all, make } from "./dom.js";

/** @param {string} number */
const isDone = (number) => !!load(exerciseKey(number)).done;
/** @param {Element} element */
const numberOf = (element) => element.textContent?.trim().match(/^Exercise (\w+\.\d+):/)?.[1];

/** @param {() => void} draw now, and whenever an answer changes */
function keepDrawn(draw) {
  answers.addEventListener("change", draw);
  draw();
}

/** @param {HTMLElement} link to a chapter */
function countExercises(link) {
  const page = /** @type {HTMLAnchorElement} */ (link).pathname.replace(/^.*\/|\.html$/g, "");
  const numbers = window.bookExercises[page];
  if (!numbers) return;
  const badge = link.appendChild(make("span", { className: "done-mark", role: "img" }));
  keepDrawn(() => {
    const done = numbers.filter(isDone).length;
    badge.hidden = done === 0;
    badge.textContent = `${done === numbers.length ? "✓ " : ""}${done}/${numbers.length}`;
    badge.ariaLabel = `${done} of ${numbers.length} exercises done`;
  });
}

/** @param {HTMLElement} title a heading, or a link to one */
function tickExercise(title) {
  const number = numberOf(title);
  if (!number) return;
  const tick = make("span", { className: "done-mark", role: "img", ariaLabel: "done" }, "✓");
  title.insertBefore(tick, title.querySelector(".headerlink"));
  keepDrawn(() => (tick.hidden = !isDone(number)));
}

/** The reader ticks off an exercise that the page cannot check. @param {HTMLElement} heading */
function offerTickBox(heading) {
  const [number, section] = [numberOf(heading), heading.parentElement];
  if (!number || !section || section.querySelector(".tag_live")) return;
  const key = exerciseKey(number);
  const box = make("input", { type: "checkbox" });
  const warning = make("span", {}, " (not saved: your browser's storage is full or switched off)");
  box.onchange = () => save(key, { ...load(key), done: box.checked });
  const label = make("label", { className: "done-box" }, box, " I have done this one", warning);
  section.querySelector(".exercise-fold")?.before(label);
  keepDrawn(() => {
    box.checked = isDone(number);
    warning.hidden = !unsaved.has(key);
  });
}

export function showProgress() {
  all("nav.bd-links a.reference").forEach(countExercises);
  all("article h3").forEach(offerTickBox);
  all("article h3, nav.page-toc a").forEach(tickExercise);
}
