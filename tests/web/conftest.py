import pytest

from benchmarks.rig import Server


@pytest.fixture(scope="session")
def server():
    """It has no reader, so that no word changes behind a test's back."""
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def reading_server(reader_file):
    with Server("--reader", reader_file) as running:
        yield running


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    """An index of two drawings."""
    import numpy as np

    from inkwise.knowledge.edgel import Tagged, build_index

    folder = tmp_path_factory.mktemp("index") / "drawings"
    crate = np.array([(0, 0), (90, 0), (90, 60), (0, 60), (0, 0)], float)
    tent = np.array([(0, 90), (50, 0), (100, 90), (0, 90)], float)
    build_index([Tagged([crate], ("crate",)), Tagged([tent], ("tent",))], folder)
    return folder
