// The script of every page. It runs before the page's body, so figures can count on bookPython.

import { Python } from "./python.js";

window.bookPython = new Python();
