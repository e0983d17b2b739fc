# Known failures. A run is excused only for the wrong answers that are recorded here.
# To say why, give an entry a `reason`, or cover many with one under `reasons`:
#
#   reasons:
#     - reason: Our bylaws let the chair break a tie
#       covers: [ID, CHECK STRING, PROFILE]  # any number of each
#
# `--update-baseline` rewrites the file. It keeps each reason, but no comment.
format: 2
edition: 2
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
  every tally of the customers meets the right bar:
    status: fail
    failed: 389
    kinds:
      - 'verdict verdict: "should-implement", a wrong approval'
  random panels get the arbiter's verdict as votes and knobs change:
    status: fail
    failed: 63
    kinds:
      - 'verdict verdict: "should-implement", a wrong approval'
  one unsure abstention vetoes whatever the rest of the panel says:
    status: fail
    failed: 22
    kinds:
      - 'verdict verdict: "should-implement", a wrong approval'
  a restart with persist keeps each source with its value and time:
    status: unsupported
    rows:
      b53472d6:
        - unsupported
  a restart with persist keeps a triggered node triggered inside the gap:
    status: unsupported
    rows:
      "9fb0d151":
        - unsupported
  a source that was kept is not added again:
    status: unsupported
    rows:
      "053f8be4":
        - unsupported
  untriggered and waiting are kept over two restarts:
    status: unsupported
    rows:
      acaeee41:
        - unsupported
      abb75e5c:
        - unsupported
  a reading that sent nothing is kept over a restart:
    status: unsupported
    rows:
      "55c367da":
        - unsupported
  every short run of restarts, readings and waits:
    status: unsupported
    unsupported: 68
  a restart with persist never moves the latch:
    status: unsupported
    unsupported: 200

# For the kit to read: just which generated cases failed, and how.
recordings:
  every tally of the customers meets the right bar:
    digest: e9fb3cee0055143a
    population: bf45b25f2de2796b
    answers: eJzrYWBgYATi15IhmkxIbBYkNiOJbCYi1FBiPrXYxLhzMLt/OLGZB4EbRtn0Z89mJFz+MJHIpnXZhcteYtQPhnKDknKPVL8P
      lTAZrmxK4ohU9mg8jhw2PdPVaHobZY+yaccebXuPskfZo2xS2QAUok2F
  random panels get the arbiter's verdict as votes and knobs change:
    digest: "401fe60b8e7f1f9a"
    population: "3ce694079cba74b5"
    answers: eJx1klEOQDAQBVuqKBIkhBCJP07iAu5/AZfg86UxH00mze52drveGGO/88z3mQh74VZ4gphc2AnbqH4C93+5NdRJhQPkemB9
      q4f6GThoj53wAG6jcAPOFcx2Ey6hvvpcELNDj+RQROx+5naA2wqzrYFpfxb4C9qNAP7al/q/3mphuw==
  one unsure abstention vetoes whatever the rest of the panel says:
    digest: a028cc1f4105b976x200
    population: "041f9417a6718f8e"
    answers: eJxjYmBgYATi15Ihmmw42EI4xBlxqGFGYnPgUM+JQz2yGlkkNhMSW4wI87mJMF8KiQ0AGhMh5g==
  every short run of restarts, readings and waits:
    digest: "5e96d8c2b33773a6"
    population: "9bde6b5505be72bc"
    answers: eJxjYoAAky0frRiR2Mw4xGnNxmXvQLlnlD2w7MGWHgBm8Y1c
  a restart with persist never moves the latch:
    digest: "1155df9ccff30074x200"
    population: bb5bf8716e2e70de
    answers: eJxjYIAAky0frRhH2aPsUfYoe5Q9yh5lj7JH2RSzAemqn68=
