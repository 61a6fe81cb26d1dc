import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reproduce import InputError, read_questions
from reproduce.datasets._download import Source, fetch, matches
from tests.data.samples import CNN, PD
from tests.helpers import packed, sha256, write

ARCHIVE = packed({"pd/pd.test": PD})
DATA = Path("data")


def source(server, *paths):
    server.files |= {"pd.zip": ARCHIVE, "page": b"<!DOCTYPE html><p>Sign in", "other": b"other"}
    return Source({"pd.zip": sha256(ARCHIVE)}, [f"{server.url}/{path}" for path in paths])


def test_mirrors_are_tried_in_order(server):
    fetch(source(server, "gone", "cut/pd.zip", "pd.zip", "unused"), DATA, offline=False)
    assert (DATA / "pd.zip").read_bytes() == ARCHIVE
    assert server.asked == ["/gone", "/cut/pd.zip", "/pd.zip"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("gone", "404"), ("cut/pd.zip", "cut off"), ("page", "HTML page"), ("other", "checksum")],
)
def test_a_bad_download_names_its_cause_and_leaves_nothing(server, path, cause):
    with pytest.raises(InputError, match=f"{cause}.*put it at data/pd.zip"):
        fetch(source(server, path), DATA, offline=False)
    assert not [file for file in DATA.iterdir() if file.suffix != ".lock"]


def test_offline_asks_no_server(server):
    with pytest.raises(InputError, match="offline=true"):
        fetch(source(server, "pd.zip"), DATA, offline=True)
    assert not server.asked


def test_the_same_download_is_made_once(server):
    wanted = source(server, "pd.zip")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetch(wanted, DATA, False), range(4)))
    assert server.asked == ["/pd.zip"]


def test_a_git_blob_id_is_a_checksum():
    assert matches(write("f", "hello\n"), "git:ce013625030ba8dba906f756967f9e9ca394464a")
    assert not matches(Path("f"), "git:" + hashlib.sha1(b"hello\n").hexdigest())


def test_an_archive_writes_nothing(tmp_path):
    write("in/a.tgz", packed({"../../out.question": CNN, "q/a.question": CNN}, "tar"))
    assert len(list(read_questions("in/a.tgz"))) == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.tgz"]
    assert not (tmp_path.parent / "out.question").exists()


@pytest.mark.parametrize("content", [ARCHIVE[:40], b"<html>Sign in</html>"])
def test_a_broken_archive_in_the_data_folder_is_named(content, cli):
    write("data/pd.zip", content)
    refused = cli("table5")
    assert refused.status == 2 and "pd.zip is cut off, damaged or not an archive" in refused.err


def test_download_verifies_what_is_there_already(cli):
    write("data/cft.zip", ARCHIVE)
    done = cli("download", "dataset=pd")
    assert done.status == 1
    assert "cft.zip has the wrong checksum" in done.out and "pd: missing" in done.out
