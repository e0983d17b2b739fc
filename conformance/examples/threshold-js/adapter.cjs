// A complete adapter for the profile `threshold`, with no dependencies.
//
//     quorumkit run --exec "node adapter.cjs"
//
// Replace the first half by calls to your own implementation. An adapter translates and decides
// nothing: for a step that yours cannot express, return { error: "not-implemented" }.
"use strict";

// The implementation

class Refusal extends Error {}

function tally(votes) {
  const counts = { approve: 0, reject: 0, abstain: 0 };
  for (const { vote } of votes) counts[vote] += 1;
  return counts;
}

function validate({ type, participants, votes, threshold, quorum }) {
  const isWithin = (value, least) =>
    value === undefined ||
    (Number.isInteger(value) && value >= least && value <= participants.length);
  const refuseUnless = (holds, code) => {
    if (!holds) throw new Refusal(code);
  };
  const known = new Set(participants);
  const kinds = ["approve", "reject", "abstain"];
  refuseUnless(["consensus", "majority", "threshold"].includes(type), "unsupported-type");
  refuseUnless(known.size > 0 && known.size === participants.length, "invalid-participants");
  refuseUnless(isWithin(threshold, 1), "invalid-threshold");
  refuseUnless(isWithin(quorum, 0), "invalid-quorum");
  refuseUnless(votes.every(({ vote }) => kinds.includes(vote)), "invalid-vote");
  refuseUnless(votes.every(({ voter }) => known.has(voter)), "not-participant");
  refuseUnless(votes.every(({ voter }) => known.delete(voter)), "duplicate-vote");
}

function decide({ type, participants, votes, threshold, quorum = 0 }) {
  if (votes.length < quorum) return "pending";
  const { approve, reject } = tally(votes);
  const majority = Math.floor(participants.length / 2) + 1;
  const silent = participants.length - votes.length;
  if (type === "threshold") {
    const needed = threshold ?? majority;
    if (approve >= needed) return "approved";
    return approve + silent < needed ? "rejected" : "pending";
  }
  if (approve >= (type === "consensus" ? participants.length : majority)) return "approved";
  if (reject >= (type === "consensus" ? 1 : majority)) return "rejected";
  return silent > 0 ? "pending" : "inconclusive";
}

function evaluate(proposal) {
  validate(proposal);
  const outcome = decide(proposal);
  return outcome === "pending" && proposal.now > proposal.expires ? "inconclusive" : outcome;
}

// The adapter

const HELLO = {
  protocol: 1,
  implementation: { name: "threshold-js", version: "1.0.0", language: "javascript" },
  profiles: { threshold: { features: ["validation"] } },
};

function perform(step) {
  try {
    return step.op === "tally" ? tally(step.votes) : { outcome: evaluate(step) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
}

function answer(request) {
  if (request.cmd === "hello") return HELLO;
  try {
    return { id: request.id, results: request.steps.map(perform) };
  } catch (error) {
    return { id: request.id, fault: String(error.stack) };
  }
}

// Requests arrive many at a time. One write for all their replies is quicker than one each.
let unfinished = "";
process.stdin.setEncoding("utf8").on("data", (chunk) => {
  const lines = (unfinished + chunk).split("\n");
  unfinished = lines.pop();
  process.stdout.write(lines.map((line) => `${JSON.stringify(answer(JSON.parse(line)))}\n`).join(""));
});
