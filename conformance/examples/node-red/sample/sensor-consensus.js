// A Node-RED node that follows the profile `sensor`. This file has its timers and its state file.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { obey } = require("./commands.js");
const { Sensor } = require("./sensor.js");
const { readSettings } = require("./values.js");

const LONGEST_DELAY = 2 ** 31 - 1;
const SAVE_DELAY = 200;

function route(msg) {
  if (msg.ignored) return [null, null, null, msg];
  if (msg.consensusEvent === "triggered") return [msg, null, null, msg];
  if (msg.consensusEvent === "released") return [null, msg, null, msg];
  if (msg.consensusEvent === "query") return [null, null, msg, null];
  return [null, null, null, msg];
}

module.exports = function (RED) {
  function SensorConsensus(config) {
    RED.nodes.createNode(this, config);
    const settings = readSettings(config);
    const file = path.join(RED.settings.userDir, "sensor-consensus", `${this.id}.json`);
    const sensor = new Sensor(settings, (msg) => this.send(route(RED.util.cloneMessage(msg))));
    const timers = {};

    const save = () => {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, JSON.stringify(sensor.save()));
    };

    const afterEvent = () => {
      clearTimeout(timers.stale);
      const wait = sensor.nextExpiry() - Date.now();
      if (wait < Infinity) timers.stale = setTimeout(expire, Math.min(wait, LONGEST_DELAY));
      this.status({ shape: "dot", text: sensor.state });
    };

    const expire = () => {
      sensor.expire();
      afterEvent();
    };

    // `setInterval` would turn a delay past the longest into 1 ms.
    const beatAt = (due) => {
      const wake = () => {
        if (Date.now() < due) return beatAt(due);
        sensor.emit("query", null);
        beatAt(due + settings.heartbeat);
      };
      timers.heartbeat = setTimeout(wake, Math.min(due - Date.now(), LONGEST_DELAY));
    };

    this.on("input", (msg, send, done) => {
      obey(sensor, msg);
      afterEvent();
      clearTimeout(timers.save);
      if (settings.persist) timers.save = setTimeout(save, SAVE_DELAY).unref();
      done();
    });

    this.on("close", (removed, done) => {
      Object.values(timers).forEach(clearTimeout);
      if (removed) fs.rmSync(file, { force: true });
      else if (settings.persist) save();
      done();
    });

    if (settings.persist && fs.existsSync(file)) {
      sensor.restore(JSON.parse(fs.readFileSync(file, "utf8")));
    }
    if (settings.heartbeat > 0) beatAt(Date.now() + settings.heartbeat);
    afterEvent();
  }

  RED.nodes.registerType("sensor-consensus", SensorConsensus);
};
