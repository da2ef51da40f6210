// What the site's scripts leave on `window` for each other, and for the figures.

interface Window {
  bookPython: import("./python.js").Python;
}
