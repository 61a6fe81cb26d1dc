"""Each reader, and each training setting, trained and scored for a few steps by the real loop.

The figures that they gave under their method number are in figures.json.
"""

import json
import random
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import reproduce
from reproduce import Question
from reproduce.common import backend
from reproduce.config.folders import CONF, group
from tests import tiny_models
from tests.helpers import need_package, write

FIGURES = Path(__file__).with_name("figures.json")
_TOLERANCE = 2e-3  # CPUs round differently
_NAMES = "Ada Ben Eve Mary Tom John Alice Peter".split()  # noqa: SIM905
# Word dropout spares the 500 commonest words.
_WORDS = [f"thing{number}" for number in range(900)]
_SHARED = {"profile": "smoke", "dataset.generated": False, "training.batch_size": 16}
_SHARED |= {"training.max_steps": 3, "training.learning_rate": 0.03, "dataset.shortlist": None}
# With small vectors, attention would stay even for many steps, and every reader would only count.
_SHARED |= {"model.embedding.vectors.path": "vectors.txt"}
_WHOLE_IN_FLOAT32 = {"training.precision": "float32", "training.questions": None}
_FROZEN = {"model.embedding.frozen": True}


@dataclass(frozen=True)
class Case:
    model: str
    settings: dict = field(default_factory=dict)
    of_any_reader: bool = False  # whether it pins code that every reader may use
    candidates: bool = True
    trained_further: bool = False


def _of_training(settings, **more):
    return Case("as_reader", settings, of_any_reader=True, **more)


CASES = {name: Case(name) for name in group("model", [CONF]) if name != "bert_chinese"}
CASES |= {
    "filtered_frequency": Case("filtered_frequency", candidates=False),
    # Its first step passes close to a kink. Adam magnifies that, and CPUs then disagree.
    "mcr2_char": Case("mcr2_char", {"optimizer": "sgd", "training.learning_rate": 3}),
    "roberta": Case("roberta", _WHOLE_IN_FLOAT32),
    "mcr2_tuned": Case("mcr2_tuned", _WHOLE_IN_FLOAT32),
    "merged scores": Case("cas_sum", {"model.head.reading": "scores"}),
    "printed softmax": Case("cas_avg", {"model.head.reading": "printed"}),
    "fine-tuned": Case("mcr2_bert", {"model.encoder.fine_tune": True}),
    "two learning rates": Case(
        "mcr2_bert", {"model.encoder.fine_tune": True, "training.head_learning_rate": 0.001}
    ),
    "rebuilt English": _of_training(
        _FROZEN
        | {"training.disguise": 0.3, "training.among_candidates": True, "training.warmup": 2}
        | {"training.schedule": "linear", "training.precision": "float32"}
        | {"model.embedding.dropout": 0.2, "model.encoder.dropout": 0.2}
    ),
    "rebuilt Chinese": _of_training(
        _FROZEN | {"model.embedding.rescale": 1.5, "dataset.shortlist": 100},
        candidates=False,
        trained_further=True,
    ),
    "unknown symbols": _of_training(
        {"dataset.shortlist": 100, "training.lazy_embedding": True, "dataset.lowercase": True}
        | {"training.clip_norm": 1e-6, "training.micro_batch": 5, "training.learning_rate": 0.2}
        | {"model.embedding.vectors.path": None},
        candidates=False,
    ),
    "several epochs": _of_training(
        {"training.questions": 24, "training.holdout": 16, "training.epochs": 3}
        | {"training.max_steps": 6, "training.schedule": "halve", "training.restarts": 1}
        | {"training.validations_per_epoch": 1, "training.patience": 2}
    ),
    "plateau": _of_training(
        {"optimizer": "rmsprop", "training.schedule": "plateau", "training.decay": 0.3}
        | {"training.validations_per_epoch": 3}
    ),
}


def questions(count, seed, candidates):
    """Repeated and capitalised names, speech, unequal lengths, ties, and many rare words."""
    draw = random.Random(seed)
    for _ in range(count):
        names, document = draw.sample(_NAMES, 4), []
        for name in [*names, *draw.choices(names, k=draw.randint(1, 3))]:
            document += ["``", *draw.sample(_WORDS, 3), "''", "said", name, "."]
        asked = draw.randrange(len(document) // 8) * 8
        query = [*document[asked + 1 : asked + draw.randint(2, 4)], "said", "XXXXX", "."]
        yield Question(document, query, document[asked + 6], sorted(names) if candidates else None)


def measure(case):
    """Its run, and its figures by kind. It writes into the current folder."""
    backend.import_quietly()
    import keras

    drawn = np.random.RandomState(0).standard_normal((600, 8)).round(3)
    rows = zip([*_NAMES[:5], *_WORDS], drawn.tolist(), strict=False)
    write("vectors.txt", "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows))
    valid = list(questions(6, "valid", case.candidates))
    losses = []
    noting = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda _, logs: losses.append(logs["loss"])
    )
    given = {"model": case.model, "settings": _settings(case), "callbacks": [noting]}
    run = reproduce.train(questions(80, "train", case.candidates), valid, **given)
    if case.trained_further:
        run = reproduce.train(questions(40, "more", case.candidates), valid, init_from=run, **given)
    predictions = run.predict(valid)
    (recorded,) = json.loads((run.folder / "record.json").read_bytes())["sets"].values()
    figures = {
        "losses": losses,
        "probabilities": [one.scores.get(name, 0) for one in predictions for name in _NAMES[:4]],
        "scores": [one.score for one in predictions],
        "accuracies": [*(point.valid for point in run.info.curve or ()), recorded["accuracy"]],
    }
    return run, {kind: [float(f"{one:.5g}") for one in some] for kind, some in figures.items()}


def _settings(case):
    if case.model in ("gpt2", "bert"):
        make = tiny_models.causal if case.model == "gpt2" else tiny_models.masked
        make("pretrained", words=["``", "''", "said", *map(str.lower, _NAMES)], context=256)
        return {"model.options": {"name": "pretrained"}} | _in_float32(case)
    if case.model in ("frequency", "filtered_frequency", "random", "word_distance"):
        return {}
    settings = _SHARED | case.settings
    if case.model in ("mcr2_bert", "mcr2_tuned", "roberta"):
        settings["model.encoder.preset"] = tiny_models.encoder("preset")
        del settings["model.embedding.vectors.path"]
    if case.model == "fine_grained" or case.model.startswith("attsum_feat"):
        need_package("en_core_web_sm")
    return settings


def _in_float32(case):
    return {"model.options.precision": "float32"} if case.model == "bert" else {}


def pinned():
    return json.loads(FIGURES.read_bytes())


def differing(figures, expected):
    """The kinds of figure that do not hold."""
    return [
        kind
        for kind, values in expected.items()
        if len(figures[kind]) != len(values)
        or not np.allclose(figures[kind], values, rtol=_TOLERANCE, atol=_TOLERANCE / 10)
    ]
