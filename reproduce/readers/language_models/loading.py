"""A name or folder to a model that scores options. No code from it is run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
import transformers

from reproduce.common import backend, gpu
from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say
from reproduce.datasets.question import Question
from reproduce.readers.language_models import causal, masked, products
from reproduce.readers.language_models.pieces import LanguageModel, Scored

Score = Callable[[Question, Sequence[str]], Scored]


def load(name: str, precision: str | None = None) -> Score:
    """`name` is a folder, or a model's name on the Hugging Face Hub."""
    in_bfloat16 = products.resolved(precision) == "bfloat16"
    transformers.logging.set_verbosity_error()
    torch.set_num_threads(backend.cores())
    transformers.logging.disable_progress_bar()
    safely = {"trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(name, **safely)
        kind, score = _kind(config, name)
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, **safely)
        network, report = kind.from_pretrained(
            name,
            dtype=torch.float32,
            # In bfloat16, PyTorch's fused attention is slower on a CPU than plain products are.
            attn_implementation="eager" if in_bfloat16 else None,
            output_loading_info=True,
            **safely,
        )
    except InputError:
        raise
    except Exception as error:  # the hub's client, transformers and safetensors each have their own
        cause = " ".join(str(error).split())[:300]
        raise MissingData(f"The language model {name} cannot be loaded: {cause}") from None
    if missing := report["missing_keys"]:
        raise InputError(f"{name} cannot predict words: it has no weights for {min(missing)}.")
    if len(tokeniser) <= len(tokeniser.all_special_ids):
        raise InputError(f"{name} has no tokeniser's files.")
    if why := gpu.why_unused("torch"):
        say(f"{name}: {why}")
    network = network.eval().to("cuda" if torch.cuda.is_available() else "cpu")
    if network.device.type == "cpu" and torch.backends.mkldnn.is_available():
        products.use_onednn(network, in_bfloat16)
    scoring = torch.inference_mode()(partial(score, LanguageModel(network, tokeniser)))
    return torch.autocast("cpu", torch.bfloat16)(scoring) if in_bfloat16 else scoring


def _kind(config: Any, name: str) -> tuple[Any, Callable[..., Scored]]:
    if not getattr(config, "is_encoder_decoder", False):
        decodes = getattr(config, "is_decoder", False)
        if type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not decodes:
            return transformers.AutoModelForMaskedLM, masked.score
        if type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            return transformers.AutoModelForCausalLM, causal.score
    raise InputError(f"{name} is neither a causal nor a masked language model.")
