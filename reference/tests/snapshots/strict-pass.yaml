verdict: should-implement
rule_trace:
    - builder-gate
    - customer-gate
    - confidence-gate
    - cost-gate
    - complexity-gate
    - should-implement
excluded_votes: []
denominators:
    builders: 3
    customers: 3
    adversaries: 3
gates:
    builders: true
    customers: true
    confidence: true
    cost: true
    complexity: true
