"""Makes `seasoned` a package whose modules are the light client's, in the folder beside it."""

from pathlib import Path

__path__ = [str(Path(__file__).with_name("seasoned_client"))]
