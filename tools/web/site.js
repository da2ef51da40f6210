// Where the site's own files are, whatever folder or address it is read from.

const script = /** @type {HTMLScriptElement} */ (document.currentScript);

/** The folder that holds the scripts. */
export const SCRIPTS = new URL(".", script.src);
/** The top of the site. */
export const ROOT = new URL("../..", SCRIPTS);
export const FROM_FILE = location.protocol === "file:";
