"""`turboparse train`."""

from typing import Any

import click

import turboparse
from turboparse.cli import options
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import step_bars
from turboparse.models.parser.decoders import DECODER_NAMES


@define
@options.files
@options.learning
@option(
    "--tags",
    type=click.Choice(["predicted", "given"]),
    help="predicted (the default) also learns a tokeniser, a tagger and a lemmatiser; given does not.",
)
@option(
    "--shrink", type=click.IntRange(0), default=0, metavar="N", help="Halve the tables of weights N times."
)
@options.reading
@options.learning_threads
@options.quiet
@option(
    "--lexicon",
    type=INPUT,
    metavar="FILE",
    multiple=True,
    help="Lines of a form, its lemma and perhaps a tag. Forms that end in a full stop are "
    "abbreviations. Repeatable.",
    group="Tagger",
)
@option(
    "--analyser", type=INPUT, metavar="FILE", help="For the tagger: forms and their analyses.", group="Tagger"
)
@option(
    "--tagged-text",
    type=INPUT,
    metavar="FILE",
    multiple=True,
    help="Automatically tagged text, as a dictionary for the tagger and a grammar. Repeatable.",
    group="Tagger",
)
@option(
    "--stack",
    metavar="NAME",
    multiple=True,
    help="The column or MISC item that holds another tagger's answers, here and in parsing. Repeatable.",
    group="Tagger",
)
@option(
    "--clusters",
    type=INPUT,
    metavar="FILE",
    help="Brown clusters, as `cluster` writes them, for the tagger and the parser.",
    group="Tagger",
)
@option(
    "--preset",
    type=click.Choice(["basic", "standard", "full"]),
    help="Score arcs; also siblings and grandparents; or every part that is cheap for the decoder. "
    "Default: standard.",
    group="Parser",
)
@option(
    "--parts",
    metavar="PART,…",
    help="Score these parts instead of a preset's, as in sibling,head-bigram.",
    group="Parser",
)
@option(
    "--decoder",
    metavar="NAME",
    help=f"{', '.join(DECODER_NAMES)}. Default: chosen from the parts and the data.",
    group="Parser",
)
@option(
    "--epochs", type=click.IntRange(1), metavar="N", help="The parser's passes over the data.", group="Parser"
)
@option(
    "--rule",
    type=click.Choice(["adagrad", "mira", "perceptron"]),
    help="The parser's updates. Default: adagrad.",
    group="Parser",
)
@option(
    "--supertags",
    type=click.Choice(["M1", "M2", "M3"]),
    help="Predict supertags for the parser: a word's label and the sides of its head and dependents; also a "
    "verb's obligatory dependents; or all dependents.",
    group="Parser",
)
@option(
    "--delexicalised",
    is_flag=True,
    default=None,
    help="Read only UPOS and FEATS, so as to parse other languages too.",
    group="Parser",
)
@option(
    "--encoder",
    metavar="NAME|FOLDER",
    help="Fine-tune this pretrained encoder, such as FacebookAI/xlm-roberta-base.",
    group="Encoders",
)
@options.device("Where it learns.", group="Encoders")
@option(
    "--route",
    type=click.Choice(["direct", "tree"]),
    help="Parse graphs directly (the default), or by approximating trees. "
    "With it, CoNLL files give their graphs: DEPS, or predicates.",
    group="Graphs",
)
@option(
    "--syntax",
    type=INPUT,
    metavar="MODEL",
    help="For graphs: use this model's trees as features.",
    group="Graphs",
)
@option(
    "--grammar",
    type=click.Choice(["pcfg", "lexical", "latent"]),
    help="Parse constituents with a grammar, not by reduction.",
    group="Grammars",
)
@option(
    "--preterminals",
    type=click.Choice(["plain", "full"]),
    help="A grammar's: tags (the default), or with morphology.",
    group="Grammars",
)
@option(
    "--rare",
    type=int,
    metavar="N",
    help="A grammar's words are rare below this count. Default: 10.",
    group="Grammars",
)
@option(
    "--ancestors",
    type=int,
    metavar="N",
    help="pcfg: how many ancestors a symbol names. Default: 1.",
    group="Grammars",
)
@option(
    "--siblings",
    type=int,
    metavar="N",
    help="pcfg: how many modifiers a partial phrase remembers. Default: 1.",
    group="Grammars",
)
@option(
    "--cycles",
    type=int,
    metavar="N",
    help="latent: the most cycles of splitting and merging. Default: 5.",
    group="Grammars",
)
@option(
    "--grammars",
    type=int,
    metavar="N",
    help="latent: parse with the product of N grammars.",
    group="Grammars",
)
def command(files: tuple[str, ...], read: Reading, **given: Any) -> None:
    """Learn a model from dependency trees, constituent trees or graphs.

    After an interruption, the same command goes on where it stopped.

    \b
    Examples:
      turboparse train train.conllu --dev dev.conllu -o my.model
      turboparse train train.conllu --tags given --decoder ad3 --preset full -o my.model
      turboparse train train.mrg --dev dev.mrg -o const.model
      turboparse train train.mrg --grammar latent --grammars 4 -j 4 -o product.model
      turboparse train train.sdp --dev dev.sdp -o dm.model
    """
    with step_bars() as progress:
        turboparse.train(files or "-", progress=progress, **read._asdict(), **given)
