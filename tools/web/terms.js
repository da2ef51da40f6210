// Turn text into the terms that the search compares, in the book and in a question alike.

import { stemmer } from "stemmer";

/** Words that say nothing of what a question is about. */
const STOP_WORDS = new Set(
  `a about an and any are as at be been between but by can could did do does doing don for from get
  had has have how i if in into is it its just make me more my of on or our s should so some t than
  that the their them then there these they this to us use versus vs was we were what when where
  which who why will with would you your`
    .split(/\s+/),
);
/** @type {Map<string, string>} */
const stems = new Map();

/** @param {string} word */
function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmer(word.replace(/iz(?=e|a|i)/, "is")));
  return /** @type {string} */ (stems.get(word));
}

/**
 * List each term with the words that it came from. Two words that stand together also make one
 * term, so a phrase counts for more, and "endspan", "end span" and "end_span" find each other.
 * @param {string} text
 * @returns {{term: string, words: string[]}[]}
 */
export function termsOf(text) {
  const words = text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.flatMap((word, index) => {
    if (STOP_WORDS.has(word)) return [];
    const before = words[index - 1];
    const single = { term: stem(word), words: [word] };
    if (!before || STOP_WORDS.has(before)) return [single];
    return [single, { term: stem(before) + stem(word), words: [before, word] }];
  });
}
