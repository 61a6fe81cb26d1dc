"""One file over HTTP, on a network that fails.

urllib3 repeats a request that gets no good answer. It cannot resume one that breaks off, so that is
done here, by range. The count of tries starts again whenever one gets further.
"""

from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import MaxRetryError
from urllib3.util import Retry

from reproduce.common.errors import MissingData
from reproduce.common.progress import Progress, say

TIMEOUT = (10.0, 30.0)  # seconds to connect, and between two blocks
_BROKE_OFF = "the download stalled or was cut off"
_RETRY = Retry(
    total=5,
    connect=1,  # so that being offline costs little
    other=1,
    backoff_factor=1,
    status_forcelist=(408, 425, 429, 500, 502, 503, 504),
    retry_after_max=60,
    raise_on_status=False,
)


def download(url: str, partial: Path) -> None:
    """Complete the file `partial`. After a failure it keeps what has arrived."""
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        tries = _RETRY
        while True:
            have = _size(partial)
            with _response(session, url, have) as response:
                if have and response.status_code == 416:  # nothing is left to send
                    return
                if not response.ok:
                    raise MissingData(f"HTTP {response.status_code} {response.reason}")
                try:
                    return _save(response, partial, have if response.status_code == 206 else 0)
                except requests.RequestException:
                    say(f"{url}: {_BROKE_OFF}")
            try:
                tries = _RETRY if _size(partial) > have else tries.increment()
            except MaxRetryError:
                raise MissingData(_BROKE_OFF) from None
            tries.sleep()


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _response(session: requests.Session, url: str, start: int) -> requests.Response:
    # A range counts the bytes as they are sent, so they must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    try:
        return session.get(url, headers=headers, stream=True, timeout=TIMEOUT)
    except requests.exceptions.SSLError:
        cause = "TLS failed; behind a proxy with its own certificate, set REQUESTS_CA_BUNDLE"
    except requests.exceptions.ProxyError:
        cause = "the proxy failed or refused; see HTTP_PROXY, HTTPS_PROXY and NO_PROXY"
    except (requests.ConnectionError, requests.Timeout):
        cause = "no connection, or no answer"
    except requests.RequestException as error:
        cause = str(error)
    raise MissingData(cause)


def _save(response: requests.Response, partial: Path, start: int) -> None:
    coming = response.headers.get("Content-Length", "")
    total = start + int(coming) if coming.isdecimal() else None
    with partial.open("ab" if start else "wb") as out, Progress("Bytes", total, start) as meter:
        for block in response.iter_content(1 << 16):
            meter.advance(out.write(block))
