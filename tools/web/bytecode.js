// Run tools/live/bytecode.py in Pyodide, under Node.js: node bytecode.js NUMPY_WHEEL FOLDER

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { loadPyodide } from "pyodide";

const [wheel, folder] = argv.slice(2);
const pyodide = await loadPyodide();
pyodide.FS.writeFile("numpy.whl", readFileSync(wheel));
pyodide.FS.writeFile("bytecode.py", readFileSync(new URL("../live/bytecode.py", import.meta.url)));
pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "zip");

const { repack } = pyodide.pyimport("bytecode");
const library = pyodide.runPython("import os, zipfile; os.path.dirname(zipfile.__path__[0])");
repack(library, "python_stdlib.zip", false);
repack("numpy.whl", "numpy.zip", true);
for (const name of ["python_stdlib.zip", "numpy.zip"]) {
  writeFileSync(join(folder, name), pyodide.FS.readFile(name));
}
