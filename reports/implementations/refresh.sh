#!/bin/sh
# Writes the reports of the reference and the example adapters. Run it from the repository root.
#
#     reports/implementations/refresh.sh [NAME...]
#
# With no name it writes them all, and then the matrix. OUTPUT names another folder for the reports.
# Each example's README says what it needs installed.
set -eu

OUTPUT=${OUTPUT:-reports/implementations}
EXAMPLES=conformance/examples

die() {
    echo "refresh.sh: $1" >&2
    exit 2
}

# Exit status 1 is a finding about the implementation. Anything higher means that no run was made.
run() {
    quorumkit run --no-config --quiet --report "$drafts/$name.json" --report "$draft" "$@" ||
        [ $? -eq 1 ] || die "$name did not run"
    if grep -qF -e "$PWD/" -e "${TMPDIR:-/tmp}/" "$draft"; then
        die "the report of $name holds a local path, so it was not kept"
    fi
    cp "$draft" "$OUTPUT/$name.md"
}

[ -d "$EXAMPLES" ] || die "run this from the repository root"
named=$#
[ "$named" -gt 0 ] || set -- reference threshold-js threshold-python macp node-red claude-flow \
    openzeppelin-5.7.0 openzeppelin-4.7.2 openzeppelin-4.7.1 bravo-4.3.3 \
    aragon-standard aragon-early aragon-replacement
mkdir -p "$OUTPUT"
drafts=$(mktemp -d)
trap 'rm -rf "$drafts"' EXIT

for name; do
    draft=$drafts/$name.md
    case $name in
    reference) run ;;
    threshold-js) run --exec "node $EXAMPLES/threshold-js/adapter.cjs" ;;
    threshold-python) run --python "$EXAMPLES/threshold-python/adapter.py:ThresholdAdapter" ;;
    macp) run --python "$EXAMPLES/macp/adapter.py:MacpAdapter" ;;
    node-red) run --exec "node $EXAMPLES/node-red/adapter.js $EXAMPLES/node-red/sample/sensor-consensus.js" ;;
    claude-flow) run --exec "node $EXAMPLES/claude-flow/adapter.js" ;;
    openzeppelin-5.7.0) run --exec "python $EXAMPLES/solidity/adapter.py" ;;
    openzeppelin-4.7.[12] | bravo-4.3.3 | aragon-standard | aragon-early | aragon-replacement)
        run --exec "python $EXAMPLES/solidity/adapter.py $EXAMPLES/solidity/others/$name.json"
        ;;
    *) die "there is no implementation called $name" ;;
    esac
done

if [ "$named" -eq 0 ] && [ "$OUTPUT" = reports/implementations ]; then
    quorumkit matrix "$drafts"/*.json --report reports/matrix.md --report reports/matrix.html
fi
