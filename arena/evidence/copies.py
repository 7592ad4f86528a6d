"""The cleaned copies of uploads. The record seals the original, which is never changed."""

import hashlib
from pathlib import PurePosixPath
from typing import Any

from django.core.files.base import ContentFile

from arena.base import isolated
from arena.base.storage import uploads
from arena.evidence import cleaning, files
from arena.evidence.models import Cleaning

LONGEST_SECONDS = 30
# How the types start in which active content is looked for.
DOCUMENTS = (b"%PDF-", b"PK\x03\x04")
# Anything else after a dot could be a name.
KNOWN_EXTENSIONS = frozenset(
    """
    pdf doc docx docm dotx rtf odt txt md tex bib ris html htm xml epub ps eps
    xls xlsx xlsm ods csv tsv json jsonl yaml yml toml parquet feather h5 hdf5 nc npy npz mat
    rds rdata sav dta sas7bdat sqlite ppt pptx pptm odp jpg jpeg jp2 png gif tif tiff webp bmp svg
    heic avif emf dcm nii mp3 wav mp4 mov avi webm zip gz tgz tar bz2 xz 7z
    py r rmd qmd ipynb jl m js ts c h cpp java go rs sh sql stan diff patch log
    fa fasta fastq gb gff vcf bed bam pdb cif sdf mol
    """.split()  # noqa: SIM905
)


def known_extension(name: str) -> str:
    """With its dot, or empty."""
    *_, before, last = ["", "", *PurePosixPath(name.lower()).suffixes]
    if last[1:] not in KNOWN_EXTENSIONS:
        return ""
    is_compressed = last in (".gz", ".bz2", ".xz") and before[1:] in KNOWN_EXTENSIONS
    return before + last if is_compressed else last


def made(digest: str, *, blind: bool) -> Cleaning | None:
    return Cleaning.objects.defer("text").filter(original=digest, blind=blind).first()


def cleaning_of(digest: str, *, blind: bool) -> Cleaning:
    """The first time, this takes a while. So never call it with an arena locked."""
    known = made(digest, blind=blind)
    if known and (not known.copy or uploads.exists(files.copy_path(known.copy))):
        return known
    with files.fetch(digest) as file:
        start = file.read(1024)
        if not (blind or any(mark in start for mark in DOCUMENTS)):
            return Cleaning(original=digest, blind=blind)
        found = _cleaned(start + file.read(), blind)
    return Cleaning.objects.update_or_create(original=digest, blind=blind, defaults=found)[0]


def _cleaned(content: bytes, blind: bool) -> dict[str, Any]:
    try:
        found = isolated.run(cleaning.clean, content, blind, seconds=LONGEST_SECONDS)
    except isolated.LimitExceeded as overran:
        return {"overran": True, "problem": overran.message}
    copy = hashlib.sha256(found.content).hexdigest() if found.content else ""
    if found.content:
        uploads.save(files.copy_path(copy), ContentFile(found.content))
    kept = {name: value for name, value in vars(found).items() if name != "content"}
    return {**kept, "copy": copy, "size": len(found.content or b"")}
