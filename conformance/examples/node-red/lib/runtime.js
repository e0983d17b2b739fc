// Starts the Node-RED runtime with one node's file as its palette, and no editor or server.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const registry = require("@node-red/registry/lib/util");
const runtime = require("@node-red/runtime");
const Node = require("@node-red/runtime/lib/nodes/Node");
const util = require("@node-red/util");

const NODE_SET = { id: "under-test/node", namespace: "under-test/node" };

// Flows are deployed thousands of times and never read back.
const NO_STORAGE = {
  init: async () => {},
  getFlows: async () => [],
  saveFlows: async () => {},
  getCredentials: async () => ({}),
  saveCredentials: async () => {},
  getSettings: async () => ({}),
  saveSettings: async () => {},
};

/** Starts it with the node's message catalogue, and gives its flow manager. */
async function startRuntime(file, userDir) {
  const settings = {
    userDir,
    storageModule: NO_STORAGE,
    credentialSecret: false,
    telemetry: { enabled: false },
    externalModules: { autoInstall: false, palette: { allowInstall: false } },
    logging: { stderr: { level: "warn", handler: () => logToStandardError } },
  };
  fs.writeFileSync(path.join(userDir, "package.json"), "{}");
  util.init(settings);
  runtime.init(settings);
  const started = new Promise((resolve) => util.events.once("flows:started", resolve));
  await runtime.start();
  await started;
  const { dir, name } = path.parse(file);
  const locales = path.join(dir, "locales");
  await util.i18n.registerMessageCatalog(NODE_SET.namespace, locales, `${name}.json`);
  return runtime._.flows;
}

/** Passes on every error and the node's warnings. The runtime's own are about storage. */
function logToStandardError({ level, type, msg }) {
  if (type || level <= util.log.ERROR) console.error("[%s]", type ?? "runtime", msg);
}

/** The same function, of the same arity, but `onThrow` sees what the runtime would swallow. */
function watched(target, onThrow) {
  const trap =
    (call) =>
    (...parts) => {
      try {
        return call(...parts);
      } catch (error) {
        onThrow(error);
        throw error;
      }
    };
  return new Proxy(target, { apply: trap(Reflect.apply), construct: trap(Reflect.construct) });
}

function watchHandlers(onThrow) {
  // A handler keeps its wrapper, so that it can be removed again.
  const wrappers = new WeakMap();
  for (const method of ["on", "removeListener"]) {
    const original = Node.prototype[method];
    Node.prototype[method] = function (event, handler) {
      if (event !== "input" && event !== "close") return original.call(this, event, handler);
      if (!wrappers.has(handler)) wrappers.set(handler, watched(handler, onThrow));
      return original.call(this, event, wrappers.get(handler));
    };
  }
}

/** Adds the node to the palette. `onThrow` gets what its constructor and handlers throw. */
async function loadNode(file, type, onThrow) {
  watchHandlers(onThrow);
  const RED = registry.createNodeApi(NODE_SET);
  const { registerType } = RED.nodes;
  const types = [];
  RED.nodes.registerType = (name, constructor, options) => {
    types.push(name);
    registerType(name, watched(constructor, onThrow), options);
  };
  const exported = require(file);
  const register = exported?.__esModule ? exported.default : exported;
  if (typeof register !== "function") throw new NotANode("it does not export a function of RED");
  await register(RED);
  if (!types.includes(type)) {
    throw new NotANode(`it registers ${JSON.stringify(types)}, not the type "${type}"`);
  }
}

class NotANode extends Error {}

module.exports = { NotANode, loadNode, startRuntime };
