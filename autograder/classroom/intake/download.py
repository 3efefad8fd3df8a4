"""The files in a folder or a zip, listed without trusting their names or their sizes."""

import os
import re
import shutil
import stat
import time
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

import chardet

from autograder import storage
from autograder.classroom.platforms.platform import File
from autograder.errors import UserError
from autograder.notebooks.saved import MAX_FILE_BYTES
from cartlib.i18n import _

MAX_DOWNLOAD_BYTES = 8 * 2**30
MAX_ENTRIES = 500_000
CLUTTER = re.compile(
    r"""(^|/)(
        __MACOSX/ | \._ | \.~ | (Thumbs\.db|desktop\.ini)$
        | \.(ipynb_checkpoints|virtual_documents|jupyter|git|venv|cache|idea|vscode|Trash[^/]*)/
        | \.(?!ipynb$)[\w-]+$  # Such as .DS_Store and .gitignore.
    )""",
    re.VERBOSE,
)
"""Files that programs leave behind. A leading dot is no sign: a student's name may have one."""
UTF8_FLAG = 0x800
BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def list_download(download: Path, scratch: Path) -> list[File]:
    """The files in a folder or a zip. A notebook stands for itself."""
    if download.is_dir():
        return files_in_folder(download)
    file = single_file(download)
    return [file] if file.is_notebook else unpack_zip(file, scratch, MAX_DOWNLOAD_BYTES)


def with_zips_opened(files: list[File], scratch: Path) -> list[File]:
    """One student's files, with the contents of each zip in the zip's place."""
    found, unpacked = [], 0
    for file in files:
        if not file.is_zip or file.fault:
            found.append(file)
            continue
        try:
            for entry in unpack_zip(file, scratch, MAX_FILE_BYTES, unpacked):
                found.append(replace(entry, name=file.name / entry.name, upload=file.upload))
                unpacked += entry.size if entry.is_needed and not entry.fault else 0
        except UserError as error:
            found.append(replace(file, fault=str(error)))
    return found


def digest_of_files(files: list[File]) -> str:
    """Receipts store this digest, so it must stay the same in every version."""
    work = [file for file in files if file.is_needed and not file.fault]
    contents = sorted(storage.digest(file.path.read_bytes()) for file in work)
    return storage.digest(sorted(str(file.name) for file in files), contents)


def single_file(path: Path) -> File:
    name, facts = storage.from_disk(path.name), path.stat()
    return sized(File(PurePosixPath(name), path, facts.st_mtime), facts.st_size)


def files_in_folder(folder: Path) -> list[File]:
    files = []
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted(names + links)):
            name, facts = storage.from_disk(path.relative_to(folder).as_posix()), path.lstat()
            file = sized(File(PurePosixPath(name), path, facts.st_mtime), facts.st_size)
            if not CLUTTER.search(name):
                is_regular = stat.S_ISREG(facts.st_mode)
                files.append(file if is_regular else replace(file, fault=link_fault(name)))
    return files


def sized(file: File, size: int) -> File:
    text = _("{name} is larger than {size} MB.").format(name=file.name, size=MAX_FILE_BYTES >> 20)
    return replace(file, size=size, fault=text if file.is_needed and size > MAX_FILE_BYTES else "")


def link_fault(name: str) -> str:
    return _("{name} is a link, not a file.").format(name=name)


def unpack_zip(archive: File, scratch: Path, limit: int, used: int = 0) -> list[File]:
    """A zip's files. None is unpacked unless all are safe, and none under its own name.

    `limit` is in bytes, of which other zips have already taken `used`.
    """
    folder = Path(mkdtemp(dir=scratch))
    try:
        with zipfile.ZipFile(archive.path) as zipped:
            entries = vetted(zipped.infolist(), folder, limit, used)
            for entry, file in entries:
                if file.is_needed and not file.fault:
                    with zipped.open(entry) as source, file.path.open("wb") as target:
                        # The zip's reader stops at the declared size.
                        shutil.copyfileobj(source, target)
    except BAD_ZIP as error:
        text = _("{name} cannot be read as a zip file ({error}).")
        raise UserError(text.format(name=archive.name, error=error)) from error
    except UserError as error:
        text = _("{name} is refused. {cause}")
        raise UserError(text.format(name=archive.name, cause=error)) from error
    return [
        file if file.is_needed else replace(file, packed=(archive.path, entry))
        for entry, file in entries
    ]


def contents_of(files: Mapping[str, File]) -> dict[str, bytes]:
    """The contents of files that may still be in their zips. A damaged entry is left out."""
    contents = {name: file.path.read_bytes() for name, file in files.items() if not file.packed}
    for archive in {file.packed[0] for file in files.values() if file.packed}:
        with zipfile.ZipFile(archive) as zipped:
            for name, file in files.items():
                if file.packed and file.packed[0] == archive:
                    with suppress(*BAD_ZIP), zipped.open(file.packed[1]) as source:
                        contents[name] = source.read(file.size)
    return contents


def vetted(
    entries: list[zipfile.ZipInfo], folder: Path, limit: int, used: int
) -> list[tuple[zipfile.ZipInfo, File]]:
    if len(entries) > MAX_ENTRIES:
        raise UserError(_("The zip has more than {count:,} entries.").format(count=MAX_ENTRIES))
    kept, total = [], used
    for number, (entry, name) in enumerate(zip(entries, entry_names(entries), strict=True)):
        if re.search(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)", name):
            raise UserError(_("{name} points outside the archive.").format(name=name))
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise UserError(link_fault(name))
        is_dated = entry.date_time[0] > 1980  # Where a zip's calendar starts.
        modified = time.mktime((*entry.date_time, 0, 0, -1)) if is_dated else 0
        file = File(PurePosixPath(name), folder / str(number), modified, is_from_zip=True)
        if name.endswith("/") or not file.name.parts or CLUTTER.search(str(file.name)):
            continue
        file = sized(file, entry.file_size)
        total += entry.file_size if file.is_needed and not file.fault else 0
        if total > limit:
            text = _("With {name}, the work unpacks to more than {size:,} MB.")
            raise UserError(text.format(name=name, size=limit >> 20))
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without regard to the declared size.
            raise UserError(_("{name} is packed by an unusual method.").format(name=name))
        kept.append((entry, file))
    return kept


def entry_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """The entries' names. Windows and macOS use their own encodings, and do not say so."""
    raw = {e: e.filename.encode("cp437", "replace") for e in entries if not e.flag_bits & UTF8_FLAG}
    sample = b"\n".join(name for name in raw.values() if not name.isascii())
    encoding = chardet.detect(
        sample, include_encodings=["utf-8", "gb18030", "cp437"], no_match_encoding="cp437"
    )["encoding"]
    names = [
        raw[e].decode(encoding or "cp437", "replace") if e in raw else e.filename for e in entries
    ]
    return [name.replace("\\", "/") for name in names]
