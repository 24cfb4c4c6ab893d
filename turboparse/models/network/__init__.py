"""Networks that give each word a vector, and the heads that make tags, arcs and labels of it.

Only `training/`, `modules` and `on_device` import PyTorch. On a CPU the encoder runs in ONNX Runtime, and the
small network in `kernels`.
"""

from importlib.util import find_spec

from turboparse.errors import MissingPackage


def require(*packages: str, job: str = "a pretrained encoder") -> None:
    if missing := [package for package in packages if find_spec(package) is None]:
        raise MissingPackage(
            f"{job} needs {missing[0]}; in turboparse's folder, run: pip install '.[neural]'"
        )
