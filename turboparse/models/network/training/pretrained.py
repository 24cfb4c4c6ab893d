"""Fetching a pretrained encoder, and storing a fine-tuned one."""

import io
import json
import os
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from turboparse.errors import TurboparseError
from turboparse.models.network.encoder import Encoder
from turboparse.models.network.matrices import Matrix
from turboparse.models.network.on_cpu import INPUT, OPSET, checked_graph, inputs_of_matrices, multiplied
from turboparse.models.network.on_device import Transformer, check_complete
from turboparse.models.network.pieces import Cutter
from turboparse.models.network.stored import CASINGS, EMBEDDINGS
from turboparse.models.network.tags import JointTags
from turboparse.treebank.sentence import FORM, Sentence

LARGEST_WEIGHT = 63  # With 8 bits, AVX2's sums of two products would overflow.
LONGEST_WINDOW = 512
SAMPLE = 40  # sentences that show the means and ranges of the encoder's states
WORTH_CENTRING = 0.5  # of the rounding error, at most, is left


class Pretrained(NamedTuple):
    name: str
    body: Any
    vocabulary: bytes
    cutter: Cutter
    masked: int  # the piece that hides a word
    checksum: int  # of the vocabulary and the weights, as they came


def fetch(name: str) -> Pretrained:
    """From a folder or the Hugging Face hub. No code that comes with it is run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        configuration = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if configuration.is_encoder_decoder or tokeniser.mask_token_id is None:
            raise ValueError("it is not an encoder like BERT")
        if len(tokeniser) <= len(tokeniser.all_special_ids):
            raise ValueError("it has no vocabulary")
        vocabulary = tokeniser.backend_tokenizer.to_str().encode()
        # RoBERTa spends two of its positions on padding.
        window = min(getattr(configuration, "max_position_embeddings", LONGEST_WINDOW) - 2, LONGEST_WINDOW)
        cutter = Cutter(vocabulary, tokeniser.unk_token_id or 0, window)
        body, report = transformers.AutoModel.from_pretrained(
            name,
            trust_remote_code=False,
            attn_implementation="eager",
            dtype=torch.float32,
            output_loading_info=True,
        )
        check_complete(report["missing_keys"])
        if len(tokeniser) > body.get_input_embeddings().num_embeddings:
            raise ValueError("its vocabulary has more pieces than it has embeddings")
    except MemoryError:
        raise
    except Exception as error:  # The hub, its client and each architecture have their own.
        cause = str(error).strip().partition("\n")[0][:200]
        remedy = "give a folder, or a name on huggingface.co if that can be reached"
        raise TurboparseError(f"--encoder {name} cannot be loaded ({cause}); {remedy}") from None
    shown = os.path.basename(os.path.abspath(name)) if os.path.isdir(name) else name
    checksum = zlib.crc32(vocabulary)
    for key, value in body.named_parameters():
        if key not in report["missing_keys"]:
            checksum = zlib.crc32(value.detach().contiguous().numpy(), checksum)
    return Pretrained(shown, body, vocabulary, cutter, tokeniser.mask_token_id, checksum)


def stored(source: Pretrained, network: Transformer, widths: dict[str, int], tags: JointTags) -> Encoder:
    example, file = (
        torch.zeros(2, 9, network.pieces.embedding_dim, device=network.pieces.weight.device),
        io.BytesIO(),
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                network.eval(),
                (example,),
                file,
                dynamo=False,
                export_params=False,
                keep_initializers_as_inputs=True,  # or weights that happen to be equal would merge
                do_constant_folding=False,
                input_names=[INPUT],
                dynamic_axes={INPUT: {0: "windows", 1: "pieces"}},
                opset_version=OPSET,
            )
        graph = checked_graph(file.getvalue())
    except Exception as error:
        raise TurboparseError(
            f"--encoder {source.name} cannot be stored ({str(error)[:200]}); choose another"
        ) from None
    arrays = {name: value.detach().cpu().numpy() for name, value in network.state_dict().items()}
    matrices = {name: Matrix.rounded(arrays[name], LARGEST_WEIGHT) for name in multiplied(graph).values()}
    matrices[EMBEDDINGS] = Matrix.rounded(network.pieces.weight.cpu().numpy(), 127)
    others = [CASINGS, *(one.name for one in graph.input if one.name not in (INPUT, *matrices))]
    settings = {key: value for key, value in source.body.config.to_dict().items() if not key.startswith("_")}
    return Encoder(
        source.name,
        json.dumps(settings, default=str),
        np.frombuffer(source.vocabulary, np.uint8),
        source.cutter.unknown,
        source.cutter.size,
        np.frombuffer(file.getvalue(), np.uint8),
        matrices,
        {name: arrays[name].copy() for name in others},
        widths,
        tags,
    )


def calibrated(encoder: Encoder, network: Transformer, sentences: Sequence[Sentence]) -> Encoder:
    """In some encoders a few dimensions are huge, and would leave the others few of the 8 bits.

    Such inputs lose their mean, and share their range with the weights. The biases make up for the
    mean of the weights' rounding errors.
    """
    sample = sentences[:: len(sentences) // SAMPLE + 1]
    windows = (encoder.worker().windows(sentence.column(FORM))[:1] for sentence in sample)
    matrices, weights, means = dict(encoder.matrices), dict(encoder.weights), {}
    for name, rows in inputs_of_matrices(encoder, (encoder.embedded(own)[0] for own in windows)):
        exact, mean = network.get_parameter(name).detach().cpu().numpy(), rows.mean(0)
        ranges = abs(rows - mean).max(0)
        shares = np.sqrt(ranges + ranges.mean() / 10 + 1e-9)  # The sample may miss a dimension's range.
        left = abs((rows - mean) / shares).max(1).mean() * np.sqrt((shares**2).mean())
        if left < WORTH_CENTRING * abs(rows).max(1).mean():
            matrices[name] = replace(Matrix.rounded(exact * shares, LARGEST_WEIGHT), column_scales=1 / shares)
            means[name] = mean
        if (biases := name.removesuffix("weight") + "bias") in weights:
            weights[biases] = weights[biases] + (exact - matrices[name].rows()) @ mean
    return replace(encoder, matrices=matrices, weights=weights, means=means)
