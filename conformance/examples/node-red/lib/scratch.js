// The runtime's `userDir`: a temporary folder for each process.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const remove = (entry) => fs.rmSync(entry, { recursive: true, force: true });

function makeScratch() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "quorumkit-node-red-"));
  process.on("exit", () => remove(folder));
  return folder;
}

/** Removes what a node left. Shared folders stay, since it may make them only once. */
function sweep(folder, id) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const inner = path.join(folder, entry.name);
    if (entry.isDirectory() && !entry.name.includes(id)) sweep(inner, id);
    else remove(inner);
  }
}

module.exports = { makeScratch, sweep };
