// Runs scenarios: each deploys a flow with one new node, and records what that node sends.
"use strict";

const { inspect } = require("node:util");
const context = require("@node-red/runtime/lib/nodes/context");
const { hooks } = require("@node-red/util");
const { Clock, settle } = require("./clock.js");
const { loadNode, startRuntime } = require("./runtime.js");
const { makeScratch, sweep } = require("./scratch.js");
const { TYPE, toProperties } = require("./settings.js");

const TAB = { id: "tab", type: "tab", label: "quorumkit" };
// The runtime drops what is sent to an output with no wire.
const WIRES = [["trigger"], ["release"], ["query"], ["events"]];
// A scenario needs at most 5,000 timer events, and few of those send more than once.
const MOST_SENDS = 20_000;

class Bench {
  #clock;
  #userDir = makeScratch();
  #flows;
  #scenarios = 0;
  #id;
  #givenIds = new Set();
  #sends = [];
  #thrown = [];

  /** A bench for the node in this file. A process can have only one. */
  static async open(file) {
    const bench = new Bench();
    const onThrow = (error) => void bench.#thrown.push(error);
    bench.#flows = await startRuntime(file, bench.#userDir);
    // The runtime needs real timers to start. The node must never see them.
    bench.#clock = new Clock();
    await bench.#clock.inNoTime(loadNode(file, TYPE, onThrow));
    process.on("uncaughtException", onThrow).on("unhandledRejection", onThrow);
    hooks.add("onSend", (events) => bench.#record(events));
    return bench;
  }

  /** `{ results }`, or `{ fault }` when the node threw. */
  async run(steps) {
    this.#id = (++this.#scenarios).toString(16).padStart(16, "0");
    this.#givenIds = new Set(steps.map((step) => step.msg?._msgid));
    this.#clock.reset();
    try {
      const results = [];
      for (const step of steps) results.push(await this.#perform(step));
      return { results };
    } catch (error) {
      return { fault: inspect(error) };
    } finally {
      await this.#removeNode();
    }
  }

  async #perform(step) {
    this.#sends = [];
    await this.#cause(step);
    await settle();
    await this.#clock.advance(0);
    if (this.#thrown.length > 0) throw this.#thrown[0];
    return { sends: this.#sends };
  }

  async #cause(step) {
    switch (step.op) {
      case "configure":
        return this.#deploy([TAB, this.#node(step.config)]);
      case "input":
        return this.#flows.get(this.#id).receive(step.msg);
      case "advance":
        return this.#clock.advance(step.ms, () => this.#thrown.length > 0);
      case "restart":
        await this.#clock.inNoTime(this.#flows.stopFlows());
        await this.#clock.advance(step.downtime_ms);
        return this.#flows.startFlows();
      default:
        throw new Error(`the adapter knows no operation "${step.op}"`);
    }
  }

  #node(config) {
    return { id: this.#id, type: TYPE, z: TAB.id, name: "", wires: WIRES, ...toProperties(config) };
  }

  #deploy(nodes) {
    const [muteLog, forceStart] = [true, true];
    return this.#clock.inNoTime(this.#flows.setFlows(nodes, null, "full", muteLog, forceStart));
  }

  /** The scenario is over, so what goes wrong now is only logged. */
  async #removeNode() {
    this.#thrown = [];
    await this.#deploy([]).catch((error) => this.#thrown.push(error));
    for (const error of this.#thrown.splice(0)) console.error("On removing the node:", error);
    await context.clear();
    sweep(this.#userDir, this.#id);
  }

  /** Takes one `send` off the wires. The runtime gives an event for each message in it. */
  #record(events) {
    try {
      const outputs = WIRES.map(() => []);
      for (const { source, msg } of events) outputs[source.port].push(this.#snapshot(msg));
      const send = outputs.map((messages) =>
        messages.length > 1 ? messages : (messages[0] ?? null),
      );
      if (events.length > 0) this.#sends.push(send);
      if (this.#sends.length > MOST_SENDS) {
        throw new Error(`the node sent more than ${MOST_SENDS} times in one step`);
      }
    } catch (error) {
      this.#thrown.push(error);
    }
    return false;
  }

  /** The message as it is now, without the random id that the runtime gives it. */
  #snapshot(msg) {
    const copy = JSON.parse(JSON.stringify(msg, spellOut));
    if (!this.#givenIds.has(copy._msgid)) delete copy._msgid;
    return copy;
  }
}

/** JSON would turn NaN into null, and so pass a wrong aggregate for an absent one. */
function spellOut(key, value) {
  const isForeign = typeof value === "number" ? !Number.isFinite(value) : typeof value === "bigint";
  return isForeign ? `<${inspect(value)}>` : value;
}

module.exports = { Bench };
