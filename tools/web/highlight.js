// Mark the words of a search: in its results, and on the page that a result opens.

import { make } from "./dom.js";

/** A word, as terms.js reads one. */
const WORD = /[\p{L}\p{N}]+/gu;
/** The part of a result's address that lists the words to mark. */
export const PARAMETER = "words";
const NOT_PROSE = ".math, .exercise-fold, .live-bar, .hands-on, script, style";

/** @param {Text} node @param {Set<string>} words in lower case */
export function markWords(node, words) {
  const found = [...node.data.matchAll(WORD)].filter(([word]) => words.has(word.toLowerCase()));
  for (const { 0: word, index } of found.reverse()) {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    range.surroundContents(make("mark"));
  }
}

/** Mark the words in the section that a search led to. @param {HTMLElement} article */
export function highlightOnArrival(article) {
  const words = new URLSearchParams(location.search).get(PARAMETER)?.split(" ");
  if (!words) return;
  const target = document.getElementById(location.hash.slice(1)) ?? article;
  // An entry of the glossary or the API is a term, and the definition after it.
  const parts = target.matches("dt") ? [target, target.nextElementSibling ?? target] : [target];
  /** @type {Text[]} */
  const nodes = [];
  for (const part of parts) {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  }
  for (const node of nodes) {
    if (!node.parentElement?.closest(NOT_PROSE)) markWords(node, new Set(words));
  }
}
