import pytest

from inkwise.formats.splitting import split
from tests.formats.samples import by_size


@pytest.fixture
def split_twice(tmp_path):
    """Splits a file, given by path or as a name and bytes, and checks that a second run changes nothing."""

    def run(path, data=None, keep=None, ending=None):
        if data is not None:
            path = tmp_path / path
            path.write_bytes(data)
        once, twice = (tmp_path / f"{run}-{path.name}{ending or ''}" for run in ("once", "twice"))
        split(path, once, by_size, keep, force=True)
        if keep is None:
            split(once, twice, by_size, force=True)
            assert twice.read_bytes() == once.read_bytes()
        return once

    return run
