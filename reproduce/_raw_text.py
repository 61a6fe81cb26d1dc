"""Raw text for `predict`: tokenised the way that a run's training data was."""

import re
from pathlib import Path

from reproduce import _stored
from reproduce._runs.job import Job
from reproduce._stored import Json

BUILD_NOTE = "build.json"
_HAN = re.compile("[\u3400-\u9fff]")


def language_of(text: str) -> str:
    """zh if Han characters outnumber the words in Latin letters, else en."""
    return "zh" if len(_HAN.findall(text)) > len(re.findall("[A-Za-z]+", text)) else "en"


def tokeniser_of(job: Job) -> Json:
    """The language of a run's data, and the segmenter that `build` used on it, if any."""
    dataset = job.settings.dataset
    train = dataset.splits["train"].path
    if train and (note := Path(train).with_name(BUILD_NOTE)).is_file():
        built = _stored.read(note, "build")
        return {"language": built["language"], "tokeniser": built["tokeniser"]}
    words = next(iter((job.inputs | job.scored).values())).open().words
    return {"language": dataset.language or language_of(" ".join(words[1:5000])), "tokeniser": None}
