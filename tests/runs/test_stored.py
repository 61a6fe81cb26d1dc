"""Files of each stored version must keep opening. Never make `tests/stored/` again: add to it."""

import json
import shutil
from pathlib import Path

import pytest

from reproduce import InputError, Question, list_runs, load_run
from reproduce.datasets.token_store import in_memory
from reproduce.readers.keras_file import load_model
from reproduce.tables.result import Changed
from reproduce.tables.table_files import checksum, read_table
from tests.helpers import ROOT, cells, made_up, read_json, write

RUN = Path("runs/9d2129cdb151")
SIZES = ["dataset.cas.embedding=4", "dataset.cas.hidden=4"]
SETTINGS = ["profile=smoke", *SIZES, "training.max_steps=50", "training.validations_per_epoch=2"]


@pytest.fixture(autouse=True)
def _version_1(_scratch):
    shutil.copytree(ROOT / "tests/stored/1", ".", dirs_exist_ok=True)


def test_a_run_scores_as_it_did():
    assert load_run(RUN).accuracy(made_up(100)) == pytest.approx(26)


def test_a_version_2_run_draws_new_words_at_its_own_scale():
    stored = ROOT / "tests/stored/2"
    run = load_run(stored / "runs/e4331ba65768", stored / "vectors.txt")
    assert run.accuracy(made_up(100, "valid")) == pytest.approx(45)
    asked = Question(["stranger", "holds", "thing1", ".", "name1"], ["XXXXX", "holds", "thing1"])
    assert run.predict([asked])[0].scores["stranger"] == pytest.approx(0.2795, abs=1e-3)


def test_results_are_checked_and_reported(cli):
    checked = cli("check", "--against", ROOT / "tests/stored/1/results")
    assert checked.status == cli("report").status == 0


def as_if_made_by(origin, *paths):
    """The samples were made a few commits before their releases."""
    for path in paths:
        content = read_json(path)
        if "commit" in origin and "origin" in content:
            content["origin"]["commit"] = origin["commit"]
        if "source" in origin:
            content["fingerprint"]["source"] = origin["source"]
        write(path, json.dumps(content))


RECORD = Path(f"results/smoke/records/{RUN.name}.json")
RELEASE_1, RELEASE_2 = {"commit": "206478fd3f03"}, {"commit": "2734e967a954"}
RELEASE_3 = {"commit": None, "source": "16c251513781cbb8"}


@pytest.mark.parametrize("commit", [None, "206478fd3f03-dirty", "5d2b1237b0ea"])
def test_a_run_whose_code_is_not_known_is_set_aside(commit, cli):
    as_if_made_by({"commit": commit}, RUN / "run.json", RECORD)
    listed = cli("train", *SETTINGS, "dry_run=true").out
    assert "0 done, 1 to do" in listed and RUN.name not in listed
    assert "1 stored run of other code. What differs: the code of an earlier release." in listed


def test_a_run_of_a_release_is_reused(cli):
    as_if_made_by(RELEASE_1, RUN / "run.json", RECORD)
    assert "1 done, 0 to do" in cli("train", *SETTINGS).err


@pytest.mark.slow
def test_a_record_of_a_release_neither_reuses_nor_destroys_a_folder_of_unknown_code(cli, here):
    as_if_made_by(RELEASE_1, RECORD)
    before = (RUN / "model.keras").read_bytes()
    done = cli("train", *SETTINGS, "force=true")
    folder = Path(done.out.splitlines()[-1])
    assert folder != RUN.absolute() and (RUN / "model.keras").read_bytes() == before
    assert read_json(RECORD)["weights"] == load_run(folder).info.weights
    assert "1 done, 0 to do" in cli("train", *SETTINGS).err


@pytest.mark.slow
def test_a_checkpoint_that_is_moved_into_the_new_run_resumes_to_the_same_curve(cli, here):
    before = read_json(RUN / "run.json")["curve"][-1]["loss"]
    name = cli("train", *SETTINGS, "dry_run=true").out.splitlines()[-2].split()[0]
    folder = write(f"runs/{name}/checkpoint.npz", Path("checkpoint.npz").read_bytes()).parent
    done = cli("train", *SETTINGS)
    assert done.status == 0 and "resuming at step 25" in done.err
    assert read_json(folder / "run.json")["curve"][-1]["loss"] == pytest.approx(before, abs=0.01)


@pytest.mark.slow
def test_a_forced_repeat_of_a_version_1_record_fills_its_table(cli, here):
    as_if_made_by(RELEASE_1, RECORD)
    shutil.rmtree("runs")
    command = ["table5", *SETTINGS, "rows=[cas_avg]"]
    assert cli(*command, "force=true").status == 0
    assert read_json(RECORD)["name"] == RUN.name
    assert "1 done, 0 to do" in cli(*command).err and RUN.is_dir()
    assert cli("check", "--against", ROOT / "tests/stored/1/results").status == 0


def test_a_version_2_run_whose_encoder_passed_its_masks_by_keyword_scores_as_it_did():
    folder = ROOT / "tests/stored/2/runs/703b34475cb2"
    assert load_run(folder).accuracy(made_up(100, "valid")) == pytest.approx(27)
    with pytest.raises(InputError, match=r"TypeError.*token_mask"):
        load_model(folder / "model.keras")  # without the migration


def test_built_questions_are_found_by_their_folder(cli):
    valid = write("valid.pd", "1 ||| 书 在 这里\n2 ||| XXXXX 在 ||| 书\n")
    assert "1 to do" in cli("train", "--train", "questions", "--valid", valid, "dry_run=true").out
    assert json.loads(cli("inspect", "questions", "--json").out)["train"]["questions"] == 2


def test_a_later_version_asks_for_an_upgrade():
    write(RUN / "run.json", json.dumps(read_json(RUN / "run.json") | {"version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        load_run(RUN)


def test_a_record_of_version_1_takes_more_scores_and_keeps_its_name(cli, here):
    as_if_made_by(RELEASE_1, RUN / "run.json", RECORD)
    path = RECORD
    record = read_json(path)
    digest, dropped = record["sets"].popitem()
    write(path, json.dumps(record))
    assert cli("train", *SETTINGS, "test=true").out.splitlines()[-1] == str(RUN.absolute())
    assert read_json(path)["sets"][digest]["credit"] == dropped["credit"]
    assert cli("check", "--against", ROOT / "tests/stored/1/results").status == 0


def test_a_run_and_record_of_version_2_keep_their_name_and_scores(cli):
    shutil.copytree(ROOT / "tests/stored/2", ".", dirs_exist_ok=True)
    as_if_made_by(RELEASE_2, *Path().glob("r*/**/8b68*.json"), *Path().glob("runs/8b68*/r*.json"))
    done = cli("train", *SETTINGS[:-1], "optimizer=rmsprop", "test=true")
    assert "1 done" in done.err and done.out.splitlines()[-1].endswith("runs/8b682a7d9d9a")
    sets = read_json("results/smoke/records/8b682a7d9d9a.json")["sets"].values()
    (recorded,) = (one["accuracy"] for one in sets if one["split"] == "test")
    assert load_run("runs/8b682a7d9d9a").accuracy(made_up(100)) == pytest.approx(recorded)


@pytest.fixture
def version_3():
    for folder in ("runs", "results"):
        shutil.rmtree(folder)
    shutil.copytree(ROOT / "tests/stored/3", ".", dirs_exist_ok=True)
    as_if_made_by(RELEASE_3, *Path().glob("runs/*/[rs]*.json"), *Path().glob("*/*/records/*"))


def test_a_run_record_and_table_of_version_3_keep_their_name_and_scores(version_3, cli):
    folder = Path("runs/ae6cb1643c58")
    done = cli("train", *SETTINGS, "test=true")
    assert "1 done" in done.err and done.out.splitlines()[-1].endswith(str(folder))
    recorded = cells("results/smoke/table5.json")["cas_avg", "pd_test"]["accuracy"]
    assert load_run(folder).accuracy(made_up(100)) == pytest.approx(recorded)
    assert load_run(folder).has_seen(in_memory(made_up(20, "train"))).found.all()
    assert cells("results/own/mine.json")["frequency", "test"]["by_stretches"]
    assert cli("check", "--against", ROOT / "tests/stored/3/results").status == 0


def test_an_unfinished_run_of_version_3_resumes_under_its_name(version_3, cli, here):
    done = cli("train", *SETTINGS, "seed=2")
    assert "resuming at step 25" in done.err
    assert done.out.splitlines()[-1].endswith("runs/6a4c5228559e")


def test_the_runs_record_and_table_of_version_4_open(cli, here):
    for folder in ("runs", "results"):
        shutil.rmtree(folder)
    shutil.copytree(ROOT / "tests/stored/4", ".", dirs_exist_ok=True)
    listed = {run["state"]: run for run in list_runs()}
    assert listed.keys() == {"finished", "stopped"}
    cell = cells("results/smoke/table5.json")["cas_avg", "pd_test"]
    run = load_run(Path("runs", cell["runs"][0]))
    assert run.accuracy(made_up(100)) == pytest.approx(cell["accuracy"])
    found = run.has_seen(in_memory([*made_up(20, "train"), *made_up(5, "new")])).found
    assert found.tolist() == [True] * 20 + [False] * 5
    assert cli("check", "--against", ROOT / "tests/stored/4/results").status == 0
    assert "resuming at step 25" in cli("train", *SETTINGS, "seed=2").err


@pytest.mark.parametrize("version", [1, 3])
def test_an_earlier_tables_changed_settings_become_data_and_an_edit_still_shows(version):
    stored = ROOT / f"tests/stored/{version}/results/smoke/table5.json"
    table = read_table(stored)
    cell = table.index["cas_avg", "pd_test"]
    assert Changed("model.encoder.hidden", 4, 256) in cell.changed
    assert {*map(str, cell.changed)} < {*cell.differences} and table.checksum == checksum(table)
    edited = read_table(write("edited.json", stored.read_text("utf-8").replace("=4 (", "=256 (")))
    assert edited.checksum != checksum(edited)


def test_a_table_of_version_3_and_its_trimmed_records_open(cli):
    shutil.rmtree("results")
    shutil.copytree(ROOT / "tests/stored/5", ".", dirs_exist_ok=True)
    assert cli("check", "--against", ROOT / "tests/stored/5/results").status == 0
    ensemble = read_table(Path("results/smoke/table4.json")).index["as_ensemble", "cbt_ne_test"]
    assert ensemble.accuracy and Changed("model.encoder.hidden", 4, 384) in ensemble.changed
