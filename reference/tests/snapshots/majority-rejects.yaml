verdict: should-not-implement
rule_trace:
    - builder-gate
    - customer-gate
    - confidence-gate
    - cost-gate
    - complexity-gate
    - should-not-implement
excluded_votes: []
denominators:
    builders: 3
    customers: 3
    adversaries: 3
gates:
    builders: false
    customers: false
    confidence: true
    cost: true
    complexity: true
