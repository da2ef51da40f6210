// Rank the book's sections against a question.

import MiniSearch from "minisearch";

import { termsOf } from "./terms.js";

/** @typedef {Window["bookSections"][number]} Section */

/** A word counts for most in a heading, and for least in code. */
const FIELDS = { title: 2.5, text: 1, page: 0.5, code: 0.25 };
/** These sections ask questions, or name topics, more than they explain them. */
const ASIDE = /\/assignments|\/instructors|\/references|#exercise/;
const ASIDE_WEIGHT = 0.4;
/** The share of an unknown word's letters that may be mistyped. */
const TYPOS = 0.25;

/** @param {Section[]} sections */
export function indexSections(sections) {
  const index = new MiniSearch({
    fields: Object.keys(FIELDS),
    tokenize: (text) => termsOf(text).map(({ term }) => term),
  });
  index.addAll(sections.map((section, id) => ({ ...section, id })));
  /** @param {string} term */
  const isUnknown = (term) => index.search(term, { tokenize: () => [term] }).length === 0;

  /** @param {string} question @returns {{section: Section, terms: Set<string>}[]} best first */
  return (question) => {
    const words = termsOf(question).filter(({ words }) => words.length === 1);
    const unknown = new Set(words.map(({ term }) => term).filter(isUnknown));
    const results = index.search(question, {
      boost: FIELDS,
      boostDocument: (id) => (ASIDE.test(sections[id].address) ? ASIDE_WEIGHT : 1),
      prefix: (term) => unknown.has(term),
      fuzzy: (term) => unknown.has(term) && TYPOS,
    });
    return results.map(({ id, terms }) => ({ section: sections[id], terms: new Set(terms) }));
  };
}
