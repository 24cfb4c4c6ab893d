"""Where the time goes in `parse`. All is in one process, after a warm-up."""

import ctypes
import os
import time
from argparse import Namespace
from collections import Counter
from functools import cache, partial

import numpy as np

import turboparse
from harness import AD3, BASIC, ENGLISH, GIVEN, GUM, ROOT, Lab, Recipe, best_time, print_table, run
from turboparse import formats
from turboparse.decode.parts import PartKind
from turboparse.formats.pipes.batches import in_batches
from turboparse.models.parser.decoders import decoder_named
from turboparse.models.parser.tree_search import TreeSearch
from turboparse.models.parsing import parse_files
from turboparse.models.pipeline.runner import Pipeline
from turboparse.models.pipeline.work import ParseOptions

PARSERS = {
    "basic": Recipe(ENGLISH, BASIC),
    "default": Recipe(ENGLISH, GIVEN),
    "ad3 full": Recipe(ENGLISH, AD3),
}
LENGTHS = (range(1, 6), range(6, 11), range(11, 21), range(21, 31), range(31, 46), range(46, 1000))
SAMPLES = 500
BATCH = 100
PEAK_ROUNDS = 50_000_000
REST, GIL = "Reading, writing and the rest", "Holding the GIL"  # the last rows


@cache
def probes(lab: Lab) -> ctypes.CDLL:
    library = lab.scratch / "probes.so"
    run([os.environ.get("CC", "cc"), "-O3", "-shared", "-fPIC", ROOT / "scripts" / "probes.c", "-o", library])
    return ctypes.CDLL(str(library))


class Timed:
    """Stands in for a worker, and adds the time of its methods to one stage."""

    def __init__(self, worker: object, stage: str, seconds: Counter) -> None:
        self._worker, self._stage, self._seconds = worker, stage, seconds

    def __getattr__(self, name: str) -> object:
        found = getattr(self._worker, name)
        return partial(self._call, found) if callable(found) else found

    def _call(self, method, *arguments, **options):
        start = time.perf_counter()
        result = method(*arguments, **options)
        self._seconds[self._stage] += time.perf_counter() - start
        return result


def time_stages(model) -> Counter:
    """From now on, the calling thread's workers add their times to the result."""
    seconds, parser = Counter(), model.components["parser"].worker()
    for name, component in model.components.items():
        if component is not model.components["parser"]:
            component.worker = partial(Timed, component.worker(), name.capitalize(), seconds)
    parser.pruners = [
        (stage, *(Timed(step, f"Pruner {number}", seconds) for step in steps))
        for number, (stage, *steps) in enumerate(parser.pruners, 1)
    ]
    names = {
        "batch": "Atoms",
        "trees": "Scoring parts and decoding",
        "labels": "Labeler",
        "writer": "New columns",
    }
    for attribute, stage in names.items():
        setattr(parser, attribute, Timed(getattr(parser, attribute), stage, seconds))
    return seconds


def stage_column(lab: Lab, recipe: Recipe, tags: bool) -> dict[str, object]:
    model, text = turboparse.load(lab.model(recipe).path), lab.test_input(recipe.treebank, tags)

    def parse() -> None:
        parse_files(model, formats.read(text), formats.Destination(os.devnull))

    parse()
    samples, with_gil = (ctypes.c_long.in_dll(probes(lab), name) for name in ("samples", "samples_with_gil"))
    probes(lab).sample_every(1000)
    while samples.value < SAMPLES:
        parse()
    probes(lab).sample_every(0)
    gil = with_gil.value / samples.value
    # Shares go by the wall clock, since the CPU clock can be too coarse for one batch.
    seconds, start = time_stages(model), time.perf_counter()
    for _ in range(lab.rounds):
        parse()
    total = time.perf_counter() - start
    seconds[REST] = total - seconds.total()
    shares = {stage: f"{part / total:.1%}" for stage, part in seconds.items()}
    return {**shares, GIL: f"{gil:.0%}"}


def stages(lab: Lab, arguments: Namespace) -> None:
    runs = {"From words": (Recipe(ENGLISH), False), **{name: (r, True) for name, r in PARSERS.items()}}
    runs["en_gum trees"] = Recipe(GUM, GIVEN), True
    runs = {name: run for name, run in runs.items() if lab.has(run[0].treebank)}
    lab.train_all(recipe for recipe, _ in runs.values())
    columns = {name: stage_column(lab, *run) for name, run in runs.items()}
    names = list(dict.fromkeys(name for column in columns.values() for name in column))
    names.sort(key=(REST, GIL).__contains__)
    rows = ([name, *(column.get(name) for column in columns.values())] for name in names)
    print_table(["Stage", *columns], rows)


def batches(sentences: list) -> list[list]:
    return [sentences[start : start + BATCH] for start in range(0, len(sentences), BATCH)]


def lengths(lab: Lab, arguments: Namespace) -> None:
    sentences = list(formats.read(lab.test_input(ENGLISH)))
    groups = list(filter(None, ([one for one in sentences if len(one) in sizes] for sizes in LENGTHS)))
    means, curves = [sum(map(len, group)) / len(group) for group in groups], {}
    for name, recipe in PARSERS.items():
        annotate = turboparse.load(lab.model(recipe).path).steps(ParseOptions())

        def parse_all(group: list, times: int, annotate: Pipeline = annotate) -> None:
            for batch in batches(group) * times:
                annotate(batch)

        curves[name] = []
        for group in groups:
            words = sum(map(len, group))
            times = 1 + 10_000 // words  # long enough for the clock
            curves[name].append(
                best_time(partial(parse_all, group, times), lab.rounds) * 1e6 / (words * times)
            )
    rows = zip(means, map(len, groups), *curves.values(), strict=True)
    print_table(["Mean length", "Sentences", *curves], rows)
    if arguments.plots:
        from plots import time_against_length

        time_against_length(means, curves, arguments.plots / "lengths.svg")


def lookup_nanoseconds(lab: Lab, weights) -> float:
    """At evenly spread places of the model's own table. Real look-ups favour frequent features."""
    keys, rounds = np.random.default_rng(0).integers(2**32, size=64, dtype=np.uint32), 300_000
    table, row = (ctypes.c_void_p(array.ctypes.data) for array in (weights.array, keys))
    job = partial(probes(lab).look_up, table, weights.bits, row, len(keys), rounds)
    return best_time(job, lab.rounds) * 1e9 / (len(keys) * rounds)


def count_lookups(parts, templates: dict[str, list[str]]) -> int:
    """One a template and part. A word's only candidate arc is not scored."""
    counts = Counter(kind for kind, *_ in parts.listed())
    modifiers = Counter(np.frombuffer(parts.packed(PartKind.ARC), dtype=np.intc)[1::4].tolist())
    counts[PartKind.ARC] -= sum(heads == 1 for heads in modifiers.values())
    return sum(counts[PartKind[kind.upper()]] * len(listed) for kind, listed in templates.items())


def lookup_row(lab: Lab, recipe: Recipe) -> list[object]:
    from recording import Recorder

    parser = turboparse.load(lab.model(recipe).path).components["parser"]
    stage, worker, sentences = parser.trees, parser.make_worker(), list(formats.read(lab.test_input(ENGLISH)))
    spec, words = decoder_named(stage.decoder), sum(map(len, sentences))
    recorder = Recorder(spec.make())
    worker.prune(sentences)
    TreeSearch(worker.batch, stage.templates, recorder, spec.max_words).run(stage.weights)
    problems, decoder = [parts for parts, _ in recorder.problems], spec.make()
    both = best_time(partial(worker.trees.run, stage.weights), lab.rounds)
    decoding = best_time(lambda: list(map(decoder.best, problems)), lab.rounds)
    count = sum(count_lookups(parts, stage.templates) for parts in problems) / words
    each, scoring = lookup_nanoseconds(lab, stage.weights), (both - decoding) * 1e6 / words
    sizes = stage.weights.array.nbytes / 2**20, sum(map(len, problems)) / words, round(count)
    return [*sizes, each, count * each / 1e3, scoring, decoding * 1e6 / words]


def lookups(lab: Lab, arguments: Namespace) -> None:
    header = ["Model", "Table, MiB", "Parts a word", "Look-ups a word", "ns each", "Their product, µs"]
    rows = ([name, *lookup_row(lab, recipe)] for name, recipe in PARSERS.items())
    print_table([*header, "Listing and scoring, µs", "Decoding, µs"], rows)


def kernel(lab: Lab, arguments: Namespace) -> None:
    from turboparse.models.network.kernels import Recurrence, instruction_sets

    batches, rows = list(in_batches([list(formats.read(lab.test_input(ENGLISH, tags=False)))])), []
    for path in sorted(arguments.networks.glob("en_ewt.*.model")):
        if not (network := turboparse.load(path).components.get("small_network")):
            continue
        operations = 2 * sum(matrix.size for matrix in network.packed)  # a word
        for name in instruction_sets():
            vectors, peak = Recurrence(network, name).vectors, None
            seconds = best_time(lambda: [len(vectors(one)) for one in batches]) / lab.words(ENGLISH)  # noqa: B023
            if probe := getattr(probes(lab), f"peak_{name}", None):
                probe.restype = ctypes.c_int64
                peak = 2 * probe(PEAK_ROUNDS) / best_time(partial(probe, PEAK_ROUNDS))
            speed = operations / seconds
            share = peak and f"{speed / peak:.0%}"
            rows.append(
                [
                    path.stem.partition(".")[2],
                    name,
                    1e6 * seconds,
                    round(speed / 1e9),
                    peak and round(peak / 1e9),
                    share,
                ]
            )
    print_table(["Size", "Instructions", "µs a word", "GOP/s", "Peak, GOP/s", "Share"], rows)
