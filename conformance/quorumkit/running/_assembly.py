"""Puts the checks' entries together with all that a reader needs to understand and repeat them."""

from collections.abc import Iterable, Mapping

from quorumkit.adapters import Identity, Traits
from quorumkit.corpus import Corpus
from quorumkit.reporting import model
from quorumkit.reporting.grading import graded
from quorumkit.reporting.values import shortened
from quorumkit.running._claims import Claims
from quorumkit.running._settings import Settings
from quorumkit_reference import __version__


def assemble(
    *,
    corpus: Corpus,
    settings: Settings,
    traits: Traits,
    identity: Identity,
    claims: Claims,
    entries: dict[str, model.CheckReport],
    totals: model.Totals,
    abandoned: Mapping[str, str],
    interrupted: bool,
) -> model.Report:
    report = model.Report(
        verdict="partial",
        implementation=model.Implementation(
            name=shortened(identity.name, 200),
            version=_short(identity.version),
            language=_short(identity.language),
            url=_short(identity.url),
        ),
        claims={
            name: model.Claims(
                features=sorted(claim.features),
                choices=dict(claim.choices),
                omits=[shortened(field, 200) for field in sorted(claim.omits)[:100]],
            )
            for name, claim in claims.by_profile.items()
        },
        run=_run_settings(corpus, settings, traits, claims.overrides),
        interrupted=interrupted,
        notes=claims.notes + _giving_up(abandoned),
        totals=totals,
        checks=entries,
        requirements={
            id: model.RequirementReport(
                status="skip",
                checks=[],
                profile=name,
                level=requirement.level,
                text=requirement.text,
                lines=(requirement.line, requirement.last_line),
            )
            for name, suite in corpus.suites.items()
            for id, requirement in suite.spec.requirements.items()
        },
        specifications={name: corpus.suites[name].spec.markdown for name in claims.by_profile},
    )
    return graded(report)


def _run_settings(
    corpus: Corpus, settings: Settings, traits: Traits, overrides: list[str]
) -> model.RunSettings:
    base = ["quorumkit", "run", *traits.arguments, *_each("--fixtures", settings.fixtures)]
    base += [] if corpus.built_in else ["--no-builtin"]
    base += _each("--feature", (override for override in overrides if "=" not in override))
    base += _each("--choice", (override for override in overrides if "=" in override))
    base += [] if settings.depth == "standard" else ["--depth", settings.depth]
    base += ["--seed", str(settings.seed)] if settings.seed else []
    base += ["--strict"] if settings.strict else []
    selection = _each("--profile", settings.profiles) + _each("--check", settings.checks)
    selection += _each("--requirement", settings.requirements)
    selection += ["--shard", "{}/{}".format(*settings.shard)] if settings.shard else []
    return model.RunSettings(
        kit_version=__version__,
        corpus_digest=corpus.digest,
        depth=settings.depth,
        seed=settings.seed,
        transport=traits.name,
        command=base + selection,
        base_command=base,
        overrides=overrides,
        built_in=corpus.built_in,
        strict=settings.strict,
        shard=settings.shard,
    )


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _short(value: object) -> str | None:
    return None if value is None else shortened(str(value), 200)


def _giving_up(abandoned: Mapping[str, str]) -> list[str]:
    if not abandoned:
        return []
    why = next(iter(abandoned.values()))
    return [f"Gave up on the rest of {', '.join(sorted(abandoned))}: {why}"]
