// The file that Python starts from: see bundle.py. compile.mjs and worker.js both read it.

/** A bundle's files, by name.
 * @param {Uint8Array} bundle @returns {Map<string, Uint8Array>} */
export function unpack(bundle) {
  let end = bundle.indexOf("\n".charCodeAt(0)) + 1;
  const files = new Map();
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bundle.subarray(0, end)))) {
    files.set(name, bundle.subarray(end, end + size));
    end += size;
  }
  return files;
}

/** Give Python our packages' files. A fresh Python imports them; a snapshot has them imported.
 * @param {any} python @param {Map<string, Uint8Array>} files
 * @param {(FS: any, path: string, bytes: Uint8Array) => void} place @param {boolean} isFresh */
export function loadCourse(python, files, place, isFresh) {
  for (const [name, bytes] of files) {
    if (/^(course|files)\//.test(name)) place(python.FS, `/${name}`, bytes);
  }
  python.FS.mkdirTree("/files");
  if (!isFresh) return;
  const text = (/** @type {string} */ name) => new TextDecoder().decode(files.get(name));
  python.runPython(`exec(${JSON.stringify(text("warm_up.py"))}, {})`);
  python.runPython(`import sys; sys.path.insert(0, "/course")`);
  python.runPython(text("course/autograder/site/browser/start.py"));
}
