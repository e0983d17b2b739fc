"""The scenarios whose results are compared with the reference's."""

from functools import partial

from quorumkit.profiles._sweeping import sized_sweep
from quorumkit.profiles.assent import walks
from quorumkit.profiles.assent.sweeps import capacity, counting, documents, sequences

__all__ = ["SWEEPS"]


_sweep = partial(sized_sweep, "ASN")

_COUNTING = (5, 8, 14, 15, 16, 18)
_ANSWERING = (2, 3, 5, 6, 8, 9, 10, 11, 12)
_STATES = "every state of up to {} recipients, under every rule, before and after expiry"

SWEEPS = (
    _sweep(
        documents.digests,
        "terms with any character, length or number have the canonical digest",
        protects="One character or number that the encoder writes in its own way",
        covers=(1,),
        bound="the first {} code points and 12 rare ones, texts of 0 to 129 letters, "
        "and the powers of 2 and 10 below 2^53",
        sizes=(256, "12,288"),
    ),
    _sweep(
        documents.changed_terms,
        "terms with one part changed are opened only when still valid",
        protects="A rule that is checked for one key or one position only",
        covers=(4,),
        bound="each key, recipient and item removed or replaced, in terms of size {}",
        sizes=("1 and 3", "1 to 8"),
    ),
    _sweep(
        counting.states,
        "every combination of recipients' states is decided by its rule",
        protects="A mix of answers that is counted or followed up wrongly",
        covers=_COUNTING,
        bound=_STATES,
        sizes=(4, 6),
    ),
    _sweep(
        counting.states_under_partial_agreement,
        "silence never counts when one recipient did not agree to it",
        protects="An agreement that is judged by who is left silent",
        covers=_COUNTING,
        bound=_STATES + ", with each recipient outside the agreement",
        sizes=(3, 4),
    ),
    _sweep(
        counting.states_under_agreement,
        "every combination of recipients' states is decided with agreed silence",
        protects="A mix of answers in which silence is counted wrongly",
        covers=(*_COUNTING, 17),
        bound=_STATES,
        sizes=(4, 6),
        features=("silence-consent",),
    ),
    _sweep(
        counting.required_counts,
        "an item turns authorized at its required count for every number of recipients",
        protects="Rounding that is wrong only for some sizes",
        covers=(14, 15),
        bound="one short and enough, for 1 to {} recipients, under each kind of rule",
        sizes=(100, 300),
    ),
    _sweep(
        sequences.delegations,
        "every short sequence of grants and answers leaves the right states",
        protects="An order of grants, questions and answers that nobody thought of",
        covers=(5, 6, 9, 10, 11, 12, 15, 18, 20),
        bound="every sequence of {} out of 7 grants and answers",
        sizes=(4, 6),
    ),
    _sweep(
        sequences.receipts,
        "every short sequence of receipts, answers and waits leaves the right states",
        protects="A receipt or a deadline that matters only in one order",
        covers=(6, 7, 8, 16, 18, 20),
        bound="every sequence of {} out of 6 receipts, answers and waits",
        sizes=(3, 5),
    ),
    _sweep(
        sequences.revocations,
        "every short sequence with revocations leaves the right grants",
        protects="A revocation that ends too much or too little",
        covers=(8, 9, 11, 13, 20),
        bound="every sequence of {} out of 7 grants, revocations, answers and waits",
        sizes=(3, 5),
        features=("revoke",),
    ),
    _sweep(
        sequences.amendments,
        "every short sequence with amendments leaves the right terms and states",
        protects="Something that outlives an amendment",
        covers=(2, 8, 19, 20),
        bound="every sequence of {} out of 7 amendments, grants, answers and waits",
        sizes=(3, 5),
        features=("amend",),
    ),
    _sweep(
        sequences.refusals,
        "every combination of flaws in an answer or a grant gets the first refusal",
        protects="Refusals in another order, or one that leaves a trace",
        covers=_ANSWERING,
        bound="every combination of the refusals of `respond` and of `delegate`",
    ),
    _sweep(
        documents.valid_records,
        "a successor carries on from every kind of entry and grant",
        protects="A part of the state that the hand-over loses",
        covers=(21, 22),
        bound="10 entries, 3 sets of grants and 3 clocks, then every sequence of {} out of 4 steps",
        sizes=(1, 3),
    ),
    _sweep(
        documents.damaged_records,
        "a record damaged in any one place is not adopted",
        protects="Validation that stops at the first entry or grant",
        covers=(22,),
        bound="each kind of damage to each entry and grant of a record of {}",
        sizes=("3 recipients and 2 items", "4 recipients and 4 items"),
    ),
    _sweep(
        sequences.built_in_names,
        "built-in names serve as recipients, items and delegates",
        protects="Identifiers used as the keys of a plain object",
        covers=(23,),
        bound="5 names, in every combination of the three roles",
    ),
    _sweep(
        walks.plain,
        "random answers, grants and receipts end in the right decision",
        protects="A fault that needs an unusual name or a longer history",
        covers=(*_ANSWERING, 7, 14, 15, 16, 18, 20),
        bound="{} walks of 24 steps",
        sizes=(100, "1,500"),
        exhaustive=False,
    ),
    _sweep(
        walks.mixed,
        "random histories that mix every claimed part of assent stay right",
        protects="A fault that needs amendments, revocations and expiry together",
        covers=(*_ANSWERING, 7, 14, 15, 16, 18, 20),
        bound="{} walks of 30 steps",
        sizes=(150, "2,250"),
        exhaustive=False,
    ),
    _sweep(
        walks.handed_over,
        "a successor carries on rightly from a random record",
        protects="Adopted state that behaves unlike state built step by step",
        covers=(20, 21, 22),
        bound="{} records, each followed by 14 steps",
        sizes=(120, "1,800"),
        exhaustive=False,
    ),
    _sweep(
        capacity.many,
        "large proposals and long histories of answers stay right",
        protects="A cap on recipients, items, grants or history",
        covers=(4, 5, 6, 9, 14, 15, 20, 21),
        bound="{} each of recipients, items, delegates, delegators, questions and amendments",
        sizes=(300, "300 and 1,100"),
    ),
)
