"""The stated limits, with real files that unpack to more, under a cap on memory and time."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from genomix_desktop.api import Cancelled, Context
from genomix_desktop.io import source
from genomix_desktop.io.dataset import read_dataset
from genomix_desktop.io.reading import Reading

CAPPED = """
import resource, sys
from genomix_desktop.api import Context, UserError
from genomix_desktop.io.dataset import read_dataset
from genomix_desktop.io.reading import Reading
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for file in sys.argv[1:]:
    try:
        read_dataset([file], Reading(Context()))
    except UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_files_over_the_limits_are_refused_before_they_fill_the_memory(tmp_path):
    header = ",".join(["gene", *(f"s{i}" for i in range(999))]) + "\n"
    packed = {
        "cells.csv.gz": (header, ("g" + ",0" * 999 + "\n") * 1000, 10_000),
        "many.fasta.gz": ("", ">a\nMKV\n" * 100_000, 60),
        "large.fasta.gz": (">a\n", ("A" * 99 + "\n") * 20_000, 11_000),
    }
    for name, (first, text, times) in packed.items():
        # Members of a gzip file follow one another, so one need only be repeated.
        content = gzip.compress(first.encode()) + gzip.compress(text.encode()) * times
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in packed)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    said = done.stdout.splitlines()
    limits = ["1,000,000,000 cells", "5,000,000 sequences", "20 GB unpacked"]
    for name, limit, message in zip(packed, limits, said, strict=True):
        assert name in message and limit in message


@pytest.mark.parametrize("packing", ["gzip", "bz2", "xz", "zip"])
def test_the_size_of_a_tightly_packed_file_is_told_from_its_start(packing, tmp_path):
    noise = np.random.default_rng(0).bytes(1500).hex()
    piece, file = (f">{noise}\n" + ("A" * 99 + "\n") * 10_000).encode(), tmp_path / "packed"
    if packing == "zip":
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open("a.fasta", "w") as member,
        ):
            member.writelines([piece] * 200)
    else:
        file.write_bytes({"gzip": gzip, "bz2": bz2, "xz": lzma}[packing].compress(piece) * 200)
    assert source.Source(file, Context()).size == pytest.approx(200 * len(piece), rel=0.04)


class Watching(Context):
    def __init__(self, stop_at=2.0):
        super().__init__()
        self.shares, self.stop_at = [], stop_at

    def _show_progress(self, share, text):
        self.shares.append(share)
        self.cancelled = share >= self.stop_at


@pytest.fixture
def in_small_pieces(monkeypatch):
    monkeypatch.setattr(source, "_BLOCK_CHARACTERS", 9000)
    monkeypatch.setattr("genomix_desktop.io.limits._SINGLE_PRECISION_CELLS", 8000)


def test_loading_shows_progress_and_can_be_stopped(write, in_small_pieces):
    files = write("gene,a,b\n" + "".join(f"GENE{i},{i},7\n" for i in range(6000)))
    watching, stopping = Watching(), Watching(stop_at=0.3)
    read_dataset(files, Reading(watching))
    assert len(set(watching.shares)) > 5 and watching.shares[-1] == 1
    with pytest.raises(Cancelled):
        read_dataset(files, Reading(stopping))
    assert stopping.shares[-1] < 0.6


@pytest.mark.parametrize("last", ["70000", "-1", "0.5", '"3"'])
def test_a_matrix_read_in_pieces_keeps_every_value(read, in_small_pieces, last):
    rows = "".join(f"GENE{i},{i // 10},7\n" for i in range(5000))
    found = read(f"gene,a,b\n{rows}last,{last},7\n__ambiguous,1,1\n")
    assert found.values[0].tolist() == [i // 10 for i in range(5000)] + [float(last.strip('"'))]
    assert found.values.dtype == np.float32 and found.values.flags.c_contiguous
