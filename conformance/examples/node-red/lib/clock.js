// Virtual time. Files and promises stay real, so each event is given time to finish.
"use strict";

const FakeTimers = require("@sinonjs/fake-timers");

const START = Date.parse("2026-01-01T00:00:00.000Z");
// Node runs a timer with a longer delay after 1 ms, and the fake timers do the same.
const LONGEST_DELAY = 2 ** 31 - 1;
const FAKED = [
  ...["setTimeout", "clearTimeout", "setInterval", "clearInterval"],
  ...["Date", "hrtime", "performance"],
];
const UNFINISHED = /^(Immediate|FSReq|CloseReq|FileHandleCloseReq)/;

/** Waits until no promise, immediate or file operation is under way. */
async function settle() {
  do await new Promise(setImmediate);
  while (process.getActiveResourcesInfo().some((kind) => UNFINISHED.test(kind)));
}

class Clock {
  #timers = FakeTimers.install({ now: START, toFake: FAKED, shouldClearNativeTimers: true });

  /** Drops every timer and goes back to the start. */
  reset() {
    this.#timers.reset();
  }

  /**
   * Runs what falls due, up to and including the new time, each at its own instant.
   * It gives up once `isInVain` says that the scenario is lost.
   */
  async advance(ms, isInVain = () => false) {
    const end = this.#timers.now + ms;
    // What runs in the last instant can set another timer for that instant.
    let hasRun;
    do hasRun = await this.#runFor(Math.min(end - this.#timers.now, LONGEST_DELAY), isInVain);
    while ((hasRun || this.#timers.now < end) && !isInVain());
  }

  /** Runs timers until the work is done, then sets the time back to when it began. */
  async inNoTime(work) {
    const began = this.#timers.now;
    let isDone = false;
    const finish = () => (isDone = true);
    work.then(finish, finish);
    await settle();
    while (!isDone && this.#timers.countTimers() > 0) {
      this.#timers.next();
      await settle();
    }
    this.#timers.setSystemTime(began);
    return work;
  }

  async #runFor(ms, isInVain) {
    let isOver = false;
    this.#timers.setTimeout(() => (isOver = true), ms);
    for (let hasRun = false; ; hasRun = true) {
      this.#timers.next();
      if (isOver || isInVain()) return hasRun;
      await settle();
    }
  }
}

module.exports = { Clock, settle };
