"""Mistakes in grants and delegated answers."""

from quorumkit.faulty.assent.correct import Assent, Json
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-9")
class EmptyScopeGrantsEverything(Assent):
    """A grant with an empty scope covers every item."""

    def op_delegate(self, step: Step) -> Result:
        return super().op_delegate({**step, "scope": step["scope"] or self.items()})


@FAULTS.breaking("ASN-9")
class SelfGrantTaken(Assent):
    """A recipient may delegate to themselves."""

    def invalid_delegation(self, step: Step) -> bool:
        return not step["scope"]


@FAULTS.breaking("ASN-9")
class GrantsAddUp(Assent):
    """A new grant is added to the old one."""

    def scope(self, step: Step) -> list[str]:
        held = self.grants.get((step["by"], step["to"]), [])
        return super().scope({"scope": [*held, *step["scope"]]})


@FAULTS.breaking("ASN-9")
class OneDelegateEach(Assent):
    """A new grant ends the delegator's grants to others."""

    def op_delegate(self, step: Step) -> Result:
        self.screen(step)
        self.grants = {pair: held for pair, held in self.grants.items() if pair[0] != step["by"]}
        return super().op_delegate(step)


@FAULTS.breaking("ASN-9")
class DelegatorLockedOut(Assent):
    """A recipient may not answer an item that they delegated."""

    def already_answered(self, step: Step) -> bool:
        given = [held for pair, held in self.grants.items() if pair[0] == step["by"]]
        locked = "on_behalf_of" not in step and any(step["item"] in held for held in given)
        return locked or super().already_answered(step)


@FAULTS.breaking("ASN-9")
class RefusedGrantEndsTheOld(Assent):
    """An empty grant is refused, but only after the old one is dropped."""

    def invalid_delegation(self, step: Step) -> bool:
        self.grants.pop((step["by"], step["to"]), None)
        return super().invalid_delegation(step)


@FAULTS.breaking("ASN-10")
class DelegatedAnswerCountsTwice(Assent):
    """A delegate who is a recipient answers for themselves too."""

    def store(self, step: Step) -> None:
        super().store(step)
        self.answers.setdefault((step["by"], step["item"]), {**self.entry(step), "scope": None})


@FAULTS.breaking("ASN-10")
class DelegateAnswersForThemselves(Assent):
    """A delegate who is a recipient answers in their own name instead."""

    def store(self, step: Step) -> None:
        owner = step["by"] if self.is_recipient(step["by"]) else self.owner(step)
        self.answers[owner, step["item"]] = self.entry(step)


@FAULTS.breaking("ASN-10", "ASN-20")
class DelegateNotRecorded(Assent):
    """The record shows the delegator as the one who answered."""

    def record(self) -> Json:
        record = super().record()
        for entry in record["answers"]:
            entry["by"] = entry["by"] and entry["recipient"]
        return record


@FAULTS.breaking("ASN-11")
class AnyGrantWillDo(Assent):
    """A delegate may use one recipient's grant to answer for another."""

    def granted(self, step: Step) -> list[str] | None:
        return super().granted(step) or next(
            (held for (_, to), held in self.grants.items() if to == step["by"]), None
        )


@FAULTS.breaking("ASN-11")
class GrantsPassOn(Assent):
    """The delegate of a delegate may answer for the first delegator."""

    def granted(self, step: Step) -> list[str] | None:
        between = [by for by, to in self.grants if to == step["by"]]
        held = (self.grants.get((self.owner(step), name)) for name in [step["by"], *between])
        return next(filter(None, held), None)


@FAULTS.breaking("ASN-11")
class GrantsOutliveTheScenario(Assent):
    """Grants are kept for each digest for as long as the process lives."""

    def op_open(self, step: Step) -> Result:
        result = super().op_open(step)
        self.grants = self.process.setdefault(self.digest, {})
        return result


@FAULTS.breaking("ASN-12")
class NamedScopeTrusted(Assent):
    """The scope that an answer names is believed."""

    def out_of_scope(self, step: Step) -> bool:
        return "on_behalf_of" in step and step["item"] not in step["on_behalf_of"]["scope"]


@FAULTS.breaking("ASN-12")
class NamedScopeIgnored(Assent):
    """Only the granted scope is looked at."""

    def out_of_scope(self, step: Step) -> bool:
        return "on_behalf_of" in step and step["item"] not in (self.granted(step) or ())


@FAULTS.breaking("ASN-12")
class WiderScopeRefused(Assent):
    """An answer that names more than was granted is refused."""

    def out_of_scope(self, step: Step) -> bool:
        named = step["on_behalf_of"]["scope"] if "on_behalf_of" in step else ()
        return super().out_of_scope(step) or not set(named) <= set(self.granted(step) or ())


@FAULTS.breaking("ASN-12")
class NamedScopeRecorded(Assent):
    """The record shows the scope that the answer named."""

    def entry(self, step: Step) -> Json:
        claim = step.get("on_behalf_of")
        return {**super().entry(step), "scope": claim and self.scope(claim)}


@FAULTS.breaking("ASN-12")
class OutOfScopeLeavesNote(Assent):
    """An answer that is out of scope still leaves its note."""

    def out_of_scope(self, step: Step) -> bool:
        refused = super().out_of_scope(step)
        if refused and "note" in step:
            cell = (self.owner(step), step["item"])
            self.answers[cell] = {**self.answer(*cell), "note": step["note"]}
        return refused


@FAULTS.breaking("ASN-12")
class ScopeByPrefix(Assent):
    """A grant covers every item whose identifier begins with a granted one."""

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        is_granted = step["item"].startswith(tuple(self.granted(step) or ()))
        return not is_granted or step["item"] not in step["on_behalf_of"]["scope"]


@FAULTS.breaking("ASN-12")
class ScopeIn32Bits(Assent):
    """A granted scope is a mask of 32 bits, so the 33rd item shares the bit of the first."""

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        bit = {item: place % 32 for place, item in enumerate(self.items())}
        is_granted = bit[step["item"]] in map(bit.get, self.granted(step) or ())
        return not is_granted or step["item"] not in step["on_behalf_of"]["scope"]
