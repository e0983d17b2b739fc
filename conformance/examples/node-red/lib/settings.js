// The node's type and keys. To test a node with other names, change this file alone.
"use strict";

const TYPE = "sensor-consensus";

// The editor stores what was typed, so a number is text and an empty field is "".
const typed = (number) => String(number ?? "");
// An empty field means the node's default words, so a list of none is a lone comma.
const words = (list) => (list === undefined ? "" : list.join(",") || ",");

/** The node's properties for a `config`. Like the editor, it leaves none out. */
function toProperties(config) {
  return {
    typemode: config.mode ?? "numeric",
    aggregation: config.aggregation ?? "mean",
    triggerdir: config.direction ?? "above",
    triggervalue: typed(config.trigger),
    releasevalue: typed(config.release),
    expectedsources: (config.expected ?? []).join(","),
    quorum: typed(config.quorum ?? 0),
    quorumlostpolicy: config.on_quorum_loss ?? "hold",
    emitonchange: config.emit_on_change ?? true,
    persist: config.persist ?? false,
    boolrule: config.rule ?? "majority",
    boolrulen: typed(config.rule_n ?? 1),
    boolreleaserule: config.release_rule ?? "sameastrigger",
    boolreleasen: typed(config.release_n ?? 1),
    truevalues: words(config.true_values),
    falsevalues: words(config.false_values),
    stalewindow: typed(config.stale_ms ?? 0),
    stalewindowunits: "Millisecond",
    heartbeatinterval: typed(config.heartbeat_ms ?? 0),
    heartbeatintervalunits: "Millisecond",
  };
}

module.exports = { TYPE, toProperties };
