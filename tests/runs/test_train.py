"""Training from Python, with other optimisers, and from a finished run."""

import csv
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import keras
import numpy as np
import pytest

import reproduce
from reproduce import InputError, load_run
from reproduce.models.relational import RelationalReasoning
from reproduce.training import loop
from tests.helpers import cells, environment, made_up, read_json, run_of, write, write_questions

SMALL = {"profile": "smoke", "training.max_steps": 2}
STILL = {"training.max_steps": 1, "training.learning_rate": 1e-12}


def renamed(questions):
    def words(tokens):
        return [word.replace("name", "person") for word in tokens]

    return [replace(q, document=words(q.document), answer=words([q.answer])[0]) for q in questions]


@pytest.mark.slow
def test_python_and_the_command_line_make_the_same_run(cli, capfd, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    settings = {"profile": "smoke", "training": {"epochs": 2}, "runs_dir": Path("my runs")}
    train, valid = made_up(1600, "train"), made_up(100, "valid")
    run = reproduce.train(iter(train), valid, model="as_reader", settings=settings)
    assert f"\ras_reader {run.info.name[:6]}" in capfd.readouterr().err
    assert run.accuracy(valid) == pytest.approx(max(point.valid for point in run.info.curve))
    assert run.accuracy(made_up(100)) > 60 and run.folder.parent.name == "my runs"
    again = cli(*shlex.split(run.info.origin.command)[3:], "runs_dir=my runs")
    assert "1 done" in again.err and again.out.splitlines()[-1] == str(run.folder)


@pytest.mark.slow
def test_an_interrupted_call_resumes_to_the_same_weights_with_a_keras_optimiser(monkeypatch):
    settings = SMALL | {"optimizer": "rmsprop", "training.max_steps": 6}
    whole = reproduce.train(settings=settings | {"runs_dir": "whole", "results_dir": "whole"})
    advance, calls = loop.Progress.advance, iter(range(999))

    def interrupt(*arguments, **options):
        if next(calls) == 2:
            signal.raise_signal(signal.SIGINT)
        advance(*arguments, **options)

    monkeypatch.setattr(loop.Progress, "advance", interrupt)
    with pytest.raises(KeyboardInterrupt):
        reproduce.train(settings=settings)
    assert list(Path("runs").glob("*/checkpoint.npz"))
    assert reproduce.train(settings=settings).info.weights == whole.info.weights


@pytest.mark.slow
def test_a_restart_begins_as_the_shorter_run_does_and_gains_on_it():
    settings = SMALL | {"training.max_steps": 8, "model.encoder.dropout": 0.3}
    shorter = reproduce.train(settings=settings).info
    whole = reproduce.train(settings=settings | {"training.restarts": 1}).info
    assert whole.training.best_step > 8
    assert (whole.curve[0].step, whole.curve[0].loss) == (8, shorter.curve[0].loss)


@pytest.mark.slow
def test_a_run_that_stopped_early_is_restarted():
    still = {"profile": "smoke", "training.learning_rate": 1e-12, "training.epochs": 9}
    settings = still | {"training.patience": 1, "training.questions": 64}
    assert reproduce.train(settings=settings).info.training.steps == 4
    assert reproduce.train(settings=settings | {"training.restarts": 1}).info.training.steps == 6


@pytest.mark.slow
def test_keras_callbacks_see_each_step_and_validation_and_change_nothing():
    settings = {"profile": "smoke", "training.max_steps": 6, "training.validations_per_epoch": 2}
    losses = []
    watch = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda _, logs: losses.append(logs["loss"])
    )
    loggers = [keras.callbacks.CSVLogger("log.csv"), watch]
    if find_spec("tensorboard"):
        loggers.append(keras.callbacks.TensorBoard("board"))
    run = reproduce.train(settings=settings, callbacks=loggers)
    with open("log.csv") as file:
        rows = list(csv.DictReader(file))
    assert [(row["epoch"], float(row["step"])) for row in rows] == [("0", 3), ("1", 6)]
    for row, point, own in zip(rows, run.info.curve, (losses[:3], losses[3:]), strict=True):
        assert float(row["val_accuracy"]) == pytest.approx(point.valid / 100)
        assert float(row["loss"]) == pytest.approx(np.mean(own), abs=1e-4)
    assert reproduce.train(settings=settings | {"force": True}).info.weights == run.info.weights


def test_a_callback_cannot_cut_a_run_short_under_the_whole_runs_name():
    stop = keras.callbacks.LambdaCallback()
    stop.on_epoch_end = lambda *_: setattr(stop.model, "stop_training", True)
    settings = {"profile": "smoke", "training.max_steps": 8, "training.validations_per_epoch": 4}
    with pytest.raises(InputError, match="patience"):
        reproduce.train(settings=settings, callbacks=[stop])
    assert not list(Path("runs").glob("*/run.json"))


@pytest.mark.slow
def test_one_call_builds_the_model_that_a_run_trains():
    settings = SMALL | {"dataset": "cbt_ne"}
    trained = reproduce.train(model="mcr2", settings=settings).model
    built = reproduce.build_model("mcr2", trained.get_layer("embedding").table.shape[0], settings)
    built.set_weights(trained.get_weights())
    layers = [
        [(type(one), one.get_config()) for one in m.layers if one.weights] for m in (built, trained)
    ]
    assert layers[0] == layers[1] and RelationalReasoning in dict(layers[0])


def test_mistakes_are_input_errors():
    for arguments, cause in (
        ({"questions": []}, "no question"),
        ({"valid": made_up(1)}, "go with"),
        ({"settings": {"training.epoch": 1}}, "Did you mean"),
        ({"init_from": "nowhere"}, "is no run"),
    ):
        with pytest.raises(InputError, match=cause):
            reproduce.train(**arguments)


@pytest.mark.slow
def test_a_run_from_another_starts_with_its_weights_and_adds_new_words(smoke):
    first = load_run(run_of(smoke, "as"))
    second = reproduce.train(
        renamed(made_up(60)), made_up(9, "valid"), init_from=first, settings=STILL
    )
    old, new = (read_json(run.folder / "vocabulary.json") for run in (first, second))
    assert new[: len(old)] == old and {word[:6] for word in new[len(old) :]} == {"person"}
    assert second.info.model == "as_reader" and second.info.data["init_from"] == first.info.weights
    for before, after in zip(*(run.predict(made_up(20)) for run in (first, second)), strict=True):
        assert after.scores == pytest.approx(before.scores, abs=1e-4)


@pytest.mark.slow
def test_a_run_from_another_can_freeze_its_vectors_or_thaw_them(smoke):
    def table(run):
        return run.model.get_layer("embedding").table.numpy()

    def further(start, frozen):
        settings = {"training.max_steps": 2, "training.learning_rate": 1e-5}
        return reproduce.train(
            init_from=start, settings=settings | {"model.embedding.frozen": frozen}
        )

    first = load_run(run_of(smoke, "as"))
    frozen = further(first, True)
    assert np.array_equal(table(frozen), table(first))
    assert 0 < np.abs(table(further(frozen, False)) - table(first)).max() < 1e-3


@pytest.mark.slow
def test_the_command_line_trains_further_and_refuses_other_sizes(smoke, cli, here):
    start = ["train", "--init-from", run_of(smoke, "cas_avg"), "training.max_steps=3"]
    further = load_run(
        cli(*start, "model=cas_max", "training.learning_rate=1e-5").out.splitlines()[-1]
    )
    assert further.info.config["model"]["head"]["merge"] == "max"
    pairs = zip(further.model.get_weights(), load_run(start[2]).model.get_weights(), strict=True)
    assert 0 < max(np.abs(new - old).max() for new, old in pairs) < 1e-3
    assert "other layers or sizes" in cli(*start, "model.encoder.hidden=5").err
    assert "dataset.lowercase" in cli(*start, "dataset.lowercase=true").err
    assert "no weights" in cli("train", "--init-from", run_of(smoke, "frequency")).err
    own = ["--train", write_questions("q.jsonl", made_up(50)), "dry_run=true"]
    assert "1 to do" in cli(*start, *own).out


def test_a_table_from_python_returns_the_cells_that_it_writes(smoke):
    settings = {"profile": "smoke", "rows": ["frequency"], "data_dir": smoke / "data"}
    found = {(c.row, c.column): c for c in reproduce.run_table("table5", settings)}
    written = cells("results/smoke/table5.json")
    expected = cells(smoke / "results/smoke/table5.json")["frequency", "pd_test"]["accuracy"]
    assert found["frequency", "pd_test"].accuracy == expected
    assert {key: cell.status for key, cell in found.items()} == {
        key: cell["status"] for key, cell in written.items()
    }


@pytest.mark.slow
def test_training_further_keeps_the_profile_that_an_experiment_chose():
    write("own/experiment/tiny.yaml", "# @package _global_\ndefaults: [{override /profile: smoke}]")
    first = reproduce.train(settings={"+experiment": "tiny"} | STILL, config_dir="own")
    further = reproduce.train(init_from=first, settings=STILL)
    assert first.info.origin.profile == further.info.origin.profile == "smoke"


@pytest.mark.parametrize(
    ("choose", "value"),
    [(keras.config.set_floatx, "float64"), (keras.config.set_dtype_policy, "mixed_bfloat16")],
)
def test_keras_own_precision_is_refused_by_name(choose, value):
    choose(value)
    try:
        for call in (
            lambda: reproduce.train(settings=SMALL),
            lambda: reproduce.build_model("as_reader", 20),
            lambda: load_run("cas-pd").model,
        ):
            with pytest.raises(InputError, match=f"is {value}, and the readers need float32"):
                call()
    finally:
        choose("float32")


@pytest.mark.parametrize(
    ("callback", "cure"),
    [
        (keras.callbacks.ReduceLROnPlateau(), "training.schedule=plateau"),
        (keras.callbacks.LearningRateScheduler(lambda epoch: 0.1), "training.schedule"),
        (keras.callbacks.EarlyStopping(), "monitor='val_accuracy'"),
        (keras.callbacks.ModelCheckpoint("a.keras", save_best_only=True), "monitor='val_accuracy'"),
    ],
)
def test_a_callback_that_cannot_work_is_refused_with_what_to_use(callback, cure):
    with pytest.raises(InputError, match=cure):
        reproduce.train(settings=SMALL, callbacks=[callback])
    assert not Path("runs").exists()


LOADING = """
import keras
import reproduce.models.all_layers
print(sorted(keras.saving.load_model("best.keras").output))
print(sorted(keras.saving.load_model({!r}).output))
"""


@pytest.mark.slow
def test_keras_usual_callbacks_work_as_they_are_and_keras_opens_the_model(capfd):
    settings = {"profile": "smoke", "model": "mcr2", "training.max_steps": 12}
    settings |= {"training.validations_per_epoch": 12, "dataset.splits.valid.sample": 20}
    stopping = keras.callbacks.EarlyStopping("val_accuracy", min_delta=0.9, patience=2)
    saving = keras.callbacks.ModelCheckpoint("best.keras", "val_accuracy", save_best_only=True)
    callbacks = [stopping, saving, keras.callbacks.ProgbarLogger()]
    run = reproduce.train(settings=settings, callbacks=callbacks)
    assert run.info.training.steps == stopping.stopped_epoch + 1 == 3
    assert saving.best == max(point.valid for point in run.info.curve) / 100
    assert "Epoch 3/12" in capfd.readouterr().out
    alike = {"training.validations_without_gain": 2, "training.least_gain": 90}
    assert reproduce.train(settings=settings | alike).folder == run.folder

    script = LOADING.format(str(run.folder / "model.keras"))
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    assert done.stdout.decode().count("['scores', 'support']") == 2, done.stderr.decode()
