import asyncio

import pytest

from seasoned.recall.embedder import load_embedder
from seasoned.settings import Settings


@pytest.fixture(scope="session")
def embedder():
    """The default model. The first run downloads it."""
    return asyncio.run(load_embedder(Settings(embedder=Settings.model_fields["embedder"].default)))
