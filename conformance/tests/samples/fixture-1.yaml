format: 1
profile: assent
features: [amend]
define:
  - &item {id: i1, text: {$repeat: "é", times: 3}}
  - &first [a]
  - &accept {op: respond, digest: $digest, item: i1, state: ACCEPTED}
scenarios:
  - title: ${n} recipients
    illustrate: true
    rows: [{n: 2, required: 2}, {n: 3, required: 3}]
    steps:
      - - op: open
          terms:
            id: p1
            version: 1
            recipients: [{$splice: *first}, {$for: i, from: 1, to: "${n}", give: "m${i}"}]
            items: [*item]
            rule: majority
            expires: 10
            silence_agreed_by: []
        - {op: amend, items: [*item], expires: 10}
      - <<: *accept
        by: a
        digest: $previous-digest
        checks:
          - check: the digest of before is stale
            protects: An answer to other terms
            requirements: [ASN-2]
            expect: {error: stale-digest}
      - {$for: who, in: [a], give: {<<: *accept, by: "${who}"}}
      - op: decide
        checks:
          - check: a majority is required
            protects: Half taken for a majority
            requirements: [ASN-14]
            at: items.*.required
            expect: ["${required}"]
          - check: the silent are reminded
            protects: Silence taken for an answer
            requirements: [ASN-18]
            at: [items, -1]
            expect:
              id: {$present: true}
              authorized: {$not: {$absent: true}}
              accepts: {$not: {$length: 0}}
              follow_up: {$contains: {recipient: m1, action: remind}}
