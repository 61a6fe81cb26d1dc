"""Who-did-What XML."""

import html
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from reproduce.common import text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.treebank import tokenise

_NAMED_ENTITY = re.compile(r"&\w+;")


def read(path: Path, reading: Reading) -> Iterator[Question]:
    parser: XMLPullParser[Element] = XMLPullParser(events=("end",))
    number = count = size = 0
    fault = None  # in the <mc> that is being read
    try:
        for number, line in text_files.lines(path, reading.encoding, reading.tolerates_faults):
            if reading.tolerates_faults and (damage := text_files.damage_in(line)):
                fault = at_line(path, number, damage)
                line = line.encode(errors="replace").decode()
            size += len(line)
            if size > text_files.LONGEST_LINE:
                raise at_line(
                    path, number, f"no <mc> has ended in {text_files.LONGEST_LINE:,} characters"
                )
            # HTML's entities become text, so none that the file itself defines is expanded.
            parser.feed(_NAMED_ENTITY.sub(lambda m: html.escape(html.unescape(m[0])), line) + "\n")
            for event in parser.read_events():
                element = event[-1]
                if isinstance(element, Element) and element.tag == "mc":
                    if fault:
                        reading.on_fault(fault)
                    else:
                        yield from reading.question(path, number, partial(_parse, element))
                    count, size, fault = count + 1, 0, None
                    element.clear()
        parser.close()
    except ParseError as error:
        raise at_line(path, number, f"broken XML ({str(error).partition(':')[0]})") from None
    if not count:
        raise InputError(f"{path} holds no <mc> question")


def _parse(element: Element) -> Question:
    def text(name: str) -> str:
        found = element.find(name)
        if found is None:
            raise ValueError(f"the <mc> that ends here has no <{name}>")
        return " ".join(found.itertext())

    # <leftblank>, <blank> and <rightblank> are the deleted phrase: they give the answer away.
    query = [*text("question/leftcontext").split(), BLANK, *text("question/rightcontext").split()]
    document = tokenise(text("contextart"))
    choices = [
        (" ".join(tokenise(choice.text or "")), choice.get("correct", "").strip().lower())
        for choice in element.iter("choice")
    ]
    right = [name for name, correct in choices if correct == "true"]
    if not document or not choices or len(right) > 1 or not all(name for name, _ in choices):
        problem = "needs an article and non-empty choices, at most one of them correct"
        raise ValueError(f"the <mc> that ends here {problem}")
    names = [name for name, _ in choices]
    return Question(document, query, right[0] if right else None, names, by_words=True)
