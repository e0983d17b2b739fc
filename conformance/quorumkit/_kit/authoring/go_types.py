"""The Go types into which a stub decodes its steps."""

import re

from msgspec import inspect as types

from quorumkit._kit.authoring.stubs import Names
from quorumkit._kit.steps import unwrapped

_PLAIN: dict[type, str] = {
    types.StrType: "string",
    types.IntType: "int64",
    types.FloatType: "float64",
    types.BoolType: "bool",
}
_FITS_A_TAG = re.compile(r"\w[\w.-]*", re.ASCII)


class GoTypes:
    """Names the type of each step, and collects the structs that those need."""

    def __init__(self) -> None:
        self.structs: dict[str, list[str]] = {}
        """The lines of each struct's fields, aligned as gofmt would."""
        self._names = Names()
        self._declared: dict[type, str] = {}

    def of(self, info: types.Type) -> str:
        """The declared type, never the narrower `valid` one: invalid input must get through."""
        match type_ := unwrapped(info)[0]:
            case types.StructType(fields=fields):
                fits = all(_FITS_A_TAG.fullmatch(field.encode_name) for field in fields)
                return self._struct(type_) if fits else "Object"
            case types.LiteralType(values=values):
                return "string" if all(type(value) is str for value in values) else "any"
            case types.ListType(item_type=inner):
                return f"[]{self.of(inner)}"
            case types.DictType(value_type=inner):
                return f"map[string]{self.of(inner)}".replace("map[string]any", "Object")
            case types.UnionType(types=alternatives, includes_none=is_nullable):
                kinds = {self.of(each) for each in alternatives if each != types.NoneType()}
                kinds -= {"int64"} if "float64" in kinds else set()
                name = kinds.pop() if len(kinds) == 1 else "any"
                return _nullable(name) if is_nullable else name
        return _PLAIN.get(type(type_), "any")

    def _struct(self, struct: types.StructType) -> str:
        if struct.cls not in self._declared:
            # The suffix keeps the name apart from the stub's own and from the user's.
            wanted = f"{struct.tag} step" if struct.tag else f"{struct.cls.__name__} input"
            name = self._declared[struct.cls] = self._names.pascal(wanted)
            self.structs[name] = []
            self.structs[name] += self._field_lines(struct)
        return self._declared[struct.cls]

    def _field_lines(self, struct: types.StructType) -> list[str]:
        fields, own_names = struct.fields, Names()
        names = [own_names.pascal(re.sub(r"(\b|_)id\b", " ID", f.encode_name)) for f in fields]
        kinds = [self.of(f.type) if f.required else _nullable(self.of(f.type)) for f in fields]
        name_width, kind_width = (max(map(len, column), default=0) for column in (names, kinds))
        return [
            f'{name:<{name_width}} {kind:<{kind_width}} `json:"{field.encode_name}"`'
            for name, kind, field in zip(names, kinds, fields, strict=True)
        ]


def _nullable(name: str) -> str:
    has_nil = name in ("any", "Object") or name.startswith(("*", "[]", "map["))
    return name if has_nil else f"*{name}"
