"""A few malformed questions may stand in an official training file, and in no other."""

from pathlib import Path

import pytest

from reproduce import InputError
from reproduce.config.composer import Composer
from reproduce.datasets.formats import read_official_training
from reproduce.datasets.formats.reading import Reading
from reproduce.runs.planning.data import Data
from tests.datasets.samples import CBT, CNN, PD, WDW
from tests.helpers import packed, write

MC = WDW[WDW.index("<mc>") : WDW.index("</ROOT>")]
BAD_CBT = CBT.replace("\tGus", "\tZed")


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (CBT, BAD_CBT),
        (CBT, CBT.replace("XXXXX", "he")),
        (CBT, CBT.replace("7 Hal rang the bell .\n", "")),
        (CBT, CBT[: CBT.index("21 ")]),
        (PD, PD.replace("字典\n", "字典 ||| 书\n")),
        (PD, PD.replace("2 |||", "")),
        (MC, MC.replace("contextart", "other")),
    ],
)
def test_reading_goes_on_after_a_malformed_question(good, bad, capsys):
    text, faults = good * 3 + bad + good * 2, []
    path = write("train", f"<ROOT>{text}</ROOT>" if good == MC else text)
    found = list(read_official_training(path, Reading(), faults))
    assert found == [found[0]] * 5 and len(faults) == 1
    assert "Left out a malformed training question: train, line " in capsys.readouterr().err


def test_a_malformed_question_file_is_named():
    files = {"a.question": CNN, "b.question": CNN.replace("@placeholder", "x"), "c.question": CNN}
    faults = []
    assert len(list(read_official_training(write("q.zip", packed(files)), Reading(), faults))) == 2
    assert "b.question, line 5" in str(faults[0])


@pytest.mark.parametrize(("good", "accepted"), [(1999, False), (2000, True)])
def test_one_in_a_thousand_is_the_limit(good, accepted):
    path = write("train", PD + PD.replace("2 |||", "") * 2 + PD * (good - 1))
    if accepted:
        assert len(list(read_official_training(path, Reading(), []))) == good
    else:
        with pytest.raises(InputError, match=r"line 5.*first of 2 malformed"):
            list(read_official_training(path, Reading(), []))


def test_evaluation_files_and_a_users_own_stay_strict():
    files = ("train", "valid_2000ex")
    train, _ = (write(f"data/CBTest/data/cbtest_NE_{n}.txt", CBT + BAD_CBT + CBT) for n in files)
    official = Composer().settings(["dataset=cbt_ne", "dataset.splits.train.questions=3"])
    for _ in ("prepared", "reopened"):
        prepared = Data().split(official, "train")
        assert (prepared.questions, prepared.differs) == (2, None)
    own = Composer().settings(["dataset=cbt_ne", f"dataset.splits.train.path={train}"])
    for settings, split in ((official, "valid"), (own, "train")):
        with pytest.raises(InputError, match="line 43: the answer 'Zed'"):
            Data().split(settings, split)


@pytest.mark.parametrize("name", ["dev.xml", "val.xml"])
def test_who_did_whats_validation_file_has_either_name(name):
    write(Path("data/who_did_what/Strict", name), WDW)
    assert Data().split(Composer().settings(["dataset=wdw_relaxed"]), "valid").questions == 1


@pytest.mark.parametrize("damage", [b"\xff", b"\r", b"\r1 "])
@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize(
    ("good", "after"), [(CBT, "Then "), (CBT, "Cy|"), (CBT, "3 Di "), (PD, "带 "), (MC, "woke ")]
)
def test_a_bad_byte_or_a_stray_return_costs_one_question(good, after, place, damage):
    questions = [good.encode()] * 5
    questions[place] = good.encode().replace(after.encode(), after.encode() + damage)
    content, faults = b"".join(questions), []
    path = write("train", b"<ROOT>\n" + content + b"</ROOT>" if good == MC else content)
    found = list(read_official_training(path, Reading(), faults))
    assert found == [found[0]] * 4 and len(faults) == 1
    assert "no character" in str(faults[0]) or "stray carriage return" in str(faults[0])


@pytest.mark.parametrize("damage", [b"\xff", b"\r"])
def test_such_damage_costs_one_question_file_and_windows_line_ends_cost_none(damage):
    write("q/a.question", CNN.replace("\n", "\r\n"))
    write("q/b.question", CNN.encode().replace(b"at noon", damage + b"at noon"))
    for path, left_out in ((Path("q"), 1), (write("train", CBT.replace("\n", "\r\n")), 0)):
        faults = []
        assert len(list(read_official_training(path, Reading(), faults))) == 1
        assert len(faults) == left_out


@pytest.mark.parametrize("folder", ["pd/", "", "people_daily/data/"])
def test_peoples_dailys_files_are_found_in_any_folder_of_its_archive(folder):
    write("data/pd.zip", packed({f"{folder}pd.valid": PD, "__MACOSX/._pd.valid": "x"}))
    assert Data().split(Composer().settings([]), "valid").questions == 1


def test_https_mirrors_come_first_and_cnns_failure_names_its_page(cli):
    for source in Composer().settings([]).sources.values():
        assert source.urls == sorted(source.urls, key=lambda url: not url.startswith("https"))
    assert "~kcho/DMQA" in cli("download", "dataset=cnn").out
