# Known failures and unsupported checks. Give any entry a `reason`: `--update-baseline` rewrites
# the file and keeps each reason, but no comment.
format: 1
claims:
  gate:
    choices:
      even-median: lower
      empty-group: fails
      missing-votes: refuse
  sensor:
    features:
      - persistence
checks:
  every tally of the builders meets the right bar:
    status: fail
    cases:
      population: bf45b25f2de2796b
      failed: eNpjsPnPz4AMAmqO/6/98/+//X8QYGYgGQSEHC2P/XP/ujhQ+/36PyBTvkMoEIAz/v/nBwDPiTBV
      kinds:
        - GAT-11 verdict verdict
        - GAT-9 verdict verdict
  every tally of the customers meets the right bar:
    status: fail
    cases:
      population: bf45b25f2de2796b
      failed: eNpjYEADATXH/9f++f/f/j8IMDOQDAJCjpbH/rl/XRyo/X79H5Ap3yEUCMAZ///zAwAyGC8L
      kinds:
        - GAT-10 verdict verdict
        - GAT-11 verdict verdict
  random panels get the arbiter's verdict as votes and knobs change:
    status: fail
    cases:
      population: "3ce694079cba74b5"
      failed: eNoti8EJwDAMA88mD/dnOkHaVz7dwd0ko/iZsetAhQQnkOIlIHw9OnX1QV6ooISSeBRtJ0fj11mZiNnYrdedhiPeaug3ahbyAZo3Bv8=
      kinds:
        - GAT-10 GAT-12 verdict verdict
        - GAT-10 GAT-13 verdict verdict
        - GAT-10 verdict verdict
        - GAT-11 GAT-13 verdict verdict
        - GAT-11 GAT-14 verdict verdict
        - GAT-11 verdict verdict
        - GAT-12 GAT-13 verdict verdict
        - GAT-12 verdict verdict
        - GAT-13 verdict verdict
        - GAT-14 verdict verdict
        - GAT-15 verdict verdict
        - GAT-7 verdict verdict
        - GAT-8 verdict verdict
        - GAT-9 GAT-10 verdict verdict
        - GAT-9 GAT-11 verdict verdict
        - GAT-9 GAT-14 verdict verdict
        - GAT-9 verdict verdict
  a confident abstainer might as well be off the roster:
    status: fail
    cases:
      population: d4cf526d9a1ae391
      failed: eNpjEAAAABIAEQ==
      kinds:
        - GAT-6 verdict verdict
  one unsure abstention vetoes whatever the rest of the panel says:
    status: fail
    cases:
      population: c638e01fe4e04697
      failed: eNrTAAAAKQAp
      kinds:
        - GAT-7 verdict verdict
  a trace without a veto ends in the verdict that was given:
    status: fail
    cases:
      population: "572f4efd26403f35"
      failed: eNprEQAAARoAlQ==
      kinds:
        - GAT-19 verdict verdict
  a restart without persist sends nothing:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  a restart without persist forgets the sources:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  a restart without persist forgets the state and the quorum:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  the clock runs on through a restart:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  a restart with persist keeps each source with its value and time:
    status: unsupported
  a restart with persist keeps a triggered node triggered inside the gap:
    status: unsupported
  a source that was kept is not added again:
    status: unsupported
  untriggered and waiting are kept over two restarts:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  a reading that sent nothing is kept over a restart:
    status: unsupported
  a restart with nothing stale sends nothing:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  a restart notes the quorum and computes the aggregate:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  a topic with a built-in name is kept over a restart:
    status: unsupported
    unsupported: 2
    cases:
      population: dfb159bf40786aa6
      failed: eNoDAAAAAAE=
      kinds: []
  every short run of restarts, readings and waits:
    status: unsupported
    unsupported: 68
    cases:
      population: "9bde6b5505be72bc"
      failed: eNoDAAAAAAE=
      kinds: []
  random lives of a numeric sensor node:
    status: unsupported
    unsupported: 216
    cases:
      population: abba58f0a1e47039
      failed: eNoDAAAAAAE=
      kinds: []
  long random lives of a sensor node:
    status: unsupported
    unsupported: 4
    cases:
      population: b63232d54151bd75
      failed: eNoDAAAAAAE=
      kinds: []
  triggered and released take turns:
    status: fail
    cases:
      population: "0dcf5ecae817337a"
      failed: eNpTcYoEAAFMAMA=
      kinds:
        - SEN-17 input sends
  below is the mirror image of above:
    status: fail
    cases:
      population: "2f8bc143284a6ea7"
      failed: eNozebgGAAMNAcI=
      kinds:
        - SEN-16 input sends
  a restart with persist never moves the latch:
    status: unsupported
    unsupported: 25
    cases:
      population: baf7f1d704ab34df
      failed: eNoDAAAAAAE=
      kinds: []
