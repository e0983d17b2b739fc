"""Applies mutmut's operators to the decision code.

mutmut's own runner passes over constants, properties and the arguments of `len` and `isinstance`,
because it switches between mutants inside one process. Here each is imported afresh, so none is.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import libcst as cst
from libcst import matchers
from libcst.metadata import MetadataWrapper, PositionProvider, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators

from mutation.reference import FOLDER, Line, Mutant, decision_files, source_of

_Ancestors = tuple[cst.CSTNode, ...]
_DECIDES_NOTHING = (
    matchers.Annotation()
    | matchers.Arg(keyword=matchers.Name("frozen") | matchers.Name("kw_only"))
    | matchers.AnnAssign(target=matchers.Name("FEATURES") | matchers.Name("CHOICES"))
    | matchers.Assign(targets=[matchers.AssignTarget(matchers.Name("__all__"))])
    | matchers.Assign(value=matchers.Call(matchers.Name("TypeVar")))
)


def mutants_of(profile: str) -> list[Mutant]:
    """Each distinct mutant. Those that would have one name are numbered."""
    files = (_File(profile, path) for path in decision_files(profile))
    distinct = {mutant.source: mutant for file in files for mutant in file.mutants()}
    seen: Counter[str] = Counter()
    mutants = []
    for mutant in distinct.values():
        seen[name := str(mutant)] += 1
        suffix = f" ({seen[name]})" if seen[name] > 1 else ""
        mutants.append(replace(mutant, change=mutant.change + suffix))
    return mutants


class _File:
    def __init__(self, profile: str, path: Path) -> None:
        self._profile = profile
        self._path = path
        self._lines = source_of(path).splitlines(keepends=True)
        wrapper = MetadataWrapper(cst.parse_module(source_of(path)))
        self._module = wrapper.module
        self._spans = wrapper.resolve(PositionProvider)
        self._wide_spans = wrapper.resolve(WhitespaceInclusivePositionProvider)

    def mutants(self) -> Iterator[Mutant]:
        for node, ancestors in _walk(self._module, ()):
            for kind, _, operator in mutation_operators:
                for changed in operator(node) if isinstance(node, kind) else ():
                    yield self._mutant(self._with(node, changed), (*ancestors, node))

    def _mutant(self, source: str, nodes: _Ancestors) -> Mutant:
        names = [
            node.name.value for node in nodes if isinstance(node, cst.ClassDef | cst.FunctionDef)
        ]
        return Mutant(
            profile=self._profile,
            path=self._path,
            source=source,
            place=f"{self._path.relative_to(FOLDER).as_posix()} {'.'.join(names)}".strip(),
            change=_change(_code_lines(source_of(self._path)), _code_lines(source)),
            lines=self._reach(nodes),
            is_in_message=_is_in_message(nodes),
        )

    def _with(self, node: cst.CSTNode, changed: cst.CSTNode) -> str:
        if isinstance(node, cst.BaseCompoundStatement):
            # Only the tree knows a block's indent. It is too slow to rebuild for every mutant.
            return cst.ensure_type(self._module.deep_replace(node, changed), cst.Module).code
        start, end = self._wide_spans[node].start, self._wide_spans[node].end
        before = [*self._lines[: start.line - 1], self._lines[start.line - 1][: start.column]]
        after = [self._lines[end.line - 1][end.column :], *self._lines[end.line :]]
        code = self._module.code_for_node(changed)
        return "".join([*before, code, *after])

    def _reach(self, nodes: _Ancestors) -> frozenset[Line] | None:
        if not any(isinstance(node, cst.FunctionDef) for node in nodes):
            return None
        span = self._spans[[node for node in nodes if isinstance(node, cst.BaseStatement)][-1]]
        numbers = range(span.start.line, span.end.line + 1)
        return frozenset((str(self._path), number) for number in numbers)


def _walk(node: cst.CSTNode, ancestors: _Ancestors) -> Iterator[tuple[cst.CSTNode, _Ancestors]]:
    if not matchers.matches(node, _DECIDES_NOTHING):
        yield node, ancestors
        for child in node.children:
            yield from _walk(child, (*ancestors, node))


def _is_in_message(nodes: _Ancestors) -> bool:
    return any(
        isinstance(node, cst.Raise) or (isinstance(node, cst.Assert) and child is node.msg)
        for node, child in pairwise(nodes)
    )


def _change(old: list[str], new: list[str]) -> str:
    """The lines that are new or, if there is none, those that are gone."""
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return " ".join(new).strip() or f"without {' '.join(old)}"


def _code_lines(source: str) -> list[str]:
    return [line.partition("  # ")[0].strip() for line in source.splitlines()]
