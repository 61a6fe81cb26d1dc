"""The manual's examples, run as they are printed. test_build.py runs the README's on raw text."""

import json
import re
import shlex
import shutil
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from reproduce import Question, train
from reproduce.config.composer import Composer
from reproduce.config.schema import Settings, Training
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import in_memory
from reproduce.runs.identity.settings import hash_without_code
from reproduce.runs.stored.records import Records
from reproduce.training.trainer import trainer_for
from tests.helpers import (
    ROOT,
    cells,
    code_blocks,
    made_up,
    need_package,
    run,
    run_of,
    shell,
    write,
    write_questions,
)

PAGES = [
    "README.md",
    "CONTRIBUTING.md",
    *(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")),
]


@pytest.fixture
def mine():
    for name, code in code_blocks("docs/extending.md", "(?:python|yaml)"):
        if name.startswith("mine/"):
            write(name, code)


@pytest.mark.slow
def test_a_feature_reaches_the_head_and_a_term_joins_the_loss_by_its_weight(mine):
    def trained(weight):
        settings = {"profile": "smoke", "training.max_steps": 1, "model.loss.sharp.weight": weight}
        return train(model="lengths", settings=settings, config_dir="mine")

    none, whole = trained(0), trained(1)
    # Fresh attention is even, so its entropy is the log of a document's 12 to 20 tokens.
    assert np.log(12) - 0.05 < whole.info.curve[0].loss - none.info.curve[0].loss < np.log(20)
    asked = QuestionSet(in_memory([Question(["a", "four"], ["XXXXX"])]), False)
    batch = whole.reader.batcher(asked).for_scoring([0])
    assert batch["word_length"].ravel() == pytest.approx([0.1, 0.4])


@pytest.mark.slow
def test_a_users_own_encoder_learns(mine):
    run = train(model="gated", settings={"profile": "smoke"}, config_dir="mine")
    assert run.accuracy(made_up(100)) > 60


def test_a_kind_of_reader_is_one_file_and_its_yaml(mine, cli, here):
    done = cli("train", "--config-dir", "mine", "model=latest", "profile=smoke")
    asked = write_questions("q.jsonl", [Question(["b", "a", "b", "c"], ["XXXXX"], "c", ["b", "c"])])
    command = ["predict", done.out.splitlines()[-1], asked]
    assert "--import latest" in run(*command).err
    scores = json.loads(run(*command, "--import", "mine/latest.py").out)["scores"]
    assert scores["c"] / scores["b"] == pytest.approx(np.exp(0.5))


@pytest.mark.slow
def test_a_users_own_head_becomes_a_row_of_their_own_table(mine):
    head = Path("mine/bilinear.py")
    assert len(head.read_text().splitlines()) < 40
    write_questions("questions.jsonl", made_up(5))
    printed = shell(code_blocks("docs/extending.md", "sh")[0][1])
    cell = cells("results/smoke/heads.json")["bilinear", "pd_test"]
    assert cell["accuracy"] > 60 and "versus" in cell
    assert json.loads(printed.splitlines()[-1])["answer"].startswith("name")

    refused = run("predict", Path("runs", cell["runs"][0]), "questions.jsonl")
    assert refused.status == 2 and "--import bilinear" in refused.err
    planning = ["heads", "--config-dir", "mine", "profile=smoke", "dry_run=true"]
    write(head, head.read_text() + "# edited\n")
    assert "2 done, 0 to do" in run(*planning).out
    write(head, head.read_text().replace("matmul(mean,", "matmul(2 * mean,"))
    assert "1 done, 1 to do" in run(*planning).out


@pytest.mark.slow
def test_the_python_examples(smoke, here):
    shutil.copytree(run_of(smoke, "cas_avg"), "runs/my-run")
    for name, count in {"questions": 640, "valid": 20, "more": 40}.items():
        write_questions(f"{name}.jsonl", made_up(count, name))
    names = {}
    for _, code in code_blocks("docs/python.md", "python"):
        exec(code, names)
    assert names["prediction"].answer in names["question"].document
    assert names["model"].output_shape == (None, None)
    assert names["tuned"].info.data["init_from"] == names["run"].info.weights
    first, *_, last = names["history"].history["loss"]
    assert last < first / 2


@pytest.mark.slow
def test_the_comparison_runs_as_printed_and_gives_its_figures(real, capfd):
    need_package("en_core_web_lg")
    archive = real("CBTest*.tgz")
    write(Path("data", archive.name), archive.read_bytes())
    printed = shell("".join(code for _, code in code_blocks("docs/comparing.md", "sh")))
    ((_, code),) = code_blocks("docs/comparing.md", "python")
    exec(code, {})
    printed += capfd.readouterr().out
    for _, shown in code_blocks("docs/comparing.md", "text"):
        assert shown in printed
    assert Path("explain.html").read_text("utf-8").count('class="reader"') == 10


def test_the_readmes_make_commands_are_those_that_ci_runs():
    commands = code_blocks("README.md", "sh")[0][1]
    planned = shell(re.sub(r"\bmake ", f"make --dry-run -C {shlex.quote(str(ROOT))} ", commands))
    assert "-m reproduce table5 profile=demo" in planned and "-m pytest" in planned
    script = (ROOT / ".ci/run").read_text()
    assert "-m reproduce table5 profile=demo" in script and "make docs test test-all" in script


def test_the_readmes_figures_are_the_committed_ones_and_its_recipes_are_their_runs():
    tables = {
        name: cells(ROOT / f"results/rebuilt/{name}.json")
        for name in ("table5", "table4", "mcr2-table1", "mcr2-table3")
    }
    chinese, mcr2 = tables["table5"], tables["mcr2-table1"]
    rows = [("table5", row) for row in ("filtered_frequency", "as", "cas_avg", "cas_avg_stories")]
    rows += [("table4", row) for row in ("frequency", "as", "cas_avg")]
    rows += [("mcr2-table1", "ga"), ("mcr2-table1", "mcr2")]
    rows += [("mcr2-table3", row) for row in ("bert_apart", "bert_together", "roberta")]
    columns = {"CFT human": "cft_human", "NE valid": "cbt_ne_valid", "NE test": "cbt_ne_test"}
    readme = (ROOT / "README.md").read_text("utf-8")
    shown = readme.split("| Accuracy in percent")[1].split("\n\n")[0].splitlines()[2:]
    for line, (table, row) in zip(shown, rows, strict=True):
        _, name, ours, paper, command = (text.strip() for text in line.strip("|").split("|"))
        cell = tables[table][row, columns[name]]
        assert (float(ours), float(paper or 0)) == (round(cell["accuracy"], 1), cell["paper"] or 0)
        recipe = command.split("`")[1].replace("stories", "[cas-pd,stories]")
        named = trainer_for(Composer().settings([f"+experiment={recipe}"])).identifying_settings()
        record = Records(ROOT / "results/rebuilt").read(cell["runs"][0])
        assert hash_without_code(replace(record, config=named)) == hash_without_code(record), recipe
    on_test = mcr2["mcr2", "cbt_ne_test"]
    assert f"falls {on_test['paper'] - on_test['accuracy']:.1f} points short" in readme
    assert (
        f"counting scores {chinese['filtered_frequency', 'cmrc_valid']['accuracy']:.1f}" in readme
    )


@pytest.mark.slow
def test_the_experiments_that_the_manual_shows_are_accepted(cli):
    blocks = [*code_blocks("README.md", "sh"), *code_blocks("docs/clusters.md", "sh")]
    text = "".join(code for _, code in blocks).replace("\\\n", " ")
    commands = re.findall(r"^python -m reproduce ((?:table|mcr2|all|train).*)", text, re.MULTILINE)
    assert commands
    for command in dict.fromkeys(commands):
        done = cli(*shlex.split(command, comments=True), "dry_run=true")
        assert done.status == 0 and "Runs: " in done.out, done.err


def test_each_setting_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    inner = {"profile_name", "glove", "sources", "training"}
    keys = [field.name for field in fields(Settings) if field.name not in inner]
    for key in keys + [f"training.{field.name}" for field in fields(Training)]:
        assert f"`{key}`" in manual


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text("utf-8"))
    for target, anchor in links:
        path = (ROOT / page).parent / (target or Path(page).name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


@pytest.mark.long
def test_the_tutorial_runs_as_printed_and_shows_what_it_prints():
    for package in ("snownlp", "zh_core_web_sm", "zh_core_web_md"):
        need_package(package)
    printed = shell("".join(code for _, code in code_blocks("docs/tutorial.md", "sh")))
    write("printed.txt", printed)

    def without_figures(text):
        return " ".join(re.sub(r"\S*\d\S*|-{2,}", "", text).split())

    for _, shown in code_blocks("docs/tutorial.md", "text"):
        for line in shown.splitlines():
            assert without_figures(line.partition("...")[0]) in without_figures(printed), line


@pytest.mark.slow
def test_two_files_give_mcr2_a_transformer(mine):
    settings = {"profile": "smoke", "model/encoder": "transformer", "training.max_steps": 20}
    run = train(model="mcr2", settings=settings, config_dir="mine")
    layers = {type(layer).__name__ for layer in run.model.layers}
    assert {"MultiHeadAttention", "RelationalReasoning"} <= layers and "BiGRU" not in layers
    assert sum(run.predict(made_up(1, candidates=True))[0].scores.values()) == pytest.approx(1)
