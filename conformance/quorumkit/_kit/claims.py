"""Works out what an implementation claims, from its `hello` and the user's overrides."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from msgspec.structs import replace

from quorumkit._kit.choices import defaults
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import AdapterDidNotStart, BadUsage, unknown
from quorumkit._kit.plan import Settings
from quorumkit._kit.profile import Profile
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim, Declared, Hello, Traits
from quorumkit._kit.transports.secrets import hidden_in


class Claims:
    def __init__(self, hello: Hello, traits: Traits, corpus: Corpus, settings: Settings) -> None:
        self.by_profile: dict[str, Claim] = {}
        self.overrides: list[str] = []
        self.notes: list[str] = []
        self.not_run: list[str] = []
        self._suites = corpus.suites
        self._traits = traits
        self._shown = partial(hidden_in, secrets=traits.secrets)
        self._selected = settings.profiles
        for name, declared in sorted(hello.profiles.items()):
            if name in corpus.suites:
                self.by_profile[name] = self._declared(corpus.suites[name], declared)
            elif name in corpus.broken:
                if not settings.profiles:
                    self.not_run.append(f"the adapter claims {name}, and {corpus.broken[name]}")
            elif any(check.profile == name for check in corpus.later):
                self._ignore(f"the profile {name} is not in edition {corpus.edition}")
            elif corpus.built_in:
                self._ignore(unknown("profile", self._shown(name), corpus.suites))
            elif corpus.folder_suites:
                self._ignore(f"the profile {self._shown(name)!r:.120}, under --no-builtin")
        for suite in corpus.folder_suites:
            name = suite.profile.name
            is_due = name in self.by_profile and name in (settings.profiles or [name])
            if is_due and suite.folder and suite.folder.unread:
                self.not_run.append(suite.folder.unread_checks)
        for feature in settings.features:
            self._add_feature(feature)
        for choice in settings.choices:
            self._set_choice(choice)

    def _declared(self, suite: Suite, declared: Declared) -> Claim:
        profile = suite.profile
        features = set()
        for feature in declared.features or ():
            if feature not in profile.features:
                self._ignore(
                    unknown(f"feature of {profile.name}:", self._shown(feature), profile.features)
                )
            elif not self._is_testable(profile, feature):
                self._ignore(f"the feature {feature!r} is tested only by running the command")
            else:
                features.add(feature)
        for feature in sorted(features):
            for needed in set(profile.features[feature]) - features:
                raise _invalid_hello(f"the feature {feature!r} needs {needed!r}")
        choices = defaults(profile.choices)
        for name, value in (declared.choices or {}).items():
            if name not in choices:
                self._ignore(unknown(f"choice of {profile.name}:", self._shown(name), choices))
            elif value is not None:
                if suite.choice_problem(name, value):
                    raise _invalid_hello(str(suite.choice_problem(name, self._shown(value))))
                choices[name] = value
        return Claim(profile.name, frozenset(features), choices, declared.omitted)

    def _add_feature(self, override: str) -> None:
        owners, name = self._owners("feature", override, lambda profile: profile.features)
        if len(owners) > 1:
            spelt_out = " or ".join(f"{owner}:{name}" for owner in owners)
            raise BadUsage(f"the feature {name!r} is in more than one profile; write {spelt_out}")
        claim = self.by_profile[owners[0]]
        profile = self._suites[claim.profile].profile
        if not self._is_testable(profile, name):
            raise BadUsage(f"the feature {name!r} is tested only by running the command itself")
        features = claim.features | {name, *profile.features[name]}
        self.by_profile[claim.profile] = replace(claim, features=features)
        self.overrides.append(f"{claim.profile}:{name}")

    def _set_choice(self, override: str) -> None:
        qualified, equals, value = override.partition("=")
        if not equals:
            raise BadUsage(f"--choice takes NAME=VALUE, not {override!r}")
        owners, name = self._owners("choice", qualified, lambda profile: profile.choices)
        # Two profiles may have a choice of one name, each with values of its own.
        offers = {owner: self._suites[owner].profile.choices[name] for owner in owners}
        values = dict.fromkeys(offered for each in offers.values() for offered in each)
        if value not in values:
            raise BadUsage(unknown(f"value of `{name}`:", value, values))
        for owner in (owner for owner in owners if value in offers[owner]):
            claim = self.by_profile[owner]
            self.by_profile[owner] = replace(claim, choices={**claim.choices, name: value})
            self.overrides.append(f"{owner}:{name}={value}")

    def _owners(
        self, what: str, qualified: str, names_in: Callable[[Profile], Collection[str]]
    ) -> tuple[list[str], str]:
        """Finds the claimed profiles that an override may be for. Also returns the bare name."""
        prefix, _, name = qualified.rpartition(":")
        if prefix and prefix not in self.by_profile:
            raise BadUsage(f"--{what} {qualified}: the adapter claims no profile {prefix!r}")
        names: Mapping[str, Collection[str]] = {
            profile: names_in(self._suites[profile].profile)
            for profile in ([prefix] if prefix else self.by_profile)
        }
        owners = [profile for profile in names if name in names[profile]]
        owners = [profile for profile in owners if profile in self._selected] or owners
        if not owners:
            known = (known for each in names.values() for known in each)
            raise BadUsage(unknown(f"{what} of the claimed profiles:", name, known))
        return owners, name

    def _is_testable(self, profile: Profile, feature: str) -> bool:
        return self._traits.runs_command or feature not in profile.command_features

    def _ignore(self, why: str) -> None:
        if len(self.notes) < 20:
            self.notes.append(f"Ignored in `hello`: {why}")


def _invalid_hello(why: str) -> AdapterDidNotStart:
    return AdapterDidNotStart(f"no valid `hello`: {why}")
