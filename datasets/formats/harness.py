"""A row that lm-evaluation-harness writes with `--log_samples`, as a row of predictions."""

from typing import Any

LOGGED_SCORE = "logged acc"  # what the harness made of the row
_OF_PREDICTIONS = ("prediction", "pred", "scores", "answer")


def is_sample(row: dict[str, Any]) -> bool:
    return isinstance(row.get("doc"), dict) and isinstance(row.get("filtered_resps"), list)


def as_prediction(sample: dict[str, Any]) -> dict[str, Any]:
    """With the fields of its question, by which it is matched."""
    responses = sample["filtered_resps"]
    asked = {key: value for key, value in sample["doc"].items() if key not in _OF_PREDICTIONS}
    if len(responses) == 1 and isinstance(responses[0], str):  # generated text
        return asked | {"prediction": responses[0]}
    if not responses or not all(isinstance(one, list) and len(one) == 2 for one in responses):
        raise ValueError("'filtered_resps' holds neither one text, nor log likelihoods")
    if len(responses) == 1:  # of the right answer, and whether the model would have written it
        is_greedy = str(responses[0][1]) == "True"
        return asked | {"prediction": sample.get("target") if is_greedy else None}
    scores = [float(likelihood) for likelihood, _ in responses]
    return asked | {"scores": scores, LOGGED_SCORE: sample.get("acc")}
