// An adapter for the profile `sensor`, which runs a Node-RED node on the real runtime.
//
//     quorumkit run --exec "node adapter.js path/to/sensor-consensus.js"
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const { inspect, parseArgs } = require("node:util");
const { dependencies } = require("./package.json");

const FEATURES = ["boolean", "commands", "staleness", "heartbeat", "persistence"];
const USAGE = `usage: node adapter.js [--features ${FEATURES.join(",")}] NODE_FILE`;

// Standard output is the protocol's alone, whatever the node prints.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

function giveUp(reason) {
  console.error(`node-red adapter: ${reason}`);
  process.exit(2);
}

function parseCommandLine() {
  try {
    const options = { features: { type: "string", default: FEATURES.join(",") } };
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return giveUp(`${error.message}\n${USAGE}`);
  }
}

function readArguments() {
  const { values, positionals } = parseCommandLine();
  if (positionals.length !== 1) giveUp(`give the path of one node's file\n${USAGE}`);
  const features = values.features.split(",").filter(Boolean);
  const unknown = features.find((feature) => !FEATURES.includes(feature));
  if (unknown) giveUp(`there is no feature "${unknown}"\n${USAGE}`);
  const file = path.resolve(positionals[0]);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    giveUp(`${file} is not a file. Give the path of the node's .js file.`);
  }
  return { file, features };
}

function checkDependencies() {
  for (const name of Object.keys(dependencies)) {
    try {
      require.resolve(name);
    } catch {
      giveUp(`${name} is not installed. Run: npm ci --prefix "${__dirname}"`);
    }
  }
}

/** The name and version of the Node-RED package that holds the file, else the file's name. */
function identify(file) {
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    const manifest = path.join(folder, "package.json");
    const { name, version, "node-red": nodes } = fs.existsSync(manifest) ? require(manifest) : {};
    if (name && nodes) return { name, version };
    if (folder === path.dirname(folder)) return { name: path.parse(file).name };
  }
}

function openBench(file) {
  const { Bench } = require("./lib/bench.js");
  const { NotANode } = require("./lib/runtime.js");
  return Bench.open(file).catch((error) =>
    giveUp(
      `${file} cannot be loaded: ${error instanceof NotANode ? error.message : inspect(error)}`,
    ),
  );
}

async function main() {
  const { file, features } = readArguments();
  checkDependencies();
  const bench = await openBench(file);
  const hello = {
    protocol: 1,
    implementation: { ...identify(file), language: "javascript" },
    profiles: { sensor: { features } },
  };
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { cmd, id, steps } = JSON.parse(line);
    const reply = cmd === "hello" ? hello : { id, ...(await bench.run(steps)) };
    write(`${JSON.stringify(reply)}\n`);
  }
  // The node may hold a handle that would keep the process alive.
  write("", () => process.exit(0));
}

// Exiting, unlike dying of the signal, removes the scratch folder.
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.stdout.on("error", () => process.exit(1));
main().catch((error) => giveUp(error.stack));
