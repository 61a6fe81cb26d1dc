"""`all profile=paper` from an empty data folder, against a server that fails and cuts."""

from pathlib import Path

import numpy as np
import pytest

from reproduce import Question
from reproduce.cli.arguments import EXPERIMENTS
from reproduce.datasets.formats import cbt, pd
from tests.helpers import cells, made_up, packed, read_json, sha256, write
from tests.readers.test_bert import tiny  # noqa: F401
from tests.readers.test_pretrained import gpt

FEW_STEPS = [
    "offline=false",
    "training.max_steps=2",
    "training.validations_per_epoch=1",
    "training.xla=false",
]


def as_pd(split):
    return "".join(map(pd.render, made_up(40, split)))


def as_cbt(split):
    def lines(q):
        return [q.document, *[["."]] * 19]

    return "".join(cbt.render(lines(q), q) for q in made_up(40, split, candidates=True))


def as_cnn(q: Question):
    listed = "\n".join(f"{name}:Someone" for name in q.candidates)
    parts = ["http://example.invalid", " ".join(q.document), " ".join(q.query), q.answer, listed]
    return "\n\n".join(parts).replace("name", "@entity").replace("XXXXX", "@placeholder")


def as_wdw(split):
    def mc(q):
        choices = "".join(f'<choice correct="{c == q.answer}">{c}</choice>' for c in q.candidates)
        query = f"<leftcontext/><rightcontext>{' '.join(q.query[1:])}</rightcontext>"
        article = f"<contextart>{' '.join(q.document)}</contextart>"
        return f"<mc><question>{query}</question>{article}{choices}</mc>\n"

    return f"<ROOT>\n{''.join(map(mc, made_up(40, split, candidates=True)))}</ROOT>"


def archives():
    """By source: each file's name in the data folder, and its content."""
    cbt_files = {
        f"CBTest/data/cbtest_{kind}_{split}.txt": as_cbt(kind + split)
        for kind in ("NE", "CN")
        for split in ("train", "valid_2000ex", "test_2500ex")
    }
    whole = cbt_files["CBTest/data/cbtest_NE_train.txt"]
    cbt_files["CBTest/data/cbtest_NE_train.txt"] = whole + whole.partition("\n\n")[0].replace(
        "XXXXX", "one"
    )
    cnn_files = {
        f"cnn/questions/{split}/{at}.question": as_cnn(question)
        for split in ("training", "validation", "test")
        for at, question in enumerate(made_up(40, split, candidates=True))
    }
    rng = np.random.default_rng(0)
    glove = {
        f"glove.6B.{size}d.txt": f"holds {' '.join(map(str, rng.normal(0, 0.4, size)))}"
        for size in (100, 300)
    }
    return {
        "pd": {"pd.zip": packed({f"pd/pd.{s}": as_pd(s) for s in ("train", "valid", "test")})},
        "cft": {"cft.zip": packed({f"cft/cft.test.{s}": as_pd(s) for s in ("auto", "human")})},
        "cmrc": {
            "cmrc2017/cloze.valid.doc_query": b"1 ||| a holds b\n<qid_1> ||| XXXXX holds b\n",
            "cmrc2017/cloze.valid.answer": b"<qid_1> ||| a\n",
        },
        "cbt": {"CBTest.tgz": packed(cbt_files, "tar")},
        "cnn": {"cnn.tgz": packed(cnn_files, "tar")},
        "glove": {"glove.6B.zip": packed(glove)},
        # It has no download, and is served here only so that its columns are rehearsed too.
        "wdw": {
            "who_did_what.zip": packed(
                {
                    f"who_did_what/{name}.xml": as_wdw(name)
                    for name in ("Strict/train", "Strict/val", "Strict/test", "Relaxed/train")
                }
            )
        },
    }


def serve(server):
    sources = {}
    for source, files in archives().items():
        server.files |= {Path(name).name: content for name, content in files.items()}
        checksums = {name: sha256(content) for name, content in files.items()}
        sources[source] = {"urls": [f"{server.url}/flaky/{{name}}"], "files": checksums}
    write("own/sources/published.yaml", repr(sources))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dataset", "model"),
    [
        ("cnn", "stanford_ar"),
        ("cnn", "memnn"),
        ("wdw_strict", "nse"),
        *(
            pytest.param(dataset, model, marks=pytest.mark.long)
            for dataset, models in {
                "cnn": ("deep_lstm", "attentive", "impatient", "iaa", "epireader", "ga"),
                "wdw_strict": ("attentive", "stanford_ar", "ga", "fine_grained", "nse_gating"),
                "wdw_relaxed": ("nse_adaptive",),
            }.items()
            for model in models
        ),
    ],
)
def test_a_baseline_trains_at_its_papers_settings_on_the_official_layout(
    dataset, model, cli, here, server
):
    serve(server)
    done = cli("train", f"model={model}", f"dataset={dataset}", "-cd", "own", *FEW_STEPS)
    assert done.status == 0, done.err
    assert read_json(Path(done.out.splitlines()[-1], "run.json"))["training"]["steps"] == 2


@pytest.mark.long
def test_every_table_is_written(cli, here, server, tiny):  # noqa: F811
    serve(server)
    bert = {"model": {"name": "mcr2_bert", "encoder": {"preset": tiny}}, "training": {"holdout": 8}}
    defaults = {"defaults": [{"/family": "bert"}, "part/relational", "_self_"]}
    write("own/model/mcr2_bert.yaml", f"# @package _global_\n{defaults | bert!r}")

    gpt()
    for name in ("gpt2", "bert", "bert_chinese"):
        model = {"name": name, "kind": "pretrained", "options": {"name": "gpt"}}
        write(f"own/model/{name}.yaml", f"# @package _global_\nmodel: {model!r}")

    done = cli("all", "profile=paper", "-cd", "own", "seeds=[1]", *FEW_STEPS)
    assert done.status == 0, done.err
    assert "HTTP 503" in done.err and "cut off" in done.err and "Left out a malformed" in done.err
    for name in set(EXPERIMENTS) - {"all"}:
        assert all(Path(f"results/paper/{name}{end}").exists() for end in (".md", ".csv", ".tex"))
        for (row, _), cell in cells(f"results/paper/{name}.json").items():
            assert cell["status"] in ("measured", "quoted") or row.endswith("ensemble"), cell
    assert cli("report").status == 0
