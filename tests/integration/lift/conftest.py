import pytest

from tests.support.model import ScriptedModel


@pytest.fixture
def model(monkeypatch, _clean_environment):
    """The benchmark finds it as it would find a provider."""
    with ScriptedModel() as scripted:
        monkeypatch.setenv("OPENAI_BASE_URL", scripted.url)
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")
        yield scripted


@pytest.fixture
def servers(monkeypatch, postgres, kafka):
    """Keeps the benchmark from starting a Postgres and a Kafka of its own."""
    monkeypatch.setenv("SEASONED_TEST_DATABASE_URL", postgres.url)
    monkeypatch.setenv("SEASONED_TEST_KAFKA_BOOTSTRAP", kafka.bootstrap)
