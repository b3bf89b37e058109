"""Fingerprint any value, code included, so that a cache can tell when something has changed.

Pickle will not do, since it knows a function only by its name. Here a function of the user's is
known by its instructions, and by every function, class and value that they refer to.
"""

import dis
import glob
import inspect
import marshal
import os
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, wraps
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import xxhash
from scipy import sparse

T = TypeVar("T")
_VOCABULARIES_KEPT = 4
_MANY_WORDS = 10_000
_SCALARS = (type(None), bool, int, float, complex, str, bytes, type(Ellipsis))
_MOST_FILES = 200_000  # in a folder that is watched
_INSTALLED_FOLDERS = {"site-packages", "dist-packages"}
# What Python keeps in a class for its own use. None of it changes what the class computes.
_CLASS_BOOKKEEPING = {
    "__abstractmethods__", "__annotate_func__", "__annotations__", "__annotations_cache__",
    "__dataclass_fields__", "__dataclass_params__", "__dict__", "__doc__", "__firstlineno__",
    "__module__", "__repr__", "__slotnames__", "__weakref__", "_abc_impl",
}  # fmt: skip


def per_vocabulary(function: Callable[[list[str]], T]) -> Callable[[list[str]], T]:
    """Remember what a function gave for the last few lists of words.

    The parts of a corpus share its vocabulary, which is far quicker to recognise than to read.
    """
    recent: deque[tuple[list[str], T]] = deque(maxlen=_VOCABULARIES_KEPT)

    @wraps(function)
    def remembering(vocabulary: list[str]) -> T:
        for words, result in tuple(recent):
            if words == vocabulary:
                return result
        result = function(vocabulary)
        recent.appendleft((list(vocabulary), result))
        return result

    return remembering


def deep_fingerprint(value: Any) -> str:
    """Return a digest that changes when ``value`` does, or any code or data that it uses.

    Raises
    ------
    TypeError
        If part of it, such as an open file, has no state that can be read.
    """
    digest = xxhash.xxh3_128()  # ten times as fast as SHA-1, and a corpus has many megabytes
    for piece in _pieces(value, {}):
        digest.update(b"%d:" % memoryview(piece).nbytes)
        digest.update(piece)
    return digest.hexdigest()


@per_vocabulary
def _of_words(words: list[str]) -> bytes | None:
    """Return the digest of a list, if it holds only strings."""
    are_strings = set(map(type, words)) == {str}
    return xxhash.xxh3_128_digest(marshal.dumps(words, 2)) if are_strings else None


def _pieces(value: Any, seen: dict[int, tuple[int, Any]]) -> Iterator[Any]:
    """Yield buffers that describe a value. ``seen`` numbers the objects met, to end recursion."""
    kind = type(value)
    if kind in _SCALARS:
        yield repr(value).encode()
        return
    if kind is np.ndarray and not value.dtype.hasobject:
        yield repr((value.dtype, value.shape)).encode()
        yield np.ascontiguousarray(value).ravel().view(np.uint8)
        return
    is_long_list = kind is list and len(value) > _MANY_WORDS
    if is_long_list and type(value[0]) is str and (digest := _of_words(value)):
        yield digest
        return
    if kind in (list, tuple) and set(map(type, value)) <= set(_SCALARS):
        yield marshal.dumps(value, 2)  # later versions record which items are one object
        return
    if kind in (list, tuple):
        yield f"{kind.__name__} of {len(value)}".encode()
        for item in value:
            yield from _pieces(item, seen)
        return
    if id(value) in seen:
        yield f"object {seen[id(value)][0]} again".encode()
        return
    seen[id(value)] = len(seen), value  # holding the value keeps its id from being reused
    yield kind.__qualname__.encode()
    yield from _pieces(_parts(value), seen)
    if not isinstance(value, FunctionType | type):
        del seen[id(value)]  # equal data give one digest, whether they are shared or copied


def _parts(value: Any) -> Any:
    """Return the simpler values that make up ``value``."""
    if type(value) is dict:
        return list(value.items())
    if type(value) in (set, frozenset):
        if set(map(type, value)) <= set(_SCALARS):
            return sorted(map(repr, value))
        return sorted(map(deep_fingerprint, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value), file_states(Path(value).expanduser())
    if isinstance(value, pd.DataFrame):
        return value.columns, value.index, [column.array for _, column in value.items()]
    if isinstance(value, pd.Series):
        return value.name, value.index, value.array
    if isinstance(value, pd.Index):
        return list(value.names), value.tolist()
    if isinstance(value, pd.api.extensions.ExtensionArray):
        cells = np.asarray(value)
        return repr(value.dtype), cells.tolist() if cells.dtype.hasobject else cells
    if sparse.issparse(value):
        rows = value.tocsr()
        return rows.shape, rows.indptr, rows.indices, rows.data
    if isinstance(value, ModuleType):
        return value.__name__, _version(value.__name__)
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_varnames
    if isinstance(value, type):
        return _class_parts(value)
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, property):
        return value.fget
    if isinstance(value, cached_property):
        return value.func
    if inspect.ismethod(value):
        return value.__func__, value.__self__
    if callable(getattr(value, "__wrapped__", None)) or isinstance(value, classmethod):
        return type(value), value.__wrapped__  # such as what lru_cache or numba returns
    return _object_parts(value)


def file_states(path: Path) -> list[tuple[str, int, int, int]]:
    """Return the name, size and times of change of a file, or of each file in a folder."""
    found = list(islice(path.rglob("*"), _MOST_FILES + 1)) if path.is_dir() else [path]
    if len(found) > _MOST_FILES:
        raise ValueError(f"{path} has over {_MOST_FILES:,} files to watch.")
    states = {file: file.stat() for file in sorted(found) if file.is_file()}
    return [
        (str(file.resolve()), state.st_size, state.st_mtime_ns, state.st_ctime_ns)
        for file, state in states.items()
    ]


def paths_named(values: Iterable[Any]) -> list[Path]:
    """Return the files and folders that any strings among some values name, or match."""
    paths: list[Path] = []
    for value in values:
        for name in value if isinstance(value, list | tuple) and len(value) < 1000 else [value]:
            # A separator such as "/" or "." is not meant as a folder.
            if isinstance(name, str) and name.isprintable() and any(map(str.isalnum, name)):
                name = os.path.expanduser(name)
                matches = sorted(glob.glob(name, recursive=True)) if "*" in name else [name]
                paths += map(Path, filter(os.path.exists, matches))
    return paths


def _object_parts(value: Any) -> Any:
    """Describe an object as pickle would, less what its cached properties have remembered."""
    if inspect.ismemberdescriptor(value) or isinstance(value, np.ufunc):
        return value.__name__
    recipe = value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return getattr(value, "__module__", None), recipe
    build, arguments, state, items, entries = (*recipe, None, None, None)[:5]
    if isinstance(state, dict):
        state = {
            name: part
            for name, part in state.items()
            if not isinstance(getattr(type(value), str(name), None), cached_property)
        }
    return build, arguments, state or None, list(items or ()), list(entries or ())


def _class_parts(cls: type) -> Any:
    if is_library(cls.__module__):
        return cls.__module__, cls.__qualname__, _version(cls.__module__)
    members = {name: part for name, part in vars(cls).items() if name not in _CLASS_BOOKKEEPING}
    return cls.__name__, cls.__bases__, members


def _function_parts(function: FunctionType) -> Any:
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    home = function.__globals__.get("__name__", "__main__")
    if is_library(home):
        return home, function.__qualname__, _version(home), enclosed

    codes = list(with_nested(function.__code__))
    names = {name for code in codes for name in code.co_names}
    global_names = operands(codes, "LOAD_GLOBAL", "LOAD_NAME")
    imported = operands(codes, "IMPORT_NAME")
    used = {name: function.__globals__.get(name) for name in sorted(global_names)}
    try:
        used |= {f"import {name}": import_module(name) for name in sorted(imported)}
    except (ImportError, ValueError) as error:
        raise TypeError(f"Cannot tell what {function.__name__} imports: {error}") from error
    reached = [_members_used(part, names, set()) for part in [*used.values(), *enclosed]]
    defaults = function.__defaults__, function.__kwdefaults__
    constants = [constant for code in codes for constant in code.co_consts]
    files = paths_named([*used.values(), *enclosed, *constants])
    uses = enclosed, used, reached, files
    return function.__name__, function.__code__, defaults, uses, vars(function)


def with_nested(code: CodeType) -> Iterator[CodeType]:
    """Yield some code, and the functions and comprehensions defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)


def operands(codes: list[CodeType], *operations: str) -> set[str]:
    """Return the names to which some code applies any of these operations."""
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in operations}


def _members_used(module: Any, names: set[str], visited: set[str]) -> list[Any]:
    """If this is a module of the user's, return those of its members that the code names."""
    if not isinstance(module, ModuleType) or module.__name__ in visited:
        return []
    if is_library(module.__name__):
        return []
    members = [vars(module)[name] for name in sorted(names & vars(module).keys())]
    inner = [_members_used(member, names, visited | {module.__name__}) for member in members]
    return [members, inner]


def is_library(module_name: str) -> bool:
    """Whether a module is installed, and so can be known by its name and version.

    textdiss counts as one, since the cache looks at its source files.
    """
    package = module_name.partition(".")[0]
    if package == "textdiss":
        return True
    file = getattr(sys.modules.get(package), "__file__", None)
    if package == "__main__" or file is None:
        return package in sys.stdlib_module_names
    standard = Path(sysconfig.get_path("stdlib"))
    return standard in Path(file).parents or not _INSTALLED_FOLDERS.isdisjoint(Path(file).parts)


def _version(module_name: str) -> str:
    package = sys.modules.get(module_name.partition(".")[0])
    return str(getattr(package, "__version__", ""))
