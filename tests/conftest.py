import pytest
from hypothesis import HealthCheck, settings

from confusion_tools import Runtime

# Seeded and untimed, so that a run fails only for a reason that will repeat.
settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def runtime():
    return Runtime()
