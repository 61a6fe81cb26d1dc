"""English text to Penn Treebank tokens, as CBT has them. Rules only: no trained model."""

import re
import unicodedata

_TITLES = "Mr|Mrs|Ms|Messrs|Dr|St|Mt|Prof|Rev|Capt|Col|Gen|Lt|Sen|Rep|Gov|Jr|Sr|Co|Inc|etc|vs"
_TOKEN = re.compile(
    rf"""(?:{_TITLES})\.
    | (?:[A-Za-z]\.){{2,}}
    | [A-HJ-Z]\.(?=\s+[A-Z])
    | \d+(?:[.,:]\d+)+
    | (?<!\w)'(?i:tis|twas|em|twill|twould)\b
    | \w+(?:[-']\w+)*
    | -{{2,}} | \.{{3,}} | `` | '' | \S""",
    re.VERBOSE,
)
_CLITIC = re.compile(
    r"(?i)(.+?)(n't|'(?:s|m|d|ll|re|ve))|(can)(not)|('t)(is|was|will|would)",
)
PLAIN = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "--", "–": "--", "…": "...", "_": " "}
)
_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
# The tokens that stand for a mark, and that no one types.
CODES = {"``": '"', "''": '"', "`": "'"} | {code: mark for mark, code in _BRACKETS.items()}
_ENDS = frozenset(".!?")
_CLOSERS = frozenset({"''", "'", "-RRB-", "-RSB-"})


def tokenise(text: str) -> list[str]:
    text = f" {unicodedata.normalize('NFC', text).translate(PLAIN)} "
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ('"', "'"):
            before, after = text[match.start() - 1], text[match.end()]
            follows_opener = before in "\"'" and tokens[-1] in ("``", "`")
            opens = (before.isspace() or before in "([-" or follows_opener) and not after.isspace()
            mark = "`" if opens else "'"
            tokens.append(mark + mark if token == '"' else mark)
        elif token.startswith(("--", "...")):
            tokens.append("--" if token[0] == "-" else "...")
        elif parts := _CLITIC.fullmatch(token):
            tokens.extend(part for part in parts.groups() if part)
        else:
            tokens.append(_BRACKETS.get(token, token))
    return tokens


def sentences(tokens: list[str]) -> list[list[str]]:
    """Cut after `.`, `!` or `?` and any closing quotes, as Stanford CoreNLP does."""
    found: list[list[str]] = []
    ended = True
    for token in tokens:
        if not found or (ended and token not in _CLOSERS and token not in _ENDS):
            found.append([])
            ended = False
        found[-1].append(token)
        ended = ended or token in _ENDS
    return found


def untokenise(token: str) -> str:
    """The spelling that a tagger trained on ordinary text expects."""
    return CODES.get(token, token)
