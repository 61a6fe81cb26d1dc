"""Experiments from command to files."""

import csv
import json
import re
import shlex
import shutil
import socket
import tarfile
from pathlib import Path

import numpy as np
import pytest

from reproduce import Question, load_run, read_questions
from reproduce.datasets.formats import pd
from reproduce.datasets.stretches import stretches
from reproduce.datasets.token_store import in_memory
from reproduce.runs.stored.records import Evaluation
from reproduce.tables import bootstrap, markdown
from reproduce.tables.cells import vote
from reproduce.tables.grid import grid_of
from reproduce.tables.latex import latex
from reproduce.tables.result import NOT_RUN
from reproduce.tables.table_files import read_table
from tests.datasets.samples import WDW
from tests.helpers import ROOT, cells, made_up, packed, read_json, run_of, sha256, write

TINY = ["training.max_steps=2", "seeds=[1]"]


def pd_text(count, seed):
    return "".join(map(pd.render, made_up(count, seed)))


def served_from(url):
    return [
        "offline=false",
        *(f"sources.{s}.urls=['{url}/{s}.zip']" for s in ("pd", "cft", "cmrc")),
    ]


@pytest.mark.slow
def test_the_papers_table5_downloads_verifies_and_trains(cli, here, server):
    sizes = {"train": 64, "valid": 10, "test": 12}
    server.files["pd.zip"] = packed({f"pd/pd.{s}": pd_text(n, s) for s, n in sizes.items()})
    server.files["cft.zip"] = packed(
        {f"cft/cft.test.{s}": pd_text(9, s) for s in ("auto", "human")}
    )
    # These archives stand for the official ones: their checksums and counts replace those.
    stand_in = [f"sources.{n[:-4]}.files={{{n}: '{sha256(c)}'}}" for n, c in server.files.items()]
    stand_in += [f"dataset.splits.{split}.questions={n}" for split, n in sizes.items()]
    done = cli("table5", "rows=[as,cas_avg]", "seeds=[1]", *served_from(server.url), *stand_in)
    assert done.status == 0, done.err
    assert "paper 870,710" in done.err and "2 to do" in done.err
    assert server.asked.count("/pd.zip") == 1
    table = cells("results/paper/table5.json")
    cell = table["cas_avg", "pd_test"]
    assert (cell["n"], cell["paper"], cell["comparable"]) == (12, 68.1, "full")
    assert table["as", "cft_human"]["comparable"] == "no"
    assert "HTTP 404" in table["as", "cmrc_valid"]["reason"]
    assert table["cas_max", "pd_test"]["status"] == "missing"
    assert "verified" in cli("download", "dataset=pd", *served_from(server.url), *stand_in).out


def test_without_a_network_table5_says_what_to_put_where(cli, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stopped = cli("table5", *served_from(f"http://127.0.0.1:{deaf.getsockname()[1]}"))
    assert stopped.status == 2 and not Path("results").exists()
    assert f"put it at {tmp_path}/data/pd.zip" in stopped.err and "profile=demo" in stopped.err


def test_a_cell_is_what_its_runs_score_in_every_format(smoke, cli):
    folder = smoke / "results/smoke"
    cell = cells(folder / "table5.json")["as", "pd_test"]
    scores = [load_run(smoke / "runs" / run).accuracy(made_up(100)) for run in cell["runs"]]
    assert cell["accuracy"] == pytest.approx(np.mean(scores), abs=0.01)
    assert (cell["seeds"], cell["n"], cell["comparable"]) == ([1, 2], 100, "no")
    with (folder / "table5.csv").open() as file:
        (row,) = (r for r in csv.DictReader(file) if (r["row"], r["column"]) == ("as", "pd_test"))
    assert (float(row["accuracy"]), row["paper"]) == (cell["accuracy"], "67.2")
    for suffix in (".md", ".tex"):
        assert f"{cell['accuracy']:.1f}" in (folder / f"table5{suffix}").read_text("utf-8")


def test_records_hold_no_text_and_no_folder(smoke):
    for path in (smoke / "results").rglob("*.json"):
        assert " holds " not in path.read_text("utf-8")
        assert smoke.name not in path.read_text("utf-8")


@pytest.mark.slow
def test_records_alone_refill_a_table_and_a_lesser_one_is_kept_aside(smoke, cli):
    shutil.copytree(smoke / "results", "results")
    path, command = Path("results/smoke/table5.json"), ["table5", "profile=smoke", "rows=[as]"]
    before = path.read_bytes()
    assert "0 to do" in cli(*command, "seeds=[1,2]").err and path.read_bytes() == before
    assert "overwrite=true" in cli(*command).err and path.read_bytes() == before
    assert cells("runs/tables/smoke/table5.json")["as", "pd_test"]["seeds"] == [1]
    cli(*command, "overwrite=true")
    assert cells(path)["as", "pd_test"]["seeds"] == [1]
    assert not Path("runs", run_of(smoke, "as").name).exists()


def test_intervals_resample_passages():
    credit = np.random.default_rng(0).integers(2, size=400).astype(float)
    low, high = bootstrap.interval(credit, np.arange(400))
    assert high - low == pytest.approx(2 * 1.96 * 100 * credit.std() / 20, rel=0.08)
    copies = bootstrap.interval(credit.repeat(4), np.arange(400).repeat(4))
    assert copies == [low, high]


def test_overlapping_passages_are_resampled_in_stretches_in_any_order():
    words = [f"w{number}" for number in range(4000)]
    order = np.random.default_rng(0).permutation(100)

    def asked(step):
        documents = (words[place * step :][:30] for place in order)
        return in_memory(Question(document, ["XXXXX"], document[0]) for document in documents)

    assert stretches(asked(5)).tolist() == (order // 5).tolist()
    assert stretches(asked(30)) is None


def test_the_official_cbt_file_is_shuffled_running_text(real):
    archive = real("CBTest*.tgz")
    questions = list(read_questions(archive / "CBTest/data/cbtest_NE_test_2500ex.txt"))
    with tarfile.open(archive) as files:
        member = next(one for one in files if one.name.endswith("cbt_test.txt"))
        books = files.extractfile(member).read().decode().replace("\n", " ")
    places = np.array([books.find(" ".join(one.document[:60])) for one in questions])
    in_book_order = stretches(in_memory(questions))[np.argsort(places)]
    changes = np.count_nonzero(np.diff(in_book_order))
    assert 50 < len(set(in_book_order)) <= changes + 1 < 300
    cft = real("cft.zip") / "cft/cft.test.human"
    assert stretches(in_memory(read_questions(cft))) is None


@pytest.mark.slow
def test_a_row_trains_another_rows_runs_further_and_records_alone_refill_it(cli, here):
    rows = {
        "first": {"label": "a", "overrides": ["model=as_reader"]},
        "then": {"label": "b", "start_from": "first", "overrides": ["model=as_reader"]},
    }
    column = {"label": "c", "dataset": "pd", "split": "test"}
    write("own/table/mine.yaml", repr({"title": "t", "columns": {"c": column}, "rows": rows}))
    command = ["mine", "--config-dir", "own", "profile=smoke", *TINY]
    assert "0 done, 2 to do" in cli(*command, "rows=[then]", "dry_run=true").out
    assert cli(*command).status == 0
    table = cells("results/smoke/mine.json")
    first, then = (load_run(Path("runs", table[row, "c"]["runs"][0])).info for row in rows)
    assert then.data["init_from"] == first.weights != then.weights
    assert then.name in cli(*shlex.split(then.origin.command)[3:], "dry_run=true").out
    shutil.rmtree("runs")
    assert "2 done, 0 to do" in cli(*command).err and cells("results/smoke/mine.json") == table


@pytest.mark.slow
def test_an_ensemble_without_candidates_averages_every_option(cli, here):
    rows = {
        "one": {"label": "a", "overrides": ["model=as_reader"]},
        "all": {"label": "b", "ensemble": "one"},
    }
    column = {"label": "c", "dataset": "pd", "split": "test"}
    write("own/table/mine.yaml", repr({"title": "t", "columns": {"c": column}, "rows": rows}))
    command = ["mine", "--config-dir", "own", "profile=smoke", "training.max_steps=5"]
    assert cli(*command, "rows=[one]").status == 0
    assert "| not run" in Path("results/smoke/mine.md").read_text("utf-8")
    assert cli(*command).status == 0
    cell, questions = cells("results/smoke/mine.json")["all", "c"], made_up(100)
    members = [load_run(Path("runs", run)).predict(questions) for run in cell["runs"]]
    right = 0
    for question, *each in zip(questions, *members, strict=True):
        totals = {word: sum(one.scores[word] for one in each) for word in each[0].scores}
        right += max(totals, key=totals.get) == question.answer
    assert cell["accuracy"] == pytest.approx(right, abs=1)  # a record has half precision


def test_an_ensemble_averages_probabilities():
    def seed(*probabilities):
        options = np.array([[0, 1]] * 2)
        return Evaluation(None, np.array([1, 1]), options, np.array(probabilities))

    seeds = [seed([0.6, 0.4], [0.9, 0.1]), seed([0.6, 0.4], [0.4, 0.6]), seed([0, 1], [0.4, 0.6])]
    assert vote(seeds).tolist() == [1, 0]


@pytest.mark.slow
def test_who_did_what_runs_from_xml_with_glove_or_says_what_it_needs(cli, here):
    command = ["mcr2-table1", "rows=[ga]", "datasets=[wdw_strict]", *TINY]
    assert "LDC licence" in cli(*command).err
    for name in ("train", "dev", "test"):
        write(f"data/who_did_what/Strict/{name}.xml", WDW)
    write("data/glove.6B.zip", packed({"glove.6B.100d.txt": "nora" + " 0.5" * 100}))
    assert cli(*command, "model.encoder.hidden=4").status == 0
    table = cells("results/paper/mcr2-table1.json")
    assert table["ga", "wdw_strict_test"]["n"] == 1
    assert table["human", "wdw_strict_test"]["status"] == "quoted"
    assert "LDC licence" in table["ga", "wdw_relaxed_test"]["reason"]


@pytest.mark.slow
def test_the_case_study_shows_a_question_that_only_mcr2_gets_right(cli, here):
    assert cli("mcr2-figure4", "profile=smoke", "training.max_steps=30").status == 0
    table = read_json("results/smoke/mcr2-figure4.json")
    example, (ours, theirs) = table["example"], table["alone_right"]
    assert ours - theirs == round(table["cells"][0]["accuracy"] - table["cells"][1]["accuracy"])
    assert np.sum(example["support"], 1).argmax() == example["answer"] != example["mistaken_for"]
    assert Path("results/smoke/mcr2-figure4.png").stat().st_size > 5000
    assert "Supporting scores" in Path("runs/tables/smoke/mcr2-figure4.html").read_text("utf-8")

    # Another machine's run has other weights, which may get that question wrong.
    record = Path(f"results/smoke/records/{table['cells'][0]['runs'][0]}.json")
    write(record, json.dumps(read_json(record) | {"weights": "elsewhere"}))
    again = cli("mcr2-figure4", "profile=smoke", "training.max_steps=30")
    assert "needs the weights" in again.out


def test_lengths_count_each_question_once(cli, here):
    rows = {row: {"label": row, "overrides": [f"model={row}"]} for row in ("frequency", "random")}
    column = {"label": "$c$", "dataset": "cbt_ne", "split": "test"}
    spec = {"kind": "lengths", "title": "<b>|t", "columns": {"c": column}, "rows": rows}
    write("own/table/mine.yaml", repr(spec))
    assert cli("mine", "--config-dir", "own", "profile=smoke").status == 0
    table = read_json("results/smoke/mine.json")
    (only,) = table["lengths"]["document"]
    assert (only["n"], only["accuracy"]["random"]) == (100, table["cells"][1]["accuracy"])
    assert Path("results/smoke/mine.md").read_text("utf-8").startswith(r"# \<b\>\|t")


def test_a_profile_can_give_one_row_other_settings_and_the_user_has_the_last_word(cli, here):
    def runs(*overrides):
        listed = cli("mine", "--config-dir", "own", "profile=smoke", "dry_run=true", *overrides)
        return [line.split("  ")[-1] for line in listed.out.splitlines() if "as_reader" in line]

    rows = {row: {"label": row, "overrides": ["model=as_reader"]} for row in ("short", "long")}
    column = {"label": "c", "dataset": "pd", "split": "test"}
    own = {"overrides": {"long": ["training.epochs=7"]}}
    spec = {"title": "t", "seeds": [1], "columns": {"c": column}, "rows": rows}
    write("own/table/mine.yaml", repr(spec | {"profiles": {"smoke": own}}))
    assert runs() == ["as_reader on pd seed=1", "as_reader on pd training.epochs=7 seed=1"]
    assert runs("training.epochs=2") == ["as_reader on pd training.epochs=2 seed=1"]
    write("own/table/mine.yaml", repr(spec | {"profiles": {"demo": own}}))
    assert runs() == ["as_reader on pd seed=1"]


def test_a_later_entry_of_runs_wins_and_the_users_experiment_goes_over_a_recipe(cli):
    def runs(*overrides):
        listed = cli("mine", "--config-dir", "own", "profile=smoke", "dry_run=true", *overrides)
        return [line.split(" on ")[-1] for line in listed.out.splitlines() if "as_reader" in line]

    rows = {row: {"label": row, "overrides": ["model=as_reader"]} for row in ("short", "long")}
    columns = {name: {"label": name, "dataset": name, "split": "test"} for name in ("pd", "cnn")}
    entries = [
        {"seeds": [4], "overrides": ["training.epochs=3"]},
        {"datasets": ["cnn"], "seeds": [5]},
        {
            "rows": ["long"],
            "datasets": ["pd"],
            "overrides": ["training.epochs=7", "+experiment=narrow"],
        },
    ]
    spec = {"title": "t", "columns": columns, "rows": rows}
    write("own/table/mine.yaml", repr(spec | {"profiles": {"smoke": {"runs": entries}}}))
    assert runs() == [
        "pd training.epochs=3 seed=4",
        "cnn training.epochs=3 seed=5",
        "pd training.epochs=7 +experiment=narrow seed=4",
    ]
    write("own/experiment/wide.yaml", "# @package _global_\nmodel: {encoder: {hidden: 9}}")
    assert runs("+experiment=wide", "rows=[long]", "datasets=[pd]") == [
        "pd training.epochs=7 +experiment=[narrow,wide] seed=4"
    ]


def test_rows_stand_under_what_ran_and_a_row_that_ran_two_ways_under_both():
    table = read_table(ROOT / "results/rebuilt/mcr2-table1.json")
    shown, found = grid_of(table), {}
    for heading, rows in shown.groups.items():
        for row in rows:
            for column, entry in zip(shown.columns[: shown.sets], row.entries, strict=False):
                if entry.figure:
                    found[row.label, column.label] = heading, entry.figure
    assert found == {
        (table.rows[cell.row], table.columns[cell.column]): (cell.ran, f"{cell.accuracy:.1f}")
        for cell in table.cells
        if cell.accuracy
    }


def test_latex_keeps_intervals_bolds_what_the_best_does_not_clearly_beat_and_escapes_text(smoke):
    table = read_table(smoke / "results/smoke/table5.json")
    table.rows["as"] = r"[R&D] 100% \input{x}_"
    for row, interval in {"as": [88, 92], "cas_avg": [84, 88], "cas_sum": [83, 87.9]}.items():
        cell = table.index[row, "pd_test"]
        cell.accuracy, cell.interval = sum(interval) / 2, interval
    lines = latex(table).splitlines()
    rows = [line.removesuffix(r" \\").split(" & ") for line in lines if "tiny" in line]
    assert rows[0][0] == r"{[}R\&D] 100\% \textbackslash{}input\{x\}\_"
    assert (rows[0][2], rows[0][4]) == ("64.1", "67.2")
    assert rows[0][3].startswith(r"\textbf{90.0}") and "(88.0--92.0)" in rows[0][3]
    assert ["textbf" in row[3] for row in rows[:3]] == [True, True, False]
    assert [line for line in lines if line.startswith("%")] == [lines[0]]
    assert "Setup: 16d learned, 16 units, 2 epochs, 2 seeds." in lines


def test_a_page_has_the_papers_figure_in_the_next_column_and_no_empty_column(smoke):
    table = read_table(smoke / "results/smoke/table5.json")
    for cell in table.cells:
        if cell.column == "cft_auto":
            cell.status, cell.accuracy, cell.reason = "missing", None, NOT_RUN
    page, ours = markdown.page(table), table.index["as", "pd_test"]
    header, _, first = (re.split(r" *\| *", line) for line in re.findall(r"\n(\|.*)", page)[:3])
    assert header[2:8] == ["PD valid‡", "Paper", "PD test‡", "Paper", "CFT human‡", "Paper"]
    assert first[4:6] == ["{:.1f} ({:.1f}–{:.1f})".format(ours.accuracy, *ours.interval), "67.2"]
    assert "Nothing was run on CFT auto." in page and "table5.json lists" in page
    assert "model.encoder.hidden=16 (paper: 256)" in ours.differences


@pytest.mark.parametrize(
    "page", sorted(ROOT.glob("results/*/[!R]*.md")), ids=lambda path: path.stem
)
def test_no_committed_tables_page_has_over_600_words(page):
    assert len(re.findall(r"[^\s|]*\w[^\s|]*", page.read_text("utf-8"))) <= 600


@pytest.mark.slow
def test_another_optimiser_is_one_difference_without_the_papers_own_arguments(cli, here):
    cli("table4", "profile=smoke", "rows=[memnn]", "datasets=[cbt_ne]", "optimizer=adagrad", *TINY)
    differences = " ".join(
        cells("results/smoke/table4.json")["memnn", "cbt_ne_test"]["differences"]
    )
    assert re.search(r"Adagrad \(paper: \S*SGD\)", differences) and "nesterov" not in differences


@pytest.mark.slow
def test_rows_and_datasets_trim_what_is_printed_and_not_what_is_written(cli, here):
    shown = cli("table4", "profile=smoke", "rows=[frequency]", "datasets=[cbt_ne]").out
    assert "Most frequent" in shown and "NE test" in shown
    assert "MemNN" not in shown and "CNN test" not in shown
    assert ("memnn", "cnn_test") in cells("results/smoke/table4.json")


@pytest.mark.slow
def test_equal_budget_gives_costs_and_an_ensemble_may_have_seeds_of_its_own(cli, here):
    done = cli("equal-budget", "profile=smoke", "rows=[as,memnn]", "training.max_steps=3")
    assert done.status == 0, done.err
    table = read_json("results/smoke/equal-budget.json")
    # The blank, five maps from 16 numbers to 24, and γ.
    assert table["costs"]["memnn"]["parameters"] == 16 + 5 * 16 * 24 + 1
    assert cells("results/smoke/equal-budget.json")["memnn", "cbt_ne_test"]["versus"]["paired"]
    for end in (".md", ".tex"):
        assert "1,937" in Path(f"results/smoke/equal-budget{end}").read_text("utf-8")
    assert Path("results/smoke/equal-budget.png").stat().st_size > 5000
    planned = cli("mcr2-table1", "rows=[iaa_ensemble]", "datasets=[cbt_ne]", "dry_run=true").out
    assert re.findall(r"iaa on cbt_ne seed=(\d)", planned) == [*"12345"]


def test_a_table_of_ones_own_has_its_differences_in_latex_and_no_word_of_papers(cli, here):
    rows = {
        name: {"label": name, "overrides": [f"model={name}"]}
        for name in ("frequency", "word_distance")
    }
    column = {"label": "Test", "dataset": "cbt_ne", "split": "test"}
    table = {"title": "Mine", "versus": "frequency", "columns": {"test": column}, "rows": rows}
    write("own/table/mine.yaml", repr(table))
    shown = cli("mine", "--config-dir", "own", "profile=smoke").out
    markdown, latex = (
        Path(f"results/smoke/mine.{end}").read_text("utf-8") for end in ("md", "tex")
    )
    difference, interval = re.findall(r"([-+][\d.]+) (\(.*\))", markdown)[0]
    assert rf"distance & ${difference}\ {interval}$" in latex
    for text in (shown, markdown, latex):
        assert not re.search(r"(?i)paper|†|‡|dag", text)
