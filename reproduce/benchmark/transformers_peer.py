"""Fine-tuning in plain PyTorch: the model of `transformers`, autocast, and fused Adam."""

import torch
from transformers import AutoModel, logging

from reproduce.benchmark.contest import Steps
from reproduce.benchmark.fine_tuning import FineTuning, Parts
from reproduce.benchmark.plain import Tensor
from reproduce.common import backend
from reproduce.datasets.features import Batch
from reproduce.readers.info import HUB

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def prepare(load: FineTuning) -> tuple[Steps, str]:
    encoder, training = load.settings.model.encoder, load.settings.training
    logging.set_verbosity_error()  # it would list the unused weights that predict words
    logging.disable_progress_bar()
    network = AutoModel.from_pretrained(encoder["preset"].removeprefix(HUB)).to(_DEVICE)
    network.train(encoder["dropout"] != 0)
    network.get_input_embeddings().requires_grad_(not encoder["frozen_pieces"])
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.Adam(weights, training.learning_rate, fused=True)
    may_round = training.precision in ("auto", "bfloat16")
    rounds = may_round and _DEVICE == "cpu" and backend.has_bfloat16()

    def scores(part: Batch) -> Tensor:
        given = {name: torch.as_tensor(array, device=_DEVICE) for name, array in part.items()}
        with torch.autocast(_DEVICE, torch.bfloat16, enabled=rounds):
            pieces = network(given["joint_token_ids"], given["joint_padding_mask"])
        states = pieces.last_hidden_state.flatten(0, 1).float()
        at_blank = given["joint_query_places"].gather(1, given["blank"][:, None].long())
        document, query = states[given["joint_document_places"]], states[at_blank]
        products = (document * query).sum(-1) / states.shape[-1] ** 0.5
        attention = products.masked_fill(~given["document_mask"], -1e9).softmax(-1)
        return ((given["mentions"] * attention[:, None]).sum(-1) + 1e-30).log()

    def train(parts: Parts) -> None:
        optimiser.zero_grad()
        for part in parts:
            answers = torch.as_tensor(part["answer"], device=_DEVICE).long()
            (torch.nn.functional.cross_entropy(scores(part), answers) / len(parts)).backward()
        float(torch.nn.utils.clip_grad_norm_(weights, training.clip_norm))
        optimiser.step()

    @torch.inference_mode()
    def infer(parts: Parts) -> list[Tensor]:
        return [scores(part).cpu() for part in parts]

    return {"train": train, "infer": infer}, _DEVICE
