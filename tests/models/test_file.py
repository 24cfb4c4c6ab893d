"""Model files that are foreign, truncated, damaged, too new, or wrong under a valid checksum."""

import json
import random

import numpy as np
import pytest
import safetensors.numpy

from tests.models.toy import RECIPES, run
from turboparse.models.file import FORMAT_VERSION, KEY, _checksum, to_bytes
from turboparse.models.model import load

ODD_VALUES = [None, True, 0, -1, 3, 255, 2**31, 2**70, 0.5, -1e30, float("nan"), "", "_", "a\tb\n", [], {}]


def opened(path):
    with safetensors.safe_open(path, "np") as file:
        return json.loads(file.metadata()[KEY]), safetensors.numpy.load_file(path)


def signed(header, arrays):
    header = header | {"checksum": _checksum(header["model"], arrays)}
    return safetensors.numpy.save(arrays, {KEY: json.dumps(header)})


@pytest.mark.parametrize("name", ["predicted", "trees", "latent", "direct"])
def test_a_loaded_model_is_saved_as_it_was(model, name):
    assert to_bytes(load(model(name))) == model(name).read_bytes()


def test_each_fault_has_its_message(model, toy, tmp_path):
    data, (header, arrays) = model("given").read_bytes(), opened(model("given"))
    for content, message in [
        (b"", "not a turboparse model"),
        ((toy / "dev.conllu").read_bytes(), "not a turboparse model"),
        (safetensors.numpy.save(arrays), "not a turboparse model"),
        (data[:100], "truncated"),
        (data[:-1], "truncated"),
        (data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (data.replace(b"nsubj", b"nsubk"), "damaged"),
        (signed(header | {"version": FORMAT_VERSION + 1}, arrays), "upgrade turboparse"),
        (signed(header | {"model": header["model"] | {"components": {}}}, arrays), "do not fit together"),
    ]:
        (path := tmp_path / "model").write_bytes(content)
        error = run("info", path, status=1).stderr
        assert error.startswith(f"{path}: ") and message in error and error.count("\n") == 1


def spoil_document(rng, node):
    while True:
        key = rng.choice(
            [key for key in node if node[key] is not None] if isinstance(node, dict) else range(len(node))
        )
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.93):
            break
        node = node[key]
    if rng.random() < 0.2:
        del node[key]
    else:
        alike = [value for value in ODD_VALUES if type(value) is type(node[key])]
        node[key] = rng.choice(alike if alike and rng.random() < 0.8 else ODD_VALUES)


def spoil_array(rng, array):
    if not array.size or rng.random() < 0.4:
        return rng.choice(
            [array[:-1], array[:0], array.reshape(-1, 1), np.concatenate([array, array])]
        ).copy()
    array = array.copy()
    array.reshape(-1).view(np.uint8)[rng.sample(range(array.nbytes), min(3, array.nbytes))] = rng.randrange(
        256
    )
    return array


def spoilt(path, seed, components=()):
    """The file with a changed field or array, perhaps in one of these components, and a right checksum."""
    (header, arrays), rng = opened(path), random.Random(seed)
    name = rng.choice(components) if components else None
    if seed % 2:
        spoil_document(rng, header["model"]["components"][name] if name else header["model"])
    else:
        key = rng.choice(sorted(key for key in arrays if not name or f".components.{name}." in key))
        arrays[key] = spoil_array(rng, arrays[key])
    return signed(header, arrays)


@pytest.mark.parametrize("name", RECIPES)
def test_no_damaged_model_crashes_a_command(model, toy, tmp_path, name, seeds=range(16)):
    source = [toy / "dev.conllu"] if "given" in RECIPES[name] else ["--from", "text", tmp_path / "text"]
    (tmp_path / "text").write_text("The walk went the bakodunes. Didn't it?")
    statuses = set()
    for seed in seeds:
        (path := tmp_path / "model").write_bytes(spoilt(model(name), seed))
        rng = random.Random(-seed)
        options = rng.choice([[], [], ["--nbest", 3], ["--probabilities"]]) if name != "direct" else []
        statuses.add(run("parse", "-m", path, *source, *options, status=None).exit_code)
    assert statuses == {0, 1}
