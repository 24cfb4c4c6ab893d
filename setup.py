"""Compile every .pyx of the package. TURBOPARSE_SANITIZE=1 adds bounds checks and sanitizers."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SANITIZE = os.environ.get("TURBOPARSE_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"]
# No fused multiply-add: a model must come out the same on every processor.
FLAGS = ["-std=c++17", "-ffp-contract=off", "-fno-math-errno"]
FLAGS += ["-O1", "-g", "-D_GLIBCXX_ASSERTIONS", *SANITIZERS] if SANITIZE else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=["csrc"],
        depends=sorted(map(str, Path("csrc").glob("*.h"))),
        extra_compile_args=FLAGS,
        extra_link_args=SANITIZERS if SANITIZE else [],
    )
    for source in sorted(Path("turboparse").rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/checked" if SANITIZE else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": SANITIZE,
            "initializedcheck": SANITIZE,
            "wraparound": False,
            "cdivision": True,
            "autotestdict": False,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
