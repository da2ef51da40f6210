// On a wide screen the page's sections are listed under its entry in the book's contents.

import { all, make } from "./dom.js";

// A section is the current one once its top is above this share of the window's height.
const READING_LINE = 0.4;

export function showOutline() {
  const entries = all("nav.page-toc .toc-h2 > a").map((link) => {
    const { hash, childNodes } = /** @type {HTMLAnchorElement} */ (link.cloneNode(true));
    return make("a", { href: hash }, ...childNodes);
  });
  if (!entries.length) return;
  const list = make("ul", { className: "outline" }, ...entries.map((link) => make("li", {}, link)));
  all("nav.bd-links li.current").at(-1)?.append(list);
  /** @param {HTMLAnchorElement} link */
  const topOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)))?.getBoundingClientRect().top;
  const mark = () => {
    const current = entries.findLast((link) => (topOf(link) ?? Infinity) < READING_LINE * innerHeight);
    for (const link of entries) link.ariaCurrent = link === current ? "location" : null;
  };
  addEventListener("scroll", mark, { passive: true });
}
