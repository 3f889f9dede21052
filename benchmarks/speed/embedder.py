"""The default embedding model, with nothing of the product around it."""

from seasoned.recall.models import OnnxModel
from seasoned.settings import Settings

EMBEDDER = Settings.model_fields["embedder"].default


def bare_embedder():
    """A function from a text to its vector, which runs on the caller's thread."""
    model = OnnxModel(EMBEDDER)
    return lambda text: model._run_all([text])[0]
