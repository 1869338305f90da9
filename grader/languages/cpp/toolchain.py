"""clang, compiled for this computer, and its library: the package's files with the grader's own, in one cached file."""

import ctypes
import io
import json
import mmap
import re
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path

import wasmtime

from grader.common import cache as files_cache
from grader.common.errors import GraderError
from grader.languages.cpp import package
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime import engine
from grader.sandbox.wasmtime.command import Command, Finished
from grader.sandbox.wasmtime.memory_files import Content, folders_of

MEMORY_BYTES = 256 * 2**20
STANDARDS = (17, 20)
RUNTIME = ("runtime", "system", "files", "exceptions", "habits")
HEADERS = "/usr/include/c++/v1"
_C_HEADERS = "/usr/include/wasm32-wasip1"
COMPILE = (
    *("clang", "-cc1", "-triple", "wasm32-unknown-wasip1", "-fgnuc-version=4.2.1"),
    *("-Wno-everything", "-fno-caret-diagnostics", "-disable-free", "-disable-llvm-verifier"),
    # What would otherwise be undefined.
    *("-fno-strict-return", "-fno-finite-loops", "-ftrivial-auto-var-init=pattern", "-fno-gnu-inline-asm"),
    *("-exception-model=wasm", "-target-feature", "+exception-handling"),
    *("-mllvm", "-wasm-enable-sjlj", "-mllvm", "-wasm-use-legacy-eh=false"),
    *(f"-D_WASI_EMULATED_{part}" for part in ("PROCESS_CLOCKS", "SIGNAL", "GETPID")),
)
_C_PATH = ("-isystem", "/usr/include", "-isystem", _C_HEADERS)
C = ("-x", "c", "-std=gnu17", "-D_DEFAULT_SOURCE", "-isystem", "/grader", *_C_PATH)
_CPP = (
    *("-fcxx-exceptions", "-fexceptions", "-mllvm", "-wasm-enable-eh", "-fno-threadsafe-statics"),
    *("-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST", "-D_GNU_SOURCE"),
    # GCC's library still has these.
    *(f"-D_LIBCPP_ENABLE_CXX17_REMOVED_{part}" for part in ("AUTO_PTR", "BINDERS", "UNARY_BINARY_FUNCTION")),
    *("-isystem", "/grader", "-isystem", HEADERS, *_C_PATH),
)
CHECKED = ("-fsanitize=array-bounds,null,integer-divide-by-zero", "-fsanitize-minimal-runtime")
_GUEST = Path(__file__).with_name("guest")
_NEEDS = "about 2.5 GB of memory and 400 MB of disk"
_IF_EMPTY = "if (empty()) ::__grader::was_empty"
_CHANGE = "::__grader::Change<_Tp> __change(this);"
# clang fills an unset variable with 0xAA bytes for a 64-bit computer, and with 0xFF for ours. But -1 is just what the
# `top` of an empty stack should be, and would hide the mistake. So the two constants trade places in the compiler.
_ALL_ONES, _ALTERNATING = bytes.fromhex("427f"), bytes.fromhex("42aad5aad5aad5aad5aa7f")
_FINDING_BITS = (
    "size_t _Find_next(size_t __at) const { while (++__at < _Size && !test(__at)) {} return std::min(__at, _Size); }"
    "size_t _Find_first() const { return _Find_next(-1); }"
)
# Changes to the fetched headers: the file, what to find, what it becomes, and how many there are.
_PATCHES = (
    ("__vector/vector.h", r"reference back\(\)( const)? _NOEXCEPT \{", rf"\g<0> {_IF_EMPTY}(this, false);", 2),
    ("__vector/vector.h", r"void pop_back\(\) \{", rf"\g<0> {_IF_EMPTY}(this, true); {_CHANGE}", 1),
    (
        "__vector/vector.h",
        r"_Allocator>::(emplace_back|emplace|erase|insert|resize)\([^()]*\) \{",
        rf"\g<0> {_CHANGE}",
        9,
    ),
    ("bitset", r"bool none\(\) const _NOEXCEPT \{ return !any\(\); \}", rf"\g<0> {_FINDING_BITS}", 1),
    # GCC's library sorts with an operator< that is not const.
    ("__algorithm/comp.h", r"const _Tp& __lhs, const _Up& __rhs", "_Tp&& __lhs, _Up&& __rhs", 1),
)


class Library(Mapping[str, Content]):
    """A line of JSON that says where each file is, and then the files."""

    def __init__(self, packed: bytes | mmap.mmap) -> None:
        end = packed.find(b"\n")
        self._spans: dict[str, tuple[int, int]] = json.loads(packed[:end])
        self._contents = memoryview(packed)[end + 1 :]
        self.folders = folders_of(self._spans)

    def __getitem__(self, path: str) -> Content:
        start, end = self._spans[path]
        return self._contents[start:end]

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)


def run(words: tuple[str, ...], files: dict[str, bytes], fuel: int, deadline: Deadline) -> Finished:
    library = _library()
    visible = ChainMap(files, library)  # type: ignore[arg-type]
    return _clang().run(["llvm", *words], visible, library.folders | folders_of(files), fuel, MEMORY_BYTES, deadline)


def precompiled(standard: int) -> tuple[str, ...]:
    return *_CPP, f"-std=gnu++{standard}", "-include-pch", f"/grader/prelude{standard}.pch", "-fno-validate-pch"


def is_c_header(path: str) -> bool:
    """Whether it is one that a program may include."""
    return path.startswith(_C_HEADERS) and "/bits/" not in path and "/__" not in path


def prepare() -> bool:
    """Do whatever is slow the first time. True if there may have been any."""
    was_ready = _library.cache_info().currsize and _clang.cache_info().currsize
    _clang(), _library()
    return not was_ready


@cache
def _clang() -> Command:
    name = files_cache.file_name("clang", engine.computer() + package.VERSION.encode() + _ALTERNATING, ".cwasm")
    entry = files_cache.Entry(name, "the C++ compiler", _compile_clang, "a minute or two")
    running = engine.new_engine(_level())
    return Command(running, files_cache.fetch(entry, partial(engine.deserialize, wasmtime.Module, running)))


def _level() -> str:
    """The quick compiler's clang is a third slower and takes twice the memory. But under Wine the other never ends."""
    is_wine = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
    return engine.SINGLE_PASS if is_wine else engine.OPTIMISED


def _compile_clang(folder: Path) -> Path:
    clang = package.read("llvm.core.wasm")
    assert clang.count(_ALL_ONES + _ALTERNATING) == 1
    (folder / "clang.wasm").write_bytes(clang.replace(_ALL_ONES + _ALTERNATING, _ALTERNATING + _ALL_ONES))
    return engine.compile_apart(folder / "clang.wasm", _level(), _NEEDS, folder)


@cache
def _library() -> Library:
    own = {f"/grader/{path.relative_to(_GUEST).as_posix()}": path.read_bytes() for path in sorted(_GUEST.rglob("*.*"))}
    own["/grader/__assertion_handler"] = b'#include "hooks.h"\n'
    own["/grader/bits/stdc++.h"] = b""  # All that it stands for is in the precompiled header.
    name = files_cache.file_name(
        "cpp-library", repr((package.VERSION, _ALTERNATING, own, COMPILE, _CPP, _PATCHES)).encode(), ".pack"
    )
    return files_cache.fetch(files_cache.Entry(name, "the C++ library", partial(_build_library, own)), _open_library)


def _open_library(path: Path) -> Library:
    with path.open("rb") as stream:
        return Library(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))


def _build_library(own: dict[str, bytes], folder: Path) -> Path:
    files = _packages_files() | own
    for name, pattern, replacement, expected in _PATCHES:
        text, count = re.subn(pattern, replacement, files[f"{HEADERS}/{name}"].decode())
        assert count == expected, pattern
        files[f"{HEADERS}/{name}"] = text.encode()

    def make(target: str, *words: str) -> None:
        done = _clang().run(["llvm", *words, "-o", target], files, folders_of(files), 10**12, MEMORY_BYTES)
        if done.status != 0:
            raise GraderError(
                f"the C++ library could not be built ({done.stop}: {done.written['stderr'][:900].decode()})"
            )
        files[target] = bytes(done.written[target])

    header = ("-emit-pch", "-fpch-instantiate-templates", "-fno-pch-timestamp", "-x", "c++-header", "/grader/prelude.h")
    for standard in STANDARDS:
        make(f"/grader/prelude{standard}.pch", *COMPILE, *_CPP, f"-std=gnu++{standard}", *header)
    for name in RUNTIME:
        make(f"/grader/{name}.o", *COMPILE, *precompiled(STANDARDS[0]), "-O2", "-emit-obj", f"/grader/{name}.cpp")
    assembler = ("clang++", "-cc1as", "-triple", "wasm32-unknown-wasip1", "-target-feature", "+exception-handling")
    make("/grader/tag.o", *assembler, "-filetype", "obj", "/grader/tag.s")
    spans, end = {}, 0
    for path, content in files.items():
        spans[path] = end, (end := end + len(content))
    (folder / "library").write_bytes(b"".join([json.dumps(spans).encode(), b"\n", *files.values()]))
    return folder / "library"


def _packages_files() -> dict[str, bytes]:
    import tarfile

    with tarfile.open(fileobj=io.BytesIO(package.read("llvm-resources.tar"))) as archive:
        wanted = (each for each in archive if each.isfile() and each.name.startswith(("include/", "lib/")))
        return {f"/usr/{each.name}": stream.read() for each in wanted if (stream := archive.extractfile(each))}
