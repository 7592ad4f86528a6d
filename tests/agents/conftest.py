import pytest

from tests.providers import Providers


@pytest.fixture
def providers(settings):
    with Providers() as stand_in:
        settings.PROVIDERS = settings.PROVIDERS | stand_in.configured
        yield stand_in
