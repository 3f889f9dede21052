"""Kafka on bare aiokafka: connections, topics, and events in and out."""
