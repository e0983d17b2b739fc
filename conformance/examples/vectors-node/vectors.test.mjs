// Tests engine.mjs against the vectors that `quorumkit export` wrote to vectors.jsonl.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import test from "node:test";
import { run } from "./engine.mjs";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const hasParts = (expected, actual) =>
  Object.entries(expected).every(([key, part]) => matches(part, own(actual, key)));
const hasOnlyParts = (expected, actual) =>
  Object.keys(actual).length === Object.keys(expected).length && hasParts(expected, actual);

function matches(expected, actual) {
  if (Array.isArray(expected)) return Array.isArray(actual) && hasOnlyParts(expected, actual);
  if (!isObject(expected)) return expected === actual;
  const [matcher, given] = Object.keys(expected).length === 1 ? Object.entries(expected)[0] : [];
  if (matcher === "$absent") return actual === undefined;
  if (matcher === "$one_of") return given.some((option) => matches(option, actual));
  if (matcher === "$exact") return isObject(actual) && hasOnlyParts(given, actual);
  if (matcher === "$near") return Number.isFinite(actual) && Math.abs(actual - given[0]) <= given[1];
  return isObject(actual) && hasParts(expected, actual);
}

const lines = readFileSync(new URL("vectors.jsonl", import.meta.url), "utf8").trim().split("\n");
for (const { format, id, title, level, profile, steps, expected } of lines.map(JSON.parse)) {
  assert.equal(format, 1);
  test(`${id}: ${title}`, { todo: level === "SHOULD" }, async () => {
    const results = JSON.parse(JSON.stringify(await run(profile, steps)));
    assert.equal(results.length, expected.length);
    expected.forEach((wanted, step) => {
      const result = results[step];
      const isRight = matches(wanted, result) && "error" in result === "error" in wanted;
      assert(isRight, `step ${step} gave ${JSON.stringify(result)}, not ${JSON.stringify(wanted)}`);
    });
  });
}
