"""Statistics that tell questions like CBT's from others. They are of the text as it is written."""

from collections import Counter
from statistics import fmean

from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.token_store import Store


def character(store: Store) -> dict[str, float]:
    """Means over a set of questions with candidates: three percentages, and one count."""
    measured = [_measures(q) for q in store.questions() if BLANK in q.query and q.candidates]
    if not measured:
        return {}
    return {name: round(fmean(one[name] for one in measured), 1) for name in measured[0]}


def blanks_found(ours: Store, official: Store) -> float:
    """The percentage of the official questions whose document and blanked query we make too."""
    made = {(question.document, question.query) for question in ours.questions()}
    return round(100 * fmean((q.document, q.query) in made for q in official.questions()), 1)


def _measures(question: Question) -> dict[str, float]:
    answer, candidates = question.answer or "", question.candidates or ()
    counts = Counter(question.document)
    most = max(counts[word] for word in candidates)
    most_frequent = [word for word in candidates if counts[word] == most]
    return {
        "lower_case_answers": 100 * answer[:1].islower(),
        "capitalised_candidates": sum(word[:1].isupper() for word in candidates),
        "capital_beside_blank": 100 * _capital_beside_blank(question),
        "most_frequent_right": 100 * (answer in most_frequent) / len(most_frequent),
    }


def _capital_beside_blank(question: Question) -> bool:
    """A sentence's first word and `I` have a capital anyway."""
    at = question.query.index(BLANK)
    beside = (*question.query[max(at - 1, 1) : at], *question.query[at + 1 : at + 2])
    return any(word[0].isupper() and word != "I" for word in beside)
