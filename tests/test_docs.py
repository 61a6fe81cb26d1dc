"""The manual's examples, run as they are printed. test_build.py runs the README's on raw text."""

import json
import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from reproduce import Question, train
from reproduce.config.schema import Settings, Training
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import in_memory
from tests.helpers import (
    ROOT,
    cells,
    code_blocks,
    made_up,
    run,
    run_of,
    shell,
    write,
    write_questions,
)

PAGES = ["README.md", *(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


@pytest.fixture
def mine():
    for name, code in code_blocks("docs/extending.md", "(?:python|yaml)"):
        if name.startswith("mine/"):
            write(name, code)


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


def test_a_kind_of_reader_is_one_file_and_its_yaml(mine, cli, here):
    done = cli("train", "--config-dir", "mine", "model=latest", "profile=smoke")
    asked = write_questions("q.jsonl", [Question(["b", "a", "b", "c"], ["XXXXX"], "c", ["b", "c"])])
    command = ["predict", done.out.splitlines()[-1], asked]
    assert "--import latest" in run(*command).err
    scores = json.loads(run(*command, "--import", "mine/latest.py").out)["scores"]
    assert scores["c"] / scores["b"] == pytest.approx(np.exp(0.5))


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
    write(head, head.read_text().replace("vector", "summary") + "# edited\n")
    assert "2 done, 0 to do" in run(*planning).out
    write(head, head.read_text().replace("matmul(mean,", "matmul(2 * mean,"))
    assert "1 done, 1 to do" in run(*planning).out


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


def test_the_readmes_make_commands_are_those_that_ci_runs():
    commands = code_blocks("README.md", "sh")[0][1]
    planned = shell(re.sub(r"\bmake ", f"make --dry-run -C {shlex.quote(str(ROOT))} ", commands))
    assert "-m reproduce table5 profile=demo" in planned and "-m pytest" in planned
    script = (ROOT / ".ci/run").read_text()
    assert "-m reproduce table5 profile=demo" in script and "make test" in script


@pytest.mark.parametrize(
    ("table", "title", "columns"),
    [
        ("table4", "Table 4 |", ["cbt_ne_valid", "cbt_ne_test"]),
        ("table5", "Table 5 |", ["pd_test", "cmrc_valid", "cft_human"]),
    ],
)
def test_the_readmes_figures_are_the_committed_ones(table, title, columns):
    path = ROOT / f"results/rebuilt/{table}.json"
    rows = {label: row for row, label in json.loads(path.read_text("utf-8"))["rows"].items()}
    pattern = r"^\| ([^|]+) \|" + r" ([\d.]+) \|" * len(columns) + r"([\d. ]+)\|$"
    text = (ROOT / "README.md").read_text("utf-8").split(title)[1].split("\n\n")[0]
    shown = re.findall(pattern, text, re.MULTILINE)
    assert shown
    for label, *ours, quoted in shown:
        found = [cells(path)[rows[label], column] for column in columns]
        assert ours == [f"{cell['accuracy']:.1f}" for cell in found]
        assert found[-1]["paper"] == (float(quoted) if quoted.strip() else None)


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
    for target in re.findall(r"\]\((?!http)([^)#]+)", (ROOT / page).read_text("utf-8")):
        assert ((ROOT / page).parent / target).exists(), target
