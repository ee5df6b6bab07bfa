"""One browser for all the tests: Chromium, or Firefox with INKWISE_TEST_BROWSER=firefox."""

import os

import pytest

from benchmarks import rig

IN_FIREFOX = os.environ.get("INKWISE_TEST_BROWSER") == "firefox"

# A busy machine would hold the pointer still at the end of any stroke.
NO_HOLDING = """try { localStorage.inkwise ??= '{"holdToSnap": false}' } catch {}"""


@pytest.fixture(scope="package")
def browser():
    pytest.importorskip("playwright.sync_api").expect.set_options(timeout=60_000)
    if not (rig.FIREFOX if IN_FIREFOX else rig.CHROMIUM):
        pytest.skip("needs the browser on PATH")
    with rig.firefox() if IN_FIREFOX else rig.chromium() as running:
        yield running


@pytest.fixture
def window():
    return {"viewport": {"width": 1000, "height": 640}}


@pytest.fixture
def page(browser, window):
    context = browser.new_context(**window)
    context.add_init_script(NO_HOLDING)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    yield context.new_page()
    context.close()
    # Firefox counts it as an error that a service which has been stopped cannot be reached.
    assert not [fault for fault in faults if "establish a connection" not in fault.message]


@pytest.fixture
def canvas(page, server):
    return rig.Canvas(page, server.url)
