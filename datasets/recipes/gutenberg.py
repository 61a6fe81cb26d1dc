"""The books in a Project Gutenberg file, without the notices around them."""

import re
from collections.abc import Iterator

# A marker's title may wrap. Files from before 2004 have their licence as "the small print".
_MARKER = re.compile(
    r"""(?P<start>\*\*\*\ ?START\ OF\ (?:(?:[^*\n]|\n(?!\s*\n)){0,400}\*\*\*|.*))
    | (?P<end>\*\*\*\ ?END\ OF\  | ^[\ *]*End\ of\ (?:the\ |this\ )?Project\ Gutenberg)
    | (?P<print_start>^[\ *]*\*START\W*THE\ SMALL\ PRINT.*)
    | (?P<print_end>^[\ *]*\*END\W*THE\ SMALL\ PRINT.*)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_NEXT_HEADER = re.compile(r"^.*Project Gutenberg", re.MULTILINE | re.IGNORECASE)
_CREDIT = re.compile(
    r"\A\W*(?:produced|transcribed|scanned)\s+(?:by|from)|\A\W*(?:this\s+)?e-?(?:text|book)\b"
    r"|project\s+gutenberg|gutenberg\.(?:org|net)|distributed\s+proofread|pgdp\.net",
    re.IGNORECASE,
)
_OPENING_PARAGRAPHS = 10


def texts(content: str) -> Iterator[str]:
    """Each book of the file. One without any marker is a single book."""
    content = "\n".join(content.splitlines())
    start, before = 0, None
    for marker in [*_MARKER.finditer(content), None]:
        text = content[start : marker.start() if marker else None]
        after = marker.lastgroup if marker else None
        is_opened = before in ("start", "print_end")
        if after in ("end", None) and (is_opened or before is None):
            yield _without_credits(text) if is_opened else text
        elif is_opened:  # it has no end of its own, and the next book's header follows it
            yield _without_credits(_NEXT_HEADER.split(text, maxsplit=1)[0])
        start, before = marker.end() if marker else 0, after


def _without_credits(text: str) -> str:
    """They stand after the marker, among the first paragraphs."""
    *opening, rest = re.split(r"\n\s*\n", text.strip("\n") + "\n\n", maxsplit=_OPENING_PARAGRAPHS)
    return "\n\n".join([*(one for one in opening if not _CREDIT.search(one)), rest])
