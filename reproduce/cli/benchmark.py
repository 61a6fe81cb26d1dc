"""`benchmark`: whole steps of each reader, against its peers and the floor."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from tabulate import tabulate

from reproduce.benchmark import contest, fine_tuning, floor, plain, product, workload
from reproduce.benchmark.workload import Workload
from reproduce.cli.overrides import composing
from reproduce.common import gpu
from reproduce.common.errors import InputError, unknown
from reproduce.common.json_files import Json
from reproduce.common.progress import say
from reproduce.config.overrides import chooses_a_file, key_of
from reproduce.runs.planning.data import Data
from reproduce.runs.stored import provenance

_LONGER = 10


def run(options: Namespace) -> int:
    if options.large:
        measured = _on_large_input(options.large)
        print(json.dumps(measured, indent=1) if options.json else tabulate(measured, "keys"))
        return 0
    composer, overrides = composing(options)
    named = composer.settings(["dataset=cbt_ne", *filter(chooses_a_file, overrides)])
    if named.model.family == "fine_tuned":
        timed = fine_tuning.measure(
            composer.settings(["dataset=cbt_ne", *overrides]), options.rounds
        )
        print(json.dumps(timed, indent=1) if options.json else _fine_tuning_text(timed))
        return 0
    overrides = ["dataset=cbt_ne", *plain.WORDS_ALONE, *overrides]
    shared = composer.settings([o for o in overrides if not key_of(o).startswith("model.")])
    chosen = [shared.model.name] if "model" in map(key_of, overrides) else shared.rows
    readers = ["as_reader" if name == "as" else name for name in chosen or plain.READERS]
    for name in readers:
        if name not in plain.READERS:
            raise unknown("reader to time", name, plain.READERS)
    data = Data()
    loads = [
        workload.make(composer.settings([*overrides, f"model={name}"]), data, options.rounds)
        for name in readers
    ]
    rows = [row for load in loads for row in _rows(load)]
    found = {
        "data": f"{shared.dataset.name} {loads[0].split}",
        "batch_size": shared.training.batch_size,
        "inference_batch_size": len(loads[0].scoring[0]["answer"]),
        "document_tokens": round(np.mean([b["document"].shape[1] for b in loads[0].batches])),
        "words": loads[0].words,
        "versions": provenance.versions(),
        "rows": rows,
        "scaling": [_scaling(load) for load in loads if options.scaling],
    }
    if rates := [row["product_gflops"] for row in rows if "product_gflops" in row]:
        found["product_gflops"] = round(np.median(rates))
    print(json.dumps(found, indent=1) if options.json else _text(found))
    return 0


def _on_large_input(name: str) -> list[Json]:
    clone = Path(__file__).resolve().parents[2]
    if not (clone / "benchmarks" / "large_inputs.py").is_file():
        raise InputError("--large is not in the wheel. Run it in a clone of the project.")
    sys.path.append(str(clone))
    return list(import_module("benchmarks.large_inputs").measure(name))


def _spread(values: Sequence[float]) -> Json:
    summary = {"median": np.median(values), "min": min(values), "max": max(values)}
    return {key: round(float(value), 4) for key, value in summary.items()}


def _peers(load: Workload) -> dict[str, tuple[str, Workload]]:
    """Stock Keras takes part with and without oneDNN, since either may be the faster."""
    peers = {}
    if find_spec("tensorflow"):
        peers["keras"] = ("keras_peer", replace(load, onednn=False))
        if not gpu.visible():
            peers["keras_onednn"] = ("keras_peer", replace(load, onednn=True))
    if find_spec("torch"):
        peers["torch"] = ("torch_peer", load)
    return peers


def _rows(load: Workload) -> Iterator[Json]:
    reader = load.settings.model.name
    say(f"Timing {reader}")
    peers = _peers(load)
    contenders = {"ours": ("ours", load), **peers}
    if not gpu.visible():  # the floor is at the CPU's rate, and says nothing of a GPU
        contenders["product"] = ("product", load)
    timed = contest.hold(contenders, contest.TASKS)
    products = timed.pop("product", None)
    kernels = contest.kernels(load) if "torch" in peers else {}
    for task in contest.TASKS:
        seconds = {name: found.seconds[task] for name, found in timed.items()}
        faster = min(peers, key=lambda name: np.median(seconds[name]))
        ratios = _spread(np.divide(seconds[faster], seconds["ours"]).tolist())
        row = {
            "reader": reader,
            "task": task,
            "precision": timed["ours"].precision,
            "device": timed["ours"].device,
            "speedup": round(ratios["median"], 2),
            "speedup_range": [round(ratios[end], 2) for end in ("min", "max")],
            "faster_peer": faster,
            "seconds": {name: _spread(values) for name, values in seconds.items()},
            "kernels": kernels.get(task),
            "peak_megabytes": {name: found.peak_megabytes for name, found in timed.items()},
        }
        if products:
            row |= _floor(load, task, products.seconds[task], seconds[faster])
        yield row


def _floor(load: Workload, task: str, of_product: list[float], of_peer: list[float]) -> Json:
    """From the seconds of the large product and of the faster peer, beside each batch."""
    operations = [floor.operations(load, batch, task) for batch in load.batches_for(task)]
    least = np.multiply(operations, of_product) / product.OPERATIONS
    return {
        "floor_seconds": round(float(np.median(least)), 4),
        "speedup_at_floor": round(float(np.median(of_peer / least)), 2),
        "product_gflops": round(product.OPERATIONS / np.median(of_product) / 1e9),
    }


def _fine_tuning_text(found: Json) -> str:
    heading = "{data}, on {device}, in {precision}. Mean seconds a question:".format(**found)
    return f"{heading}\n{tabulate(found['rows'], 'keys')}"


def _scaling(load: Workload) -> Json:
    """How time, and the memory that steps add, grow with documents ten times as long."""
    reader, middle = load.settings.model.name, load.batches[len(load.batches) // 2]
    if _LONGER * middle["document"].shape[1] > load.settings.model.max_tokens:
        return {"reader": reader, "skipped": "ten times the length is past model.max_tokens"}
    say(f"Timing {reader} on longer documents")
    usual = replace(load, batches=[middle] * 3, warm_up={"train": [middle]})
    loads = {"usual": usual, "longer": usual.lengthened(_LONGER)}
    timed = contest.hold({name: ("ours", one) for name, one in loads.items()}, ["train"]).values()
    return {
        "reader": reader,
        "document_tokens": [one.batches[0]["document"].shape[1] for one in loads.values()],
        "seconds": [_spread(found.seconds["train"])["median"] for found in timed],
        "added_megabytes": [found.peak_megabytes - found.start_megabytes for found in timed],
    }


def _text(found: Json) -> str:
    device = found["rows"][0]["device"]
    if "product_gflops" in found:
        device += f"; a large product runs at {found['product_gflops']} GFLOP/s"
    lines = [
        "{data}, batch {batch_size} ({inference_batch_size} in inference), ".format(**found)
        + "{document_tokens} tokens, {words:,} words".format(**found),
        device,
        "Seconds a step: median [least, most]. Speedup is over the faster peer, at its defaults.",
        "Kernels in a step on PyTorch: ours / the peer's.",
        tabulate([_shown(row) for row in found["rows"]], "keys", disable_numparse=True),
    ]
    if found["scaling"]:
        lines += ["", tabulate(found["scaling"], "keys")]
    return "\n".join(lines)


def _shown(row: Json) -> dict[str, str]:
    task = f"{row['task']} {row['precision']}".removesuffix(" float32")
    shown = {"reader": row["reader"], "task": task}
    for name, seconds in row["seconds"].items():
        shown[name] = "{median:.3g} [{min:.3g}, {max:.3g}]".format(**seconds)
    shown["speedup"] = "{:.2f} [{:.1f}, {:.1f}]".format(row["speedup"], *row["speedup_range"])
    if row["kernels"]:
        shown["kernels"] = "{ours} / {torch}".format(**row["kernels"])
    if "floor_seconds" in row:
        shown["floor"] = f"{row['floor_seconds']:.3f}"
        shown["at floor"] = f"{row['speedup_at_floor']:.2f}"
    return shown | {"peak MB": " / ".join(map(str, row["peak_megabytes"].values()))}
