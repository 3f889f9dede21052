"""What tokens cost, from the roster or from the price list that genai-prices ships."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache

from seasoned.domain.providers import Price, Provider
from seasoned.judge.endpoints import endpoint_for

_MILLION = 1_000_000
_SAMPLE_TOKENS = 1000


def cost(
    model: str,
    prompt_tokens: int,
    completion_tokens: int,
    prices: Mapping[str, Price],
    *,
    cached_tokens: int = 0,
    providers: Sequence[Provider] = (),
) -> float | None:
    """US dollars, or None if no price is known. The tokens may be the sum of many calls.

    A model on a private server has only the price that the roster gives it.
    """
    name = model.lower()
    own = (price for pattern, price in prices.items() if fnmatchcase(name, pattern.lower()))
    price = next(own, None)
    if price is None and not endpoint_for(model, providers).is_private:
        price = _list_price(name)
    if price is None:
        return None
    cached = cached_tokens * (price.input if price.cached is None else price.cached)
    uncached = (prompt_tokens - cached_tokens) * price.input
    return (cached + uncached + completion_tokens * price.output) / _MILLION


@lru_cache(maxsize=256)
def _list_price(model: str) -> Price | None:
    """The rates of a short call, since a judge's prompt seldom reaches a long-context tier."""
    from genai_prices import Usage, calc_price  # slow to import

    fresh = Usage(input_tokens=_SAMPLE_TOKENS, output_tokens=_SAMPLE_TOKENS)
    cached = Usage(input_tokens=_SAMPLE_TOKENS, cache_read_tokens=_SAMPLE_TOKENS)
    scale = _MILLION // _SAMPLE_TOKENS
    # A gateway writes `vendor/model`.
    for provider, name in [("openrouter", model)] * ("/" in model) + [(None, model.split("/")[-1])]:
        with suppress(LookupError):
            call = calc_price(fresh, name, provider_id=provider)
            return Price(
                input=float(call.input_price * scale),
                output=float(call.output_price * scale),
                cached=float(calc_price(cached, name, provider_id=provider).input_price * scale),
            )
    return None
