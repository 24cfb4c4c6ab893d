"""Compile every .pyx of the package. docs/internals/development.md lists the variables read here."""

import gc
import itertools
import os
import re
import sys
import sysconfig
from functools import partial
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

gc.set_threshold(100_000)  # collecting took a tenth of Cython's time

SANITIZE = os.environ.get("TURBOPARSE_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"] if SANITIZE else []
# No fused multiply-add, so that the processor does not change a model. The C library's expf and logf may.
FLAGS = ["-std=c++17", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]
FLAGS += ["-fno-trapping-math"]  # or loops that clamp a float are not vectorised
FLAGS += ["-Wno-unused-function"]  # Cython writes some that it never calls
FLAGS += ["-O0", "-g1", "-D_GLIBCXX_ASSERTIONS", *SANITIZERS] if SANITIZE else ["-O3", "-g0"]
LINKING = SANITIZERS or ["-Wl,-x" if sys.platform == "darwin" else "-s"]  # strip
SHARED = "turboparse._cython"  # Cython's own support code, once for all kernels
# The sanitizers get these too, since an IndexError would hide from them what the real build does.
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "initializedcheck": False,
    "wraparound": False,
    "cdivision": True,
    "autotestdict": False,
    "auto_pickle": False,
    # Plain built-in functions take an eighth less time to compile; help() still shows their signatures.
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}


# The head and the body of each generated function that Python calls.
ENTRY = re.compile(
    r"^(static [\w ]*(?:PyObject \*|int )__pyx_(?:pf|gb)_[^;{]*)(\{.*?\n  return __pyx_r;\n\})", re.M | re.S
)
# Not `catch (...)`, which would also stop the unwinding that ends a daemon thread at exit.
HANDLER = "catch (const std::exception& error) { return raise_escaped(error); }"
GUARD = '#include "escapes.h"\n'


def guard(source):
    """See that no error of a kernel is swallowed, and that none ends the process (csrc/escapes.h)."""
    text = source.read_text(encoding="utf-8")
    if swallowing := re.findall(r'__Pyx_WriteUnraisable\("([^"]+)', text):
        raise CompileError(f"{', '.join(swallowing)} can raise, and so must not be `noexcept`")
    if GUARD in text:
        return
    text = ENTRY.sub(r"\1try \2 " + HANDLER, text)
    source.write_text(text.replace('#include "Python.h"\n', f'#include "Python.h"\n{GUARD}', 1), "utf-8")


def usable_cores():
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def with_includes(headers):
    """Cython knows which headers a module names, but not which ones they include in turn."""
    found, waiting = set(), list(map(Path, headers))
    while waiting:
        if (header := waiting.pop()) not in found:
            found.add(header)
            names = re.findall(r'^#include "(.+)"', header.read_text(encoding="utf-8"), re.MULTILINE)
            waiting += (header.parent / name for name in names)
    return sorted(map(str, found))


class Compile(build_ext):
    """Runs Cython only when compiling, so that reading the metadata and making an sdist stay quick."""

    def run(self):
        self.parallel = self.parallel or usable_cores()
        self.finished = itertools.count(1)
        self.report("translating")
        self.translate()
        super().run()
        self.report("done", end="\n")
        if self.inplace:  # a module that has lost its source would still import
            wanted = {Path(self.get_ext_fullpath(one.name)).resolve() for one in self.extensions}
            for module in Path("turboparse").rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
                if module.resolve() not in wanted:
                    module.unlink()

    def translate(self):
        from Cython.Build import cythonize

        generated = cythonize(
            self.extensions,
            build_dir="build/cython",
            cache="CYTHON_CACHE_DIR" in os.environ,
            nthreads=self.parallel,
            quiet=True,
            compiler_directives=DIRECTIVES,
            c_line_in_traceback=False,
            shared_utility_qualified_name=SHARED,
        )
        for extension, result in zip(self.extensions, generated, strict=True):
            guard(Path(*result.sources))
            extension.sources = result.sources
            extension.depends = with_includes([*result.depends, "csrc/escapes.h"])

    def build_extension(self, extension):
        super().build_extension(extension)
        self.report(f"{next(self.finished)} of {len(self.extensions)}")

    def report(self, state, end=""):
        """One line, which only a terminal sees change."""
        line = "Compiling what has changed (a few minutes the first time):"
        if sys.stderr.isatty():
            print(f"\r{line} {state}\x1b[K", end=end, file=sys.stderr, flush=True)
        elif end or state == "translating":
            print(state if end else line, end=end or " ", file=sys.stderr, flush=True)


extension = partial(
    Extension,
    include_dirs=["csrc"],
    extra_compile_args=FLAGS,
    extra_link_args=LINKING,
)
extensions = [extension(SHARED, [SHARED.replace(".", "/") + ".cpp"])] + [
    extension(".".join(source.with_suffix("").parts), [str(source)], language="c++")
    for source in sorted(Path("turboparse").rglob("*.pyx"))
]

# Cython's worker processes import this file, unless they are forked.
if __name__ == "__main__":
    setup(
        ext_modules=[] if os.environ.get("TURBOPARSE_COMPILE") == "0" else extensions,
        cmdclass={"build_ext": Compile},
    )
