// An adapter for the profile `quorum`, over the vote tools of @claude-flow/cli.
//
//     quorumkit run --exec "node adapter.js"

import fs from "node:fs";
import { register } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { Hive } from "./hive.js";

const PACKAGE = "@claude-flow/cli";
const HERE = path.dirname(fileURLToPath(import.meta.url));
const MANIFEST = path.join(HERE, "node_modules", PACKAGE, "package.json");
const INSTALL = `npm install --ignore-scripts --omit=optional --prefix "${HERE}"`;

if (!fs.existsSync(MANIFEST)) {
  console.error(`${PACKAGE} is not installed. Run: ${INSTALL}`);
  process.exit(2);
}

const HELLO = {
  protocol: 1,
  implementation: {
    name: PACKAGE,
    version: JSON.parse(fs.readFileSync(MANIFEST, "utf8")).version,
    language: "javascript",
  },
  profiles: {
    quorum: { choices: { electorate: "live", rejection: "symmetric", revote: "refuse" } },
  },
};

// The package keeps its state in files under the working directory.
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "quorumkit-claude-flow-"));
const remove = (folder) => fs.rmSync(folder, { recursive: true, force: true });
process.on("exit", () => remove(scratch));
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.env.CLAUDE_FLOW_CWD = scratch;
process.chdir(scratch);

register("./no-memory-bridge.js", import.meta.url);
const { hiveMindTools } = await import(`${PACKAGE}/dist/src/mcp-tools/hive-mind-tools.js`);

async function run({ id, steps }) {
  remove(path.join(scratch, ".claude-flow"));
  const hive = new Hive(hiveMindTools);
  try {
    const results = [];
    for (const step of steps) results.push(await hive.perform(step));
    return { id, results };
  } catch (error) {
    return { id, fault: String(error.stack) };
  }
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const reply = request.cmd === "hello" ? HELLO : await run(request);
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
