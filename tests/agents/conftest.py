import pytest
from agents.peers import PACK, announced_url, started
from support import SAMPLES

from confusion_tools import Runtime


@pytest.fixture(scope="package")
def packed():
    """The runtime that the servers here have."""
    return Runtime([SAMPLES], [PACK])


@pytest.fixture(scope="package")
def url():
    with started("--http", "0") as process:
        yield announced_url(process)
