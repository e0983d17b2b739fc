// Translates the steps of one scenario into calls of the hive-mind tools, and their answers back.

const NOT_IMPLEMENTED = { error: "not-implemented" };
const OPERATIONS = ["init", "join", "leave", "propose", "vote", "status"];
const NEVER_ISSUED = "proposal-never-issued";

// The package refuses in prose.
const REFUSALS = [
  [/^Proposal not found/, "unknown-proposal"],
  [/^Agent not in hive|is not a registered hive-mind worker$/, "not-member"],
  [/ has already (voted|cast the same vote) /, "already-voted"],
];

function refusal({ error }) {
  const [, code] = REFUSALS.find(([pattern]) => pattern.test(error)) ?? [];
  return code ? { error: code } : { error: "refused", message: error };
}

function view(answer) {
  return {
    status: answer.status,
    strategy: answer.quorumPreset,
    voters: answer.totalNodes,
    required: answer.required,
    for: answer.votesFor,
    against: answer.votesAgainst,
    flagged: answer.byzantineVoters ?? [],
  };
}

export class Hive {
  #tools;
  #hiveToken;
  #isDefaultChanged;
  // The package names its proposals itself.
  #proposalIds = new Map();

  constructor(tools) {
    this.#tools = new Map(tools.map((tool) => [tool.name.replace("hive-mind_", ""), tool]));
  }

  perform(step) {
    return OPERATIONS.includes(step.op) ? this[step.op](step) : NOT_IMPLEMENTED;
  }

  async init({ members, strategy }) {
    this.#isDefaultChanged = strategy !== undefined && strategy !== "majority";
    this.#hiveToken = (await this.#call("init", { consensus: "quorum" })).hiveToken;
    for (const member of members) {
      const result = await this.join({ member });
      if (result.error) return result;
    }
    return { members: (await this.#call("status")).workerCount };
  }

  async join({ member }) {
    const answer = await this.#call("join", { agentId: member });
    return answer.error ? refusal(answer) : { members: answer.totalWorkers };
  }

  async leave({ member }) {
    const answer = await this.#call("leave", { agentId: member });
    return answer.error ? refusal(answer) : { members: answer.remainingWorkers };
  }

  async propose({ id, type, strategy, min_votes, wait_for_all }) {
    if (!this.#hasPreset(strategy) || min_votes !== undefined || wait_for_all)
      return NOT_IMPLEMENTED;
    const proposal = { action: "propose", type, strategy: "quorum", quorumPreset: strategy };
    const answer = await this.#call("consensus", proposal);
    if (answer.error) return refusal(answer);
    this.#proposalIds.set(id, answer.proposalId);
    return this.status({ id });
  }

  async vote({ id, voter, vote }) {
    // The answer to a vote names no preset, and has one refusal for unknown and decided proposals.
    const before = await this.#about(id, { action: "status" });
    const answer = await this.#about(id, { action: "vote", voterId: voter, vote });
    if (answer.error) return before.resolved ? { error: "already-decided" } : refusal(answer);
    return { counted: !answer.byzantineDetected, ...view({ ...before, ...answer }) };
  }

  async status({ id }) {
    const answer = await this.#about(id, { action: "status" });
    if (answer.error) return refusal(answer);
    // The history keeps no preset, no size of the electorate and no required count.
    return answer.historical ? NOT_IMPLEMENTED : view(answer);
  }

  /** A hive has no default preset of its own: without one, a proposal needs a majority. */
  #hasPreset(strategy) {
    if (strategy === undefined) return !this.#isDefaultChanged;
    return this.#tools.get("consensus").inputSchema.properties.quorumPreset.enum.includes(strategy);
  }

  #about(id, input) {
    return this.#call("consensus", {
      ...input,
      proposalId: this.#proposalIds.get(id) ?? NEVER_ISSUED,
    });
  }

  #call(tool, input) {
    return this.#tools.get(tool).handler({ ...input, hiveToken: this.#hiveToken });
  }
}
