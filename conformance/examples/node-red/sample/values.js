// Reads settings, numbers and truth values, and fuses readings.
"use strict";

const DECIMAL = /^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$/;

/** The number, or null (SEN-9, SEN-10). */
function readNumber(given) {
  const number = typeof given === "string" && DECIMAL.test(given.trim()) ? Number(given) : given;
  return Number.isFinite(number) ? number : null;
}

/** The truth value, or null (SEN-20). */
function readTruth(given, { trueWords, falseWords }) {
  if ([true, false, 1, 0].includes(given)) return Boolean(given);
  const word = typeof given === "string" ? given.trim().toLowerCase() : null;
  if (trueWords.includes(word)) return true;
  return falseWords.includes(word) ? false : null;
}

function isOnWrongSide(release, trigger, direction) {
  if (release === null || trigger === null) return false;
  return direction === "above" ? release > trigger : release < trigger;
}

function readLimits(config) {
  if (config.typemode === "boolean") {
    return {
      trigger: { rule: config.boolrule, n: Number(config.boolrulen) },
      release: { rule: config.boolreleaserule, n: Number(config.boolreleasen) },
    };
  }
  const [trigger, release] = [config.triggervalue, config.releasevalue].map(readNumber);
  const isDropped = release === trigger || isOnWrongSide(release, trigger, config.triggerdir);
  return { trigger, release: isDropped ? null : release }; // SEN-18
}

function readSettings(config) {
  const list = (text) => text.split(",").filter(Boolean);
  return {
    ...readLimits(config),
    isBoolean: config.typemode === "boolean",
    aggregation: config.typemode === "boolean" ? "fraction" : config.aggregation,
    direction: config.triggerdir,
    expected: list(config.expectedsources),
    quorum: Number(config.quorum),
    releasesOnQuorumLoss: config.quorumlostpolicy === "release",
    emitOnChange: config.emitonchange,
    persist: config.persist,
    trueWords: list(config.truevalues || "true,on,yes,1"),
    falseWords: list(config.falsevalues || "false,off,no,0"),
    window: Number(config.stalewindow),
    heartbeat: Number(config.heartbeatinterval),
  };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

const FUNCTIONS = {
  mean,
  fraction: mean,
  min: (sorted) => sorted[0],
  max: (sorted) => sorted.at(-1),
  median: (sorted) => mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1)),
  trimmedmean: (sorted) => mean(sorted.slice(1, -1)),
};

/** SEN-12, SEN-13 */
function fuse(values, aggregation) {
  if (values.length === 0) return { aggregate: null, aggregation: null };
  if (aggregation === "trimmedmean" && values.length < 3) {
    return { aggregate: mean(values), aggregation: "mean(fallback)" };
  }
  return { aggregate: FUNCTIONS[aggregation](values.toSorted((a, b) => a - b)), aggregation };
}

/** SEN-21, SEN-29 */
function holds({ rule, n, fraction }, values) {
  if (fraction !== undefined) return mean(values) >= fraction;
  const needed = { any: 1, majority: values.length / 2, all: values.length, atleastn: n };
  return values.filter(Boolean).length >= needed[rule];
}

module.exports = { fuse, holds, isOnWrongSide, readNumber, readSettings, readTruth };
