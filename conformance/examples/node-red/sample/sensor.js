// The sources and the latch. A `cause` is the input behind an event, or null for an internal one.
"use strict";

const { fuse, holds, readNumber, readTruth } = require("./values.js");

const unseen = () => ({ value: null, at: null, stale: false, seen: false });

class Sensor {
  disabled = false;
  lastReading = {};

  constructor(settings, send) {
    const { trigger, release, window } = settings;
    Object.assign(this, { settings, send, trigger, release, window });
    this.reset();
  }

  reset() {
    this.sources = new Map(this.settings.expected.map((topic) => [topic, unseen()]));
    this.state = "waiting";
    this.hasQuorum = null;
    this.minority = [];
  }

  get seen() {
    return [...this.sources].filter(([, source]) => source.seen);
  }

  get fresh() {
    return this.seen.filter(([, source]) => !source.stale);
  }

  get values() {
    return this.fresh.map(([, source]) => source.value);
  }

  get fused() {
    return fuse(this.values, this.settings.aggregation);
  }

  emit(event, cause, details) {
    const describe = ([topic, { value, at, stale, seen }]) => [
      topic,
      { value, lastSeen: seen ? new Date(at).toISOString() : null, stale, seen },
    ];
    this.send({
      ...(cause ?? this.lastReading),
      consensusEvent: event,
      consensusState: this.state,
      ...this.fused,
      quorum: this.hasQuorum ?? this.settings.quorum === 0,
      freshCount: this.fresh.length,
      sourceCount: this.sources.size,
      sources: Object.fromEntries([...this.sources].map(describe)),
      disabled: this.disabled,
      ignored: false,
      source: cause ? "external" : "internal",
      ...details,
    });
  }

  read(msg) {
    const { topic, payload } = msg;
    const value = this.settings.isBoolean ? readTruth(payload, this.settings) : readNumber(payload);
    if (typeof topic !== "string" || !topic.trim() || value === null) {
      return this.emit("reading", msg, { ignored: true, rejectedValue: payload });
    }
    const [earlier, { aggregate }] = [this.sources.get(topic), this.fused];
    this.sources.set(topic, { value, at: Date.now(), stale: false, seen: true });
    this.lastReading = msg;
    const isNews = !this.settings.emitOnChange || this.fused.aggregate !== aggregate;
    if (!earlier?.seen) this.emit("sourceadded", msg, { addedTopic: topic });
    else if (earlier.stale) this.emit("sourcerecovered", msg, { recoveredTopic: topic });
    else if (isNews) this.emit("reading", msg);
    this.evaluate(msg);
  }

  evaluate(cause) {
    this.#noteQuorum(cause);
    if (!this.hasQuorum || this.fresh.length === 0) {
      const letsGo = this.settings.releasesOnQuorumLoss && this.state === "triggered";
      if (letsGo) this.#latch("released", cause, { releaseReason: "quorumlost" });
      return;
    }
    if (this.state === "waiting") this.state = "untriggered";
    if (this.state === "untriggered") {
      if (this.#reaches(this.trigger)) this.#latch("triggered", cause);
    } else if (!this.#reaches(this.#releaseLimit())) {
      this.#latch("released", cause, { releaseReason: "threshold" });
    }
    if (this.settings.isBoolean) this.#reportMinority(cause);
  }

  /** When the next source turns stale, which may be Infinity. */
  nextExpiry() {
    return Math.min(...this.fresh.map(([, source]) => this.#expiry(source)));
  }

  /** Marks every source against the window, either way (SEN-30, SEN-31). */
  expire(cause = null) {
    if (this.#mark(cause)) this.evaluate(cause);
  }

  save() {
    const { state, disabled, trigger, release, window, lastReading } = this;
    return { sources: [...this.sources], state, disabled, trigger, release, window, lastReading };
  }

  /** SEN-34, SEN-35 */
  restore({ sources, ...rest }) {
    Object.assign(this, rest);
    for (const [topic, source] of sources) this.sources.set(topic, { ...source, stale: false });
    this.#noteQuorum(null);
    this.#mark(null);
    this.#noteQuorum(null);
  }

  #expiry(source) {
    return this.window > 0 ? source.at + this.window : Infinity;
  }

  #mark(cause) {
    const isDue = (source) => Date.now() >= this.#expiry(source);
    const changed = this.seen.filter(([, source]) => source.stale !== isDue(source));
    for (const [, source] of changed) source.stale = !source.stale;
    for (const [topic, { stale }] of changed) {
      if (stale) this.emit("sourcestale", cause, { staleTopic: topic });
      else this.emit("sourcerecovered", cause, { recoveredTopic: topic });
    }
    return changed.length > 0;
  }

  #noteQuorum(cause) {
    const before = this.hasQuorum;
    this.hasQuorum = this.fresh.length >= this.settings.quorum;
    if (before === !this.hasQuorum) this.emit(before ? "quorumlost" : "quorumregained", cause);
  }

  #releaseLimit() {
    const followsTrigger = this.release === null || this.release.rule === "sameastrigger";
    return followsTrigger ? this.trigger : this.release;
  }

  #reaches(limit) {
    if (limit === null) return false;
    if (this.settings.isBoolean) return holds(limit, this.values);
    const { aggregate } = this.fused;
    return this.settings.direction === "above" ? aggregate >= limit : aggregate <= limit;
  }

  #latch(event, cause, details) {
    if (!this.disabled) this.state = event === "triggered" ? "triggered" : "untriggered";
    this.emit(event, cause, { ...details, ignored: this.disabled });
  }

  #reportMinority(cause) {
    const { fresh, values } = this;
    const isOutvoted = (value) =>
      values.filter((other) => other !== value).length > fresh.length / 2;
    const topics = fresh.filter(([, { value }]) => isOutvoted(value)).map(([topic]) => topic);
    const isSame =
      topics.length === this.minority.length &&
      topics.every((topic) => this.minority.includes(topic));
    this.minority = topics;
    if (!isSame) this.emit("minorityreport", cause, { minorityTopics: topics });
  }
}

module.exports = { Sensor };
