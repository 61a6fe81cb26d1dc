"""Pretrained vectors from a file or a spaCy model, and the words that have none."""

import bz2
import gzip
import lzma
from pathlib import Path

import numpy as np
import pytest

from reproduce import InputError, Question, load_run, train
from reproduce.common import cache
from reproduce.config.composer import Composer
from reproduce.datasets import spacy_vectors
from reproduce.datasets.vectors import read_vectors, vectors_digest
from reproduce.runs.stored import shipping
from tests.helpers import made_up, need_package, packed, read_json, write, write_questions

ROWS = {"holds": [3, -3, 3, -3], "Twin": [9, 9, 9, 9], "double": [9, 9, 9, 9]}
SHORT = ["profile=smoke", "model=as_reader", "training.max_steps=2", "model.embedding.size=4"]
FROZEN = [*SHORT, "model.embedding.frozen=true"]


def install(name, rows, monkeypatch):
    """A package with vectors that spaCy itself saved."""
    vocab = pytest.importorskip("spacy").vocab.Vocab()
    for word, row in rows.items():
        vocab.set_vector(word, np.array(row, "float32"))
    package = write(f"packages/{name}/__init__.py", "raise SystemExit('imported')").parent
    (package / "model-1.0").mkdir(exist_ok=True)
    vocab.to_disk(package / "model-1.0/vocab")
    monkeypatch.syspath_prepend(package.parent.absolute())
    return package


def test_a_spacy_models_rows_are_found_in_either_case(monkeypatch):
    folder = install("tiny_model", ROWS, monkeypatch)
    found = read_vectors(folder, {"Holds", "twin", "absent"}, 4)
    assert {word: row.tolist() for word, row in found.items()} == {
        "Holds": ROWS["holds"],
        "twin": ROWS["Twin"],
    }
    assert read_vectors(folder, {"twin"}, 4, rescale=0.25)["twin"].tolist() == [0.25] * 4
    with pytest.raises(InputError, match="vectors of 4 numbers"):
        read_vectors(folder, {"twin"}, 300)
    before = vectors_digest(folder)
    assert (
        vectors_digest(install("tiny_model", ROWS | {"holds": [0, 1, 2, 3]}, monkeypatch)) != before
    )


def test_the_real_chinese_vectors_are_spacys_own():
    need_package("zh_core_web_md")
    spacy, words = pytest.importorskip("spacy"), ["学生", "图书馆", "。"]
    vocab = spacy.vocab.Vocab().from_disk(
        next(spacy_vectors.installed("zh_core_web_md").glob("*/vocab"))
    )
    found = read_vectors(spacy_vectors.installed("zh_core_web_md"), words, 300)
    for word in words:
        assert found[word].any() and (found[word] == vocab[word].vector).all()


TEXT = "3 2\nada 1 2 \n\u3000书 9 9\n书 3 4\n".encode()
BINARY = b"3 2\n" + b"".join(
    word.encode() + b" " + np.array(row, "<f4").tobytes() + b"\n"
    for word, row in {"ada": [1, 2], "\u3000书": [9, 9], "书": [3, 4]}.items()
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.vec", TEXT),
        ("v.txt", TEXT[4:].replace(b" ", b"\t")),
        ("v.gz", gzip.compress(TEXT)),
        ("v.bz2", bz2.compress(TEXT)),
        ("v.xz", lzma.compress(TEXT)),
        ("v.zip", packed({"inner.vec": TEXT.decode(), "__MACOSX/._inner.vec": "x"})),
        ("v.bin", BINARY),
        ("v.bin.gz", gzip.compress(BINARY)),
    ],
)
def test_every_packing_gives_the_same_vectors_and_its_own_width(name, content):
    found = read_vectors(write(name, content), {"Ada", "书", "absent"}, 2, fold_case=True)
    assert {word: row.tolist() for word, row in found.items()} == {"Ada": [1, 2], "书": [3, 4]}
    settings = Composer().settings(["model=mcr2", f"model.embedding.vectors.path={name}"])
    assert settings.model.embedding.size == 2


def test_a_row_cut_inside_a_character_is_counted(capsys):
    path = write("v.txt", "书".encode()[:2] + b" 1 2\n" + "书 3 4\n".encode())
    assert read_vectors(path, {"书"}, 2)["书"].tolist() == [3, 4]
    assert "skipped 1 of its rows" in capsys.readouterr().err


@pytest.mark.slow
def test_capitalised_words_get_their_vectors_and_a_file_that_covers_nothing_is_refused(cli, here):
    capitalised = [
        Question([w.title() for w in q.document], q.query, q.answer) for q in made_up(60)
    ]
    own = ["--train", write_questions("q.jsonl", capitalised), *FROZEN]
    write("v.txt", "name1 1 2 3 4\nholds 5 6 7 8\n")
    done = cli("train", *own, "model.embedding.vectors.path=v.txt")
    run = load_run(done.out.splitlines()[-1])
    row = run.model.get_layer("embedding").table.numpy()[run.reader.vocabulary.rows["Name1"]]
    assert row.tolist() == [1, 2, 3, 4] and "covers 3 of" in done.err
    write("v.txt", ". 1 2 3 4\n")
    assert (
        "0% of the text. Under 5%" in cli("train", *own, "model.embedding.vectors.path=v.txt").err
    )


def test_a_missing_model_names_its_install_command(cli):
    refused = cli("train", *SHORT, "model.embedding.vectors.spacy=xx_absent_md")
    assert refused.status == 2 and "python -m spacy download xx_absent_md" in refused.err


@pytest.mark.slow
def test_a_run_looks_up_new_words_in_its_model_wherever_that_is_installed(cli, here, monkeypatch):
    package = install("tiny_model", ROWS, monkeypatch)
    spacy = ["model.embedding.vectors.spacy=tiny_model", "dataset.shortlist=null"]
    folder = Path(cli("train", *FROZEN, *spacy, "dataset.language=en").out.splitlines()[-1])
    shipping.export(load_run(folder), Path("shipped"))
    whole, shipped = (load_run(one).predict(made_up(1))[0].scores for one in (folder, "shipped"))
    assert shipped == pytest.approx(whole, abs=0.01)
    assert "packages" not in (folder / "run.json").read_text("utf-8")
    asked = [Question([word, "holds", "name1"], ["XXXXX"]) for word in ("twin", "double", "other")]
    twin, double, other = (p.scores["name1"] for p in load_run(folder).predict(asked))
    assert twin == pytest.approx(double) and twin != pytest.approx(other)
    package.rename("moved")
    with pytest.raises(InputError, match="spacy download tiny_model"):
        load_run(folder).predict(asked)
    assert load_run(folder, "moved").predict(asked)[0].scores["name1"] == pytest.approx(twin)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "scale"), [([], 3), (["model.embedding.match_scale=null"], 0.058)]
)
def test_words_without_a_vector_get_one_of_the_tables_scale(more, scale, cli, here):
    file = f"model.embedding.vectors.path={write('v.txt', 'holds 3 -3 3 -3').absolute()}"
    folder = Path(cli("train", *FROZEN, file, "dataset.shortlist=null", *more).out.splitlines()[-1])
    run = load_run(folder)
    rows = run.model.get_layer("embedding").table.numpy()
    drawn = np.delete(rows, 12 + read_json(folder / "vocabulary.json").index("holds"), axis=0)
    unseen = run.reader.vocabulary.vectors([f"new{n}" for n in range(50)], {})
    assert [drawn.std(), unseen.std()] == pytest.approx([scale] * 2, rel=0.15)


def test_a_later_process_reads_a_spacy_models_vectors_without_spacy(monkeypatch):
    # spaCy keys "mark" by a number of its own, and not by a hash.
    folder = install("tiny_model", ROWS | {"mark": [1, 2, 3, 4]}, monkeypatch)
    digest = vectors_digest(folder)
    assert read_vectors(folder, {"holds"}, 4).keys() == {"holds"}
    monkeypatch.setattr(cache, "_in_memory", {})
    for slow in ("_rows_by_word", "_digest"):
        monkeypatch.setattr(spacy_vectors, slow, None)
    assert read_vectors(folder, {"mark"}, 4)["mark"].tolist() == [1, 2, 3, 4]
    assert vectors_digest(folder) == digest


def test_a_cache_that_is_damaged_or_cannot_be_written_changes_nothing(monkeypatch):
    file = write("v.txt", "holds 1 2\n")
    digest = vectors_digest(file)
    (fact,) = Path("data/prepared/facts").iterdir()
    fact.write_text('"cut')
    for folder in ("data", "v.txt/data"):
        monkeypatch.setenv("REPRODUCE_DATA", folder)
        monkeypatch.setattr(cache, "_in_memory", {})
        assert vectors_digest(file) == digest


@pytest.mark.slow
def test_words_beyond_a_shortlist_are_looked_up_in_the_vectors():
    vectors = write("vectors.txt", "holds 1 -1 1 -1\nsenator 3 1 -2 2\ndeputy 3 1 -2 2\n")
    settings = {"model.embedding.vectors.path": vectors, "training.max_steps": 2}
    run = train(made_up(80, candidates=True), model="mcr2", settings=settings)
    assert run.info.config["dataset"]["shortlist"]

    def score_of(word):
        asked = Question(f"{word} holds thing1 . name1 holds thing2 .", "___ holds thing1")
        return run.predict([asked], [word, "name1"])[0].scores[word]

    assert score_of("senator") == pytest.approx(score_of("deputy"), abs=1e-6)
    assert score_of("senator") != pytest.approx(score_of("zzqxw"), abs=1e-4)
