import pytest

from seasoned.domain.providers import Price, Provider
from seasoned.judge import cost


@pytest.fixture(autouse=True)
def hosted_by_default(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def test_a_known_model_has_a_list_price_under_a_gateways_name_too():
    dollars = cost("gpt-5.4-mini", 1_000_000, 100_000, {})
    assert 0.1 < dollars < 10
    assert cost("openai/GPT-5.4-mini", 1_000_000, 100_000, {}) == pytest.approx(dollars, rel=0.2)


@pytest.mark.parametrize("model", ["gpt-5.4", "claude-sonnet-4-5"])
def test_a_sum_of_calls_is_not_priced_as_one_long_prompt(model):
    assert cost(model, 10**9, 10**6, {}) == pytest.approx(cost(model, 1000, 1, {}) * 10**6)


def test_the_rosters_first_match_wins_and_an_unknown_model_has_no_price():
    prices = {"GPT-*": Price(input=0, output=0), "*": Price(input=2, output=10)}
    assert cost("gpt-5.4-mini", 1000, 1000, prices) == 0
    assert cost("our-own", 500_000, 100_000, prices) == 2
    assert cost("our-own", 1000, 1000, {}) is None


def test_cached_tokens_have_their_own_rate_where_one_is_known():
    prices = {"a": Price(input=2, output=10, cached=0.5), "b": Price(input=2, output=10)}
    assert cost("a", 3_000_000, 0, prices, cached_tokens=2_000_000) == 3
    assert cost("b", 3_000_000, 0, prices, cached_tokens=2_000_000) == 6
    whole = cost("gpt-5.4-mini", 1000, 0, {})
    assert cost("gpt-5.4-mini", 1000, 0, {}, cached_tokens=1000) == pytest.approx(whole / 10)


@pytest.mark.parametrize(
    "host",
    ["localhost:11434", "127.0.0.1", "[::1]:80", "10.2.0.4", "vllm", "vllm.ai.svc.cluster.local"],
)
def test_a_model_on_a_private_server_has_no_list_price(host, monkeypatch):
    model, url = "deepseek-chat", f"http://{host}/v1"
    hosted = [Provider(models="*", base_url="https://api.deepseek.com")]
    assert cost(model, 1000, 1000, {}, providers=[Provider(models="deep*", base_url=url)]) is None
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert cost(model, 1000, 1000, {}) is None
    assert cost(model, 1000, 1000, {}, providers=hosted) > 0
    assert cost(model, 10**6, 0, {"*": Price(input=1, output=1)}) == 1
