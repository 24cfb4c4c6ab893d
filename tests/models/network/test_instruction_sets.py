"""The loops of other processors, in emulation, against the plain ones of this one."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("loops.cpp")
HEADERS = Path(__file__).parents[3] / "csrc"
pytestmark = pytest.mark.skipif(not (shutil.which("g++") and HEADERS.is_dir()), reason="needs g++ and csrc")


def hashes(folder, compiler, *flags, emulator=()):
    options = "-O2", "-std=c++17", "-ffp-contract=off", "-Wno-psabi", f"-I{HEADERS}"
    subprocess.run([compiler, *options, *flags, SOURCE, "-o", folder / "loops"], check=True)
    lines = subprocess.check_output([*emulator, folder / "loops"], text=True).splitlines()
    return dict(map(str.split, lines))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    found = hashes(tmp_path_factory.mktemp("loops"), "g++")
    assert len(set(found.values())) == 1
    return found["plain"]


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not os.path.isdir("/usr/include/simde"), reason="needs libsimde-dev"
)
def test_vnni(plain, tmp_path):
    assert hashes(tmp_path, "g++", "-DEMULATE_VNNI")["vnni"] == plain


@pytest.mark.skipif(
    not all(map(shutil.which, ["aarch64-linux-gnu-g++", "qemu-aarch64"])), reason="needs qemu and Arm's g++"
)
@pytest.mark.parametrize(("processor", "sets"), [("max", ["dotprod", "plain"]), ("cortex-a53", ["plain"])])
def test_arm(plain, tmp_path, processor, sets):
    found = hashes(tmp_path, "aarch64-linux-gnu-g++", "-static", emulator=["qemu-aarch64", "-cpu", processor])
    assert found == dict.fromkeys(sets, plain)


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu")
def test_a_processor_without_avx(plain, tmp_path):
    assert hashes(tmp_path, "g++", emulator=["qemu-x86_64", "-cpu", "Nehalem"]) == {"plain": plain}
