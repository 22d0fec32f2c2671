import subprocess
import sys


def test_listing_the_readers_imports_none_of_their_libraries():
    code = "import sys, genomix_io; genomix_io.genomix_readers(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"h5py", "rdata", "arro3", "scipy", "pandas"} & set(modules)
