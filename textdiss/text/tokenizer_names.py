"""The name that a corpus records for its tokeniser, and whether two names mean the same.

A user's tokeniser is recorded as ``custom:NAME-CODE#FIXED~CHANGING``. The last two parts are
digests of its settings, such as the ``n`` that a closure holds. Format 1 lacks them.

They are stored with a corpus. So, unlike `deep_fingerprint`, they must outlast an upgrade of a
library, and ignore what mere use changes.
"""

from collections.abc import Iterator, Set
from contextlib import suppress
from functools import cached_property, partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from textdiss.fingerprints import is_library, operands, with_nested
from textdiss.messages import MismatchWarning, warn
from textdiss.storage import fingerprint
from textdiss.text.tokens import TOKENIZERS, Tokenizer

_SCALARS = (type(None), bool, int, float, str, bytes, range)
_DEEPEST = 6
# A name that is assigned to holds working state, and not a setting.
_ASSIGNMENTS = ("STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL")


def resolve_tokenizer(tokenizer: str | Tokenizer) -> Tokenizer:
    """Return the function of a tokeniser that may be given by name."""
    if not isinstance(tokenizer, str):
        return tokenizer
    if tokenizer not in TOKENIZERS:
        raise ValueError(
            f"Unknown tokenizer {tokenizer!r}: choose from {', '.join(TOKENIZERS)}, "
            "or pass a function from a string to its tokens."
        )
    return TOKENIZERS[tokenizer]


def tokenizer_name(tokenizer: Tokenizer) -> str:
    """Return the name that a corpus records."""
    for name, function in TOKENIZERS.items():
        if function is tokenizer:
            return name
    name = getattr(tokenizer, "__qualname__", type(tokenizer).__qualname__)
    if code := getattr(tokenizer, "__code__", None):
        # Every lambda has the same name; its body tells it from the others.
        constants = [c for c in code.co_consts if isinstance(c, str | int)]
        name += "-" + fingerprint(code.co_code, repr((code.co_names, constants)))[:8]
    settings = list(_settings(tokenizer, False, _DEEPEST))
    fixed = fingerprint(*(value for value, may_change in settings if not may_change))
    changing = fingerprint(*(value for value, may_change in settings if may_change))
    return f"custom:{name}#{fixed[:6]}~{changing[:6]}"


def same_tokenizer(one: str, other: str) -> bool:
    """Whether two recorded names may be of one tokeniser. If that is in doubt, warn."""
    (name, _, settings), (other_name, _, other_settings) = one.partition("#"), other.partition("#")
    if name != other_name or not (settings and other_settings):
        return name == other_name
    if settings.partition("~")[0] != other_settings.partition("~")[0]:
        return False
    if settings != other_settings:
        warn(
            f"The texts may have been tokenised differently: {name} used a list, set, dict or "
            "object whose contents differ. A cache does no harm, but another stop list would.",
            MismatchWarning,
        )
    return True


def _settings(value: Any, may_change: bool, depth: int) -> Iterator[tuple[str, bool]]:
    """Yield the plain values inside a tokeniser, each with whether mere use might change it."""
    if isinstance(value, np.ndarray | np.generic | pd.Index | pd.Series):
        value = value.tolist()
    if isinstance(value, _SCALARS):
        yield repr(value), may_change
    elif depth > 0:
        parts, parts_may_change = _parts(value)
        for part in parts:
            yield from _settings(part, may_change or parts_may_change, depth - 1)


def _parts(value: Any) -> tuple[list[Any], bool]:
    """Return what a value holds, and whether that could be a cache or a log."""
    if isinstance(value, tuple | list):
        return list(value), isinstance(value, list)
    if isinstance(value, Set):
        return sorted(repr(v) for v in value if isinstance(v, _SCALARS)), not isinstance(
            value, frozenset
        )
    if isinstance(value, dict):
        return [*value, *value.values()], True
    if isinstance(value, partial):
        return [value.func, *value.args, *sorted(value.keywords.items())], False
    if isinstance(value, FunctionType):
        return _function_parts(value), False
    if isinstance(value, ModuleType | type):
        return [value.__name__], False
    if hasattr(value, "__wrapped__"):  # such as what lru_cache returns
        return [value.__wrapped__], False
    if type(value).__name__ == "Pattern":  # of either library of regular expressions
        return [value.pattern, int(value.flags)], False
    if callable(value) and hasattr(value, "__self__"):  # a method, and its object
        return [value.__name__, getattr(value, "__func__", None), value.__self__], False
    return _object_parts(value)


def _function_parts(function: FunctionType) -> list[Any]:
    code = function.__code__
    held = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a variable that was never bound
            held[name] = cell.cell_contents
    body: list[Any] = [function.__qualname__]
    if not is_library(function.__globals__.get("__name__", "__main__")):
        codes = list(with_nested(code))
        names = [name for inner in codes for name in inner.co_names]
        held |= {name: function.__globals__[name] for name in names if name in function.__globals__}
        body = [*names, *(c for inner in codes for c in (inner.co_code, *inner.co_consts))]
    assigned = operands([code], *_ASSIGNMENTS)
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return [*body, *defaults, *(part for name, part in held.items() if name not in assigned)]


def _object_parts(value: Any) -> tuple[list[Any], bool]:
    cls, attributes = type(value), getattr(value, "__dict__", {})
    if is_library(cls.__module__):
        return [cls.__qualname__, *attributes.values()], bool(attributes)
    members = {name: m for base in cls.__mro__[-2::-1] for name, m in vars(base).items()}
    methods = {name: m for name, m in members.items() if isinstance(m, FunctionType)}
    setting_up = ("__init__", "__post_init__", "set")
    in_use = [m.__code__ for k, m in methods.items() if not k.startswith(setting_up)]
    assigned = operands(in_use, *_ASSIGNMENTS)
    names = {name for name in (*members, *attributes) if not name.startswith("__")}
    computed = {name for name, m in members.items() if isinstance(m, property | cached_property)}
    own = [getattr(value, k, None) for k in sorted(names - methods.keys() - computed - assigned)]
    return [cls.__qualname__, methods.get("__call__"), *own], False
