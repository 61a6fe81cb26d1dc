import hashlib
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reproduce import InputError, read_questions
from reproduce.datasets import transfer
from reproduce.datasets.download import Source, fetch, matches
from tests.datasets.samples import CNN, PD
from tests.helpers import packed, sha256, write

ARCHIVE = packed({"pd/pd.test": PD})
DATA = Path("data")


def source(server, *paths):
    server.files |= {"pd.zip": ARCHIVE, "page": b"<!DOCTYPE html><p>Sign in", "other": b"other"}
    return Source({"pd.zip": sha256(ARCHIVE)}, [f"{server.url}/{path}" for path in paths])


def test_mirrors_are_tried_in_order(server):
    fetch(source(server, "gone", "cut/pd.zip", "pd.zip", "unused"), DATA, offline=False)
    assert (DATA / "pd.zip").read_bytes() == ARCHIVE
    assert list(dict.fromkeys(server.asked)) == ["/gone", "/cut/pd.zip", "/pd.zip"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("gone", "404"), ("cut/pd.zip", "cut off"), ("page", "HTML page"), ("other", "checksum")],
)
def test_a_bad_download_names_its_cause_and_leaves_no_file(server, path, cause):
    with pytest.raises(InputError, match=f"{cause}.*put it at data/pd.zip"):
        fetch(source(server, path), DATA, offline=False)
    assert not list(DATA.glob("[!.]*"))


def test_a_download_outlasts_a_503_and_two_cuts_and_resumes_by_range(server, waits):
    large = random.Random(0).randbytes(1_000_000)
    server.files["large"] = large
    fetch(Source({"large": sha256(large)}, [f"{server.url}/flaky/large"]), DATA, offline=False)
    assert (DATA / "large").read_bytes() == large
    first, second, third = server.ranges
    assert first == 0 and 400_000 < second <= 500_000 and third > 900_000
    assert waits == [7]  # the server's Retry-After; progress starts the back-off again
    assert not list(DATA.glob("*.part"))


@pytest.mark.parametrize(
    ("left", "ranges"), [(ARCHIVE[:9], [9]), (ARCHIVE, [len(ARCHIVE)]), (b"<html>", [6, 0])]
)
def test_a_later_command_goes_on_from_what_an_earlier_one_left(left, ranges, server):
    write(DATA / ".pd.zip.part", left)
    fetch(source(server, "pd.zip"), DATA, offline=False)
    assert (DATA / "pd.zip").read_bytes() == ARCHIVE and server.ranges == ranges


@pytest.mark.parametrize(
    ("path", "cause", "paused"),
    [("busy/pd.zip", "429", [7] * 5), ("stall/pd.zip", "stalled", [2, 4, 8, 16])],
)
def test_retries_back_off_and_end(path, cause, paused, server, waits, monkeypatch):
    monkeypatch.setattr(transfer, "TIMEOUT", (5, 0.3 if cause == "stalled" else 5))
    with pytest.raises(InputError, match=cause):
        fetch(source(server, path), DATA, offline=False)
    assert waits == paused


def test_tls_a_proxy_and_no_connection_are_told_apart(server, monkeypatch):
    def failure(url):
        with pytest.raises(InputError) as caught:
            fetch(Source({"pd.zip": sha256(ARCHIVE)}, [url]), DATA, offline=False)
        return str(caught.value)

    assert "TLS" in failure(server.url.replace("http", "https"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "no connection" in failure(nowhere)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", nowhere)
        assert "the proxy" in failure(server.url)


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


def test_the_rebuilt_profile_asks_for_spacys_vectors_and_not_for_glove(cli):
    listed = cli("download", "profile=rebuilt").out
    assert "en_core_web_lg: " in listed and "zh_core_web_md: " in listed and "glove" not in listed
