"""The use cases that the routes and the recall topic hand over to."""

import asyncio

from aiokafka import AIOKafkaProducer

from seasoned.learning.context import Context
from seasoned.learning.embedding import Embedding
from seasoned.learning.judging import Judges
from seasoned.learning.learner import Learner
from seasoned.learning.recalling import Recaller


class Parts:
    def __init__(self, context: Context, judges: Judges, producer: AIOKafkaProducer) -> None:
        self.context = context
        self.pool = context.database.pool
        self.judges = judges
        self.producer = producer
        self.embedding = Embedding(context)
        self.recaller = Recaller(context, self.embedding)
        self.learner = Learner(context, judges, patient=False)
        self.jobs: set[asyncio.Task[None]] = set()
