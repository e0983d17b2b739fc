"""Fills a template. All text is escaped, and only the page's own style and script may run."""

import base64
import functools
import hashlib
import re
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from quorumkit.figures import Grid
from quorumkit.reporting import causes, values, wording
from quorumkit.reporting.html import _specification
from quorumkit.reporting.html._plot import plot

_STYLES = ("base.css", "report.css", "figures.css", "media.css")
_REQUIREMENT_ID = re.compile(r"[A-Z][A-Z0-9]*-[0-9]+")


def page(template: str, *, script: str | None = None, **context: Any) -> str:
    style = "".join(map(_asset, _STYLES))
    code = _asset(script) if script else ""
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}"
    policy += f"; script-src {_hash(code)}" if code else ""
    assets = {"style": Markup(style), "script": Markup(code), "policy": Markup(policy)}
    return _environment().get_template(template).render(**assets, **context)


@functools.lru_cache(maxsize=4096)
def anchor(name: str, kind: str) -> str:
    """An id that depends on the name alone, so that a link holds for every report."""
    if kind == "requirement" and _REQUIREMENT_ID.fullmatch(name):
        return name
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-")
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()
    return f"{kind}-{words}-{digest[:8]}"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        wording=wording, plot=plot, remarks=causes.remarks, rerun_command=causes.rerun_command
    )
    environment.filters.update(
        anchor=anchor,
        brief=values.brief,
        counted=wording.counted,
        markdown=_specification.to_markup,
        path=values.describe_path,
        shortened=values.shortened,
    )
    environment.tests["grid"] = lambda figure: isinstance(figure, Grid)
    return environment


def _printable(value: object) -> object:
    return values.printable(value) if type(value) is str else value


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
