import pytest
from hypothesis import settings

settings.register_profile("fixed", derandomize=True, deadline=None, database=None)
settings.load_profile("fixed")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore::PendingDeprecationWarning:rioxarray")
    config.addinivalue_line("filterwarnings", "error::mulbul.Note")
    # The tests' hazards mostly cover the whole map.
    config.addinivalue_line("filterwarnings", "ignore:the hazard reaches these exits:mulbul.Note")
    config.addinivalue_line("filterwarnings", "error::RuntimeWarning:mulbul")
