// Tells commands from readings, and carries them out (SEN-7, SEN-24 to SEN-31).
"use strict";

const { isOnWrongSide, readNumber } = require("./values.js");

const UNITS = new Map([
  ["second", 1000],
  ["minute", 60_000],
  ["hour", 3_600_000],
]);

const lower = (given) => (typeof given === "string" ? given.toLowerCase() : "");

function setDisabled(sensor, msg, disabled) {
  const ignored = sensor.disabled === disabled;
  sensor.disabled = disabled;
  sensor.emit(disabled ? "disabled" : "enabled", msg, { ignored });
  if (!ignored && !disabled) sensor.evaluate(msg);
}

function reset(sensor, msg) {
  sensor.reset();
  sensor.emit("reset", msg);
}

function remove(sensor, msg) {
  const ignored = !sensor.sources.delete(msg.removetopic);
  sensor.emit("sourceremoved", msg, { ignored, removedTopic: msg.removetopic });
  if (!ignored) sensor.evaluate(msg);
}

function readRule(msg, limit) {
  const rule = lower(msg[`set${limit}`]).trim();
  if (["any", "majority", "all"].includes(rule)) return { rule };
  if (rule === "sameastrigger") return limit === "release" ? { rule } : null;
  if (rule === "atleastn") {
    const n = readNumber(msg[`set${limit}n`]);
    return n >= 1 ? { rule, n } : null;
  }
  const fraction = readNumber(msg[`set${limit}`]);
  return fraction !== null && fraction >= 0 && fraction <= 1 ? { fraction } : null;
}

function readThreshold(sensor, msg, limit) {
  const value = readNumber(msg[`set${limit}`]);
  const { release, trigger } = { release: sensor.release, trigger: sensor.trigger, [limit]: value };
  return isOnWrongSide(release, trigger, sensor.settings.direction) ? null : value;
}

/** `limit` is "trigger" or "release". */
function setLimit(sensor, msg, limit) {
  const value = sensor.settings.isBoolean
    ? readRule(msg, limit)
    : readThreshold(sensor, msg, limit);
  const ignored = value === null;
  if (!ignored) sensor[limit] = value;
  sensor.emit(`${limit}set`, msg, { ignored, [`${limit}Set`]: value ?? msg[`set${limit}`] });
  if (!ignored) sensor.evaluate(msg);
}

function setWindow(sensor, msg) {
  const amount = readNumber(msg.setstale);
  const window = amount * (UNITS.get(lower(msg.setstaleunits).replace(/s$/, "")) ?? 1);
  const ignored = amount === null || window < 0;
  if (!ignored) sensor.window = window;
  sensor.emit("staleset", msg, { ignored, staleSet: amount === null ? msg.setstale : window });
  if (!ignored) sensor.expire(msg);
}

const COMMANDS = new Map([
  ["query", (sensor, msg) => sensor.emit("query", msg)],
  ["disable", (sensor, msg) => setDisabled(sensor, msg, true)],
  ["enable", (sensor, msg) => setDisabled(sensor, msg, false)],
  ["reset", reset],
  ["remove", remove],
  ["settrigger", (sensor, msg) => setLimit(sensor, msg, "trigger")],
  ["setrelease", (sensor, msg) => setLimit(sensor, msg, "release")],
  ["setstale", setWindow],
]);

function obey(sensor, msg) {
  const command = COMMANDS.get(lower(msg.payload));
  if (command) command(sensor, msg);
  else sensor.read(msg);
}

module.exports = { obey };
