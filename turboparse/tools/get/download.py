"""One treebank of Universal Dependencies, as a folder with train.conllu, dev.conllu and test.conllu."""

import gzip
import logging
import os
import re
import shutil
import tarfile
import textwrap
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from turboparse.errors import TurboparseError
from turboparse.models import shelf
from turboparse.treebank import catalogue

log = logging.getLogger("turboparse")

MIRROR = "https://github.com/UniversalDependencies"
TAG = ".release"  # the file that says which release a folder holds
SPLITS = ("train", "dev", "test")
# Beneath the archive's one folder. Large treebanks have parts, such as de_hdt-ud-train-a-1.conllu.
WANTED = re.compile(r"[^/]+/([\w-]+-ud-(?:train|dev|test)[\w-]*\.conllu|(?:LICEN[CS]E|README)[\w.-]*)")


def download(
    name: str,
    out_dir: str | os.PathLike[str] | None = None,
    mirror: str | None = None,
    release: str | None = None,
) -> Path:
    """The treebank's folder. It appears only once it is complete, and one that exists is left alone."""
    entry, tag = catalogue.lookup(name), release or catalogue.RELEASE
    if not re.fullmatch(r"\w[\w.-]*", tag):
        raise TurboparseError(f"--release takes a tag such as {catalogue.RELEASE}, not {tag!r}")
    tag = "r" * tag[0].isdigit() + tag
    folder = Path(out_dir or shelf.home() / "treebanks" / tag) / f"UD_{entry.name}"
    if folder.exists():
        if not splits_in(folder):
            raise TurboparseError(
                f"{folder}: this holds no train, dev or test.conllu; remove it and try again"
            )
        if (note := folder / TAG).is_file() and (held := note.read_text().strip()) != tag:
            raise TurboparseError(f"{folder}: this holds {held[:40]}, not {tag}; choose another --out-dir")
        log.info(f"{entry.name} is already in {folder}")
        return folder
    url = f"{(mirror or MIRROR).rstrip('/')}/{folder.name}/archive/{tag}.tar.gz"
    log.info(f"downloading {url}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".download-", dir=folder.parent) as work:
        (kept := Path(work, "kept")).mkdir()
        try:
            _unpack(_fetch(url, work, entry), kept)
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError):
            raise TurboparseError(f"{url}: this is not a whole .tar.gz archive; try again") from None
        _join_parts(kept)
        if not splits_in(kept):
            raise TurboparseError(f"{url}: this release has no data for {entry.name}; try another --release")
        (kept / TAG).write_text(f"{tag}\n")
        try:
            kept.rename(folder)
        except OSError:
            if not splits_in(folder):  # Otherwise another process was quicker.
                raise
    return folder


def splits_in(folder: Path) -> dict[str, Path]:
    paths = {split: folder / f"{split}.conllu" for split in SPLITS}
    return {split: path for split, path in paths.items() if path.is_file() and path.stat().st_size}


def _fetch(url: str, work: str, entry: catalogue.Entry) -> str:
    if url.startswith("file:"):
        return unquote(urlsplit(url).path)
    if not url.startswith(("http://", "https://")):
        raise TurboparseError("--mirror must start with https://, http:// or file://")
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        # The archives are made on demand, so they have no stable hash. gzip's checksum guards them.
        return str(
            pooch.retrieve(url, None, "archive", work, downloader=pooch.HTTPDownloader(chunk_size=1 << 16))
        )
    except requests.HTTPError as error:
        cause, remedy = f"the server answered {error.response.status_code}", "try again later"
        if error.response.status_code == 404:
            cause = "not found"
            remedy = "check --release and --mirror" if entry.code else catalogue.advice(entry.name)
    except requests.RequestException as error:
        cause = f"the download failed ({type(error).__name__})"
        remedy = "check the network and try again, or name a --mirror"
    raise TurboparseError(f"{url}: {cause}; {remedy}")


def _unpack(archive: str, folder: Path) -> None:
    with gzip.open(archive) as stream:
        with tarfile.open(fileobj=stream, mode="r|") as members:
            for member in members:
                wanted = WANTED.fullmatch(member.name.removeprefix("./"))
                if wanted and member.isfile() and (source := members.extractfile(member)):
                    with open(folder / wanted[1], "wb") as file:
                        shutil.copyfileobj(source, file)
        while stream.read(1 << 20):  # The checksum is at the very end.
            pass


def _join_parts(folder: Path) -> None:
    for split in SPLITS:
        for part in sorted(folder.glob(f"*-ud-{split}*.conllu")):
            with part.open("rb") as source, open(folder / f"{split}.conllu", "ab") as file:
                shutil.copyfileobj(source, file)
                source.seek(max(source.tell() - 3, 0))
                if (end := source.read()) and not end.endswith((b"\n\n", b"\n\r\n")):
                    file.write(b"\n" if end.endswith(b"\n") else b"\n\n")
            part.unlink()


def licence(folder: Path) -> str:
    """Its name in the README, and the start of the licence file, since the two can disagree."""

    def text(path: Path) -> str:
        return re.sub(r"[^\S\n]|[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", path.read_text("utf-8-sig", "replace"))

    named = [
        name for path in folder.glob("README*") for name in re.findall("(?m)^License: *(.*\\S)", text(path))
    ]
    named += [entry.licence for entry in catalogue.matches(folder.name) if entry.licence]
    lines = [f"licence: {named[0] if named else 'not named in the README'}"]
    lines[0] += " (no commercial use)" * ("-NC" in lines[0])
    for path in sorted(folder.glob("LICEN[CS]E*")):
        lines += [f"{path} begins:", *textwrap.wrap(textwrap.shorten(text(path), 300, placeholder=" …"), 96)]
    return "\n  ".join(lines)
