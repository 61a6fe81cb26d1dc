"""A hook of MkDocs: each line of docs/reference.md becomes its name's whole docstring."""

import re

# A name, its file and its summary.
ENTRY = re.compile(r"^- \[`(\w+)`\]\(\.\./(.*)\.py\): (.*)$", re.MULTILINE)


def module_of(path):
    dotted = path.removesuffix("/__init__").replace("/", ".")
    return f"reproduce.{dotted.removeprefix('reproduce.')}"


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "docs/reference.md":
        return markdown
    return ENTRY.sub(lambda entry: f"::: {module_of(entry[2])}.{entry[1]}\n", markdown)
