"""Puts the checks' entries together with all that a reader needs to understand and repeat them."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import asdict

from quorumkit.adapters import Claim, Identity, Traits, Transport
from quorumkit.adapters._secrets import hider
from quorumkit.corpus import Corpus
from quorumkit.corpus.editions import NEWEST
from quorumkit.reporting import model
from quorumkit.reporting.grading import graded
from quorumkit.reporting.values import as_unicode, shortened
from quorumkit.running._claims import Claims
from quorumkit.running._record import Record
from quorumkit.running._settings import Settings
from quorumkit.running.plan import Plan, is_claimed
from quorumkit_reference import __version__


def assemble(
    *,
    corpus: Corpus,
    digest: str,
    settings: Settings,
    transport: Transport,
    identity: Identity,
    claims: Claims,
    plan: Plan,
    entries: dict[str, model.CheckReport],
    record: Record,
    interrupted: bool,
) -> model.Report:
    notes = [*claims.notes, *plan.notes, *transport.notes, *sorted(set(record.notes))]
    hide = hider(transport.traits.secrets)

    def short(said: object) -> str:
        return shortened(as_unicode(hide(str(said))), 200)

    known = {key: said for key, said in asdict(identity).items() if said is not None}
    report = model.Report(
        verdict="partial",
        implementation=model.Implementation(**{key: short(said) for key, said in known.items()}),
        claims={
            name: model.Claims(
                features=sorted(claim.features),
                choices=dict(claim.choices),
                omits=list(map(short, sorted(claim.omits)[:100])),
            )
            for name, claim in claims.by_profile.items()
        },
        run=_run_settings(corpus, digest, settings, transport.traits, claims.overrides),
        interrupted=interrupted,
        notes=list(map(as_unicode, notes + _giving_up(record.abandoned))),
        not_run=list(map(as_unicode, claims.not_run + sorted(record.not_run))),
        totals=model.Totals(scenarios=record.scenarios, steps=record.steps),
        checks=entries,
        requirements=dict(_requirements(corpus, claims.by_profile)),
        specifications={name: corpus.suites[name].spec.markdown for name in claims.by_profile},
    )
    return graded(report)


def _requirements(
    corpus: Corpus, claims: Mapping[str, Claim]
) -> Iterator[tuple[str, model.RequirementReport]]:
    tested = {
        id
        for check in corpus.checks.values()
        if is_claimed(claims.get(check.profile), check.features, check.choices)
        for id in check.requirements
    }
    for name in corpus.suites:
        for id, requirement in corpus.requirements(name).items():
            binds = is_claimed(claims.get(name), requirement.features, requirement.choices)
            entry = model.RequirementReport(
                status="skip",
                checks=[],
                profile=name,
                level=requirement.level,
                text=requirement.text,
                lines=(requirement.line, requirement.last_line),
                untested=corpus.built_in and binds and id not in tested,
            )
            yield id, entry


def _run_settings(
    corpus: Corpus, digest: str, settings: Settings, traits: Traits, overrides: list[str]
) -> model.RunSettings:
    base = ["quorumkit", "run", *traits.arguments, *_each("--fixtures", settings.fixtures)]
    base += [] if corpus.built_in else ["--no-builtin"]
    base += _each("--feature", (override for override in overrides if "=" not in override))
    base += _each("--choice", (override for override in overrides if "=" in override))
    base += [] if corpus.edition == NEWEST else ["--edition", str(corpus.edition)]
    base += [] if settings.depth == "standard" else ["--depth", settings.depth]
    base += ["--seed", str(settings.seed)] if settings.seed else []
    base += ["--strict"] if settings.strict else []
    selection = _each("--profile", settings.profiles) + _each("--check", settings.checks)
    selection += _each("--requirement", settings.requirements)
    selection += ["--shard", "{}/{}".format(*settings.shard)] if settings.shard else []
    return model.RunSettings(
        kit_version=__version__,
        edition=corpus.edition,
        corpus_digest=digest,
        depth=settings.depth,
        seed=settings.seed,
        transport=traits.name,
        command=list(map(as_unicode, base + selection)),
        base_command=list(map(as_unicode, base)),
        overrides=overrides,
        built_in=corpus.built_in,
        strict=settings.strict,
        shard=settings.shard,
    )


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _giving_up(abandoned: Mapping[str, str]) -> list[str]:
    if not abandoned:
        return []
    why = next(iter(abandoned.values()))
    return [f"Gave up on the rest of {', '.join(sorted(abandoned))}: {why}"]
