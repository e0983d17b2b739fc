"""Who sits on the panel (GAT-1, GAT-5)."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from types import MappingProxyType

from msgspec import Struct

from quorumkit_reference.gate._errors import InvalidRoster
from quorumkit_reference.gate._fields import shown

MAX_ROLES = 12


class Group(StrEnum):
    BUILDERS = "builders"
    CUSTOMERS = "customers"
    ADVERSARIES = "adversaries"


class Role(Struct, frozen=True):
    name: str
    group: Group


DEFAULT_ROLES = (
    *(Role(name, Group.BUILDERS) for name in ("engineer", "architect", "qa")),
    *(Role(name, Group.CUSTOMERS) for name in ("pm", "ux", "marketing")),
    *(Role(name, Group.ADVERSARIES) for name in ("yagni-cop", "skeptic", "security-ops")),
)
_DEFAULT_NAMES = frozenset(role.name for role in DEFAULT_ROLES)
_GROUPS = tuple(Group)


class Roster:
    """A valid panel; by default, that of nine roles. Raises `InvalidRoster`."""

    groups: Mapping[str, Group]
    """The group of each role, by name."""

    def __init__(self, roles: Iterable[Role] = DEFAULT_ROLES) -> None:
        roles = tuple(roles)
        if len(roles) > MAX_ROLES:
            cause = f"the roster has {len(roles)} roles; the limit is {MAX_ROLES}"
            raise InvalidRoster(cause, index=MAX_ROLES)
        _check_names(roles)
        _check_groups([role.group for role in roles])
        self.groups = MappingProxyType({role.name: role.group for role in roles})


def _check_names(roles: Iterable[Role]) -> None:
    taken: set[str] = set()
    for index, role in enumerate(roles):
        if cause := _fault_of_name(role.name, taken):
            raise InvalidRoster(cause, index=index, field="name")
        taken.add(role.name.lower())


def _fault_of_name(name: object, taken: set[str]) -> str | None:
    if not isinstance(name, str) or not name:
        return f"name is {shown(name)}; use text"
    lowered = name.lower()
    if lowered in _DEFAULT_NAMES and name != lowered:
        return f"{name!r} differs from the default role {lowered!r} in letter case alone"
    if lowered in taken:
        return f"the name {shown(name)} is already on the roster, in some letter case"
    return None


def _check_groups(groups: list[Group]) -> None:
    for index, group in enumerate(groups):
        if group not in _GROUPS:
            cause = f"group is {shown(group)}; use one of {', '.join(Group)}"
            raise InvalidRoster(cause, index=index, field="group")
    for group in _GROUPS:
        if group not in groups:
            raise InvalidRoster(f"the group {group} is empty; give it at least one role")
