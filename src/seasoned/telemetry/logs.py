"""Structlog for Seasoned and its libraries: JSON in production, readable on a terminal."""

import logging
import sys
import traceback

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from seasoned.settings import Settings


def _without_message(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """An exception's message may quote an event, so only its type and its frames are logged."""
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        frames = "".join(traceback.format_tb(error.__traceback__))
        event["exception"] = f"{frames}{type(error).__name__}"
    return event


def _without_objects(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """Below its first line, asyncio prints a failed task with its exception's message."""
    if event["logger"] == "asyncio":
        event["event"] = event["event"].partition("\n")[0].partition("(")[0]
    return event


def configure(settings: Settings, *, libraries: int = logging.WARNING) -> None:
    """Libraries never log below `libraries`: their debug lines hold whole messages."""
    readable = settings.log_format == "console" or (
        settings.log_format == "auto" and sys.stderr.isatty()
    )
    shared: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("%H:%M:%S" if readable else "iso"),
        _without_message,
    ]
    renderer: Processor = (
        structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty())
        if readable
        else structlog.processors.JSONRenderer()
    )
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    structlog.configure(
        processors=[*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )
    handler = logging.StreamHandler()
    handler.setLevel(max(level, libraries))
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=renderer,
            foreign_pre_chain=[structlog.stdlib.add_logger_name, _without_objects, *shared],
        )
    )
    logging.basicConfig(handlers=[handler], level=max(level, libraries), force=True)
    logging.captureWarnings(True)
