// Stands in for your own code: an engine for the profile `threshold`, with no feature.

/** Gives one result for each step of a scenario. */
export function run(profile, steps) {
  return steps.map((step) => (step.op === "tally" ? tally(step) : evaluate(step)));
}

function tally({ votes }) {
  const count = (kind) => votes.filter(({ vote }) => vote === kind).length;
  return { approve: count("approve"), reject: count("reject"), abstain: count("abstain") };
}

function evaluate(proposal) {
  const { type, participants, votes, threshold, quorum = 0, now, expires } = proposal;
  const [size, { approve, reject }] = [participants.length, tally(proposal)];
  const [majority, silent] = [Math.floor(size / 2) + 1, size - votes.length];
  const needed = { consensus: size, majority, threshold: threshold ?? majority }[type];
  if (needed === undefined) return { error: "unsupported-type" };
  const isLost = {
    consensus: reject > 0,
    majority: reject >= majority,
    threshold: approve + silent < needed,
  };
  if (votes.length >= quorum && approve >= needed) return { outcome: "approved" };
  if (votes.length >= quorum && isLost[type]) return { outcome: "rejected" };
  return { outcome: silent > 0 && now <= expires ? "pending" : "inconclusive" };
}
