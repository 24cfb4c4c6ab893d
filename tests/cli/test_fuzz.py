"""Damaged files of every format through the commands, which read more of them than the readers do."""

from random import Random

import pytest

from tests.formats.samples import SAMPLES
from tests.formats.test_every_format import mutated
from tests.models.toy import run

ENCODED = {"encoded trees": ("export", "--keep-functions"), "encoded graphs": ("sdp", "--trim", "radical")}


@pytest.mark.parametrize("name", [*SAMPLES, *ENCODED])
def test_fuzz_every_command_gives_a_result_or_a_message(model, tmp_path, name, rounds=4):
    format, *encoding = ENCODED.get(name, [name])
    clean, path, random = tmp_path / "clean", tmp_path / "damaged", Random(name)
    clean.write_text(SAMPLES[format])
    if encoding:
        clean.write_text(run("encode", clean, *encoding).stdout)
    source = [path, "--from", "conllu" if encoding else format]
    for _ in range(rounds):
        path.write_bytes(mutated(clean.read_bytes(), random))
        while run("convert", *source, "--to", "text", status=None).exit_code:
            path.write_bytes(mutated(clean.read_bytes(), random))
        for command in [
            ["parse", "-m", model(random.choice(["predicted", "trees", "direct"]))],
            ["train", "-o", "-", "--tags", "given", "--preset", "basic", "--epochs", 1],
            ["eval", clean, "--breakdown"],
            *([name] for name in ("encode", "decode-ctree", "decode-graph", "stats", "validate", "draw")),
        ]:
            result = run(*command, *source, status=None)
            assert result.exit_code == 0 or (result.exit_code == 1 and result.stderr), command
