"""Lists, blends and supertags, on Hungarian with given tags."""

from functools import partial

from harness import (
    GIVEN,
    HUNGARIAN,
    Lab,
    Recipe,
    best_time,
    interleaved,
    net_cpu,
    print_table,
    rate,
    repeat,
    run,
    see,
    turboparse,
)
from turboparse import formats
from turboparse.formats.pipes.batches import BATCH_ITEMS
from turboparse.models import load
from turboparse.models.pipeline.work import ParseOptions

DECODERS = ("mst", "model1", "ad3", "easy-first")
COPIES = 10  # of the test split, for a command that is too quick to time on one


def recipe(decoder: str) -> Recipe:
    """`ad3` is the default on this treebank, so `speed` has that model's score and speed."""
    return Recipe(HUNGARIAN, GIVEN if decoder == "ad3" else f"{GIVEN} --decoder {decoder}")


def cost_in_memory(lab: Lab, decoder: str) -> float:
    model, sentences = load(lab.model(recipe(decoder)).path), list(formats.read(lab.test_input(HUNGARIAN)))

    def annotate(k: int | None) -> None:
        pipeline = model.steps(ParseOptions(nbest=k))
        for start in range(0, len(sentences), BATCH_ITEMS):
            pipeline(sentences[start : start + BATCH_ITEMS])

    return best_time(partial(annotate, 50), lab.rounds) / best_time(partial(annotate, None), lab.rounds)


def lists(lab: Lab, arguments: object) -> None:
    """The first cost is of whole commands, with reading and writing, less their start-up."""
    text, output = lab.test_input(HUNGARIAN), lab.scratch / "system"

    def rows():
        for decoder in DECODERS:
            parse = partial(lab.pipe, recipe(decoder))
            pipes = {"one": parse, "list": lambda path, parse=parse: parse(path, "--nbest", "50")}
            jobs = {
                name: partial(net_cpu, pipe, text, lab.first_sentence(text), output)
                for name, pipe in pipes.items()
            }
            times, found = interleaved(jobs, lab.rounds), lab.score(HUNGARIAN, output)
            speed, las = rate(lab.words(HUNGARIAN), times["one"]), found["LAS"]
            if decoder == "ad3":
                speed, las = see("speed"), None
            costs = times["list"] / times["one"] if times["one"] > 0 else None, cost_in_memory(lab, decoder)
            yield f"`{decoder}`", speed, *costs, las, found["oracle_LAS"]

    print_table(["Decoder", "Words/s, one parse", "Cost of 50", "In memory", "LAS", "Oracle LAS"], rows())


def blend(lab: Lab, arguments: object) -> None:
    parses = {decoder: lab.scratch / f"{decoder}.conllu" for decoder in ("ad3", "model1", "easy-first")}
    for decoder, path in parses.items():
        run(*lab.pipe(recipe(decoder), lab.test_input(HUNGARIAN)), output=path)
        repeat(path, COPIES, path.with_suffix(".long"))
    blended = lab.scratch / "blend.conllu"
    run(turboparse("blend", *parses.values()), output=blended)
    long = run(turboparse("blend", *(path.with_suffix(".long") for path in parses.values()))).cpu
    short = run(turboparse("blend", *map(lab.first_sentence, parses.values()))).cpu
    found = lab.json(
        turboparse("eval", lab.file(HUNGARIAN, "test"), blended, "--against", parses["ad3"], "--json")
    )
    speed = rate(COPIES * lab.words(HUNGARIAN), long - short)
    print_table(["LAS", "p against ad3", "Words/s"], [[found["LAS"], found["LAS_p"], speed]])


def supertags(lab: Lab, arguments: object) -> None:
    def row(kind: str) -> list[object]:
        chosen = Recipe(HUNGARIAN, f"{GIVEN} --supertags {kind}")
        return [kind, f"{lab.accuracy(chosen)['LAS'] - las:+.2f}", lab.model(chosen).cost.cpu / training]

    las, training = lab.accuracy(recipe("ad3"))["LAS"], lab.model(recipe("ad3")).cost.cpu
    print_table(["Supertags", "Change in LAS", "Training, × the time without"], map(row, ("M1", "M2", "M3")))
