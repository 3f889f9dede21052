"""The `SEASONED_*` variables."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, FilePath, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from seasoned.domain.errors import SeasonedError, describe
from seasoned.domain.fields import AnyCase

_Upper = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
_Prefix = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,80}$")]
_Port = Annotated[int, Field(ge=0, le=65535)]
_Url = Annotated[str, Field(pattern=r"^https?://\S+$")]
_Mechanism = Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "AWS_MSK_IAM"]


class KafkaSettings(BaseSettings):
    """How to reach Kafka, and what the topics are called."""

    model_config = SettingsConfigDict(
        env_prefix="SEASONED_", env_ignore_empty=True, hide_input_in_errors=True
    )

    kafka_bootstrap: str = Field("localhost:9092", pattern=r"^[^\s,/]+(,[^\s,/]+)*$")
    kafka_security_protocol: Annotated[
        Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], _Upper
    ] = "PLAINTEXT"
    kafka_sasl_mechanism: Annotated[_Mechanism, _Upper] = "PLAIN"
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_oauth_token_url: _Url | None = None
    kafka_oauth_scope: str | None = None
    kafka_oauth_token_file: FilePath | None = None
    kafka_oauth_extensions: str | None = Field(
        None, pattern=r"^\s*[A-Za-z]+=[!-+\--~]+\s*(,\s*[A-Za-z]+=[!-+\--~]+\s*)*$"
    )
    kafka_aws_region: str | None = None
    kafka_ca_file: FilePath | None = None
    kafka_cert_file: FilePath | None = None
    kafka_key_file: FilePath | None = None
    kafka_group: _Prefix = "seasoned"
    kafka_partitions: int = Field(6, ge=1)
    kafka_replication: int | None = Field(None, ge=1)
    mesh_prefix: _Prefix = "mesh"
    experience_prefix: _Prefix = "experience"

    @model_validator(mode="after")
    def _sasl_has_credentials(self) -> Self:
        mechanism, protocol = self.kafka_sasl_mechanism, self.kafka_security_protocol
        if mechanism == "AWS_MSK_IAM":
            if protocol != "SASL_SSL":
                raise ValueError("AWS_MSK_IAM needs SEASONED_KAFKA_SECURITY_PROTOCOL=SASL_SSL")
            return self
        if mechanism == "OAUTHBEARER":
            if not protocol.startswith("SASL"):
                raise ValueError("OAUTHBEARER needs SEASONED_KAFKA_SECURITY_PROTOCOL=SASL_SSL")
            if bool(self.kafka_oauth_token_url) == bool(self.kafka_oauth_token_file):
                raise ValueError(
                    "OAUTHBEARER needs either SEASONED_KAFKA_OAUTH_TOKEN_URL "
                    "or SEASONED_KAFKA_OAUTH_TOKEN_FILE"
                )
            if self.kafka_oauth_token_file:
                return self
        if protocol.startswith("SASL") and not (self.kafka_username and self.kafka_password):
            raise ValueError("SASL needs SEASONED_KAFKA_USERNAME and SEASONED_KAFKA_PASSWORD")
        return self


class Settings(KafkaSettings):
    """Everything that the worker, the query service and the commands can be told."""

    database_url: SecretStr | None = None
    database_pool: int = Field(10, ge=2)
    database_statement_cache: int = Field(100, ge=0)
    config: Path | None = None

    url: _Url = "http://localhost:8080"
    token: SecretStr | None = None
    host: str = "127.0.0.1"
    port: _Port = 8080
    worker_port: _Port | None = None
    rate_limit: int = Field(1000, ge=1, description="Requests a second for each token.")
    reply_topics: dict[str, list[str]] = Field({}, description="Topic to the tenants it may serve.")

    judge_concurrency: int = Field(64, ge=1)
    judge_timeout: float = Field(60, gt=0)

    embedder: str = Field(
        "Xenova/all-MiniLM-L6-v2", description="A Hugging Face model, a folder, or `none`."
    )
    embedder_url: _Url | None = None
    embedder_key: SecretStr | None = None
    embedder_query_prefix: str = Field("", description="Put before a query, such as `query:`.")
    embedder_document_prefix: str = Field("", description="Put before each lesson and case.")

    schema_registry_url: _Url | None = None
    schema_registry_username: str | None = None
    schema_registry_password: SecretStr | None = None
    schema_registry_ca_file: FilePath | None = None
    schema_registry_cert_file: FilePath | None = None
    schema_registry_key_file: FilePath | None = None

    log_format: Annotated[Literal["auto", "json", "console"], AnyCase] = "auto"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"


S = TypeVar("S", bound=KafkaSettings)


def load(model: type[S], **overrides: Any) -> S:
    """Read the environment. A wrong value is reported under its variable's name."""
    try:
        return model(**overrides)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        if not problem["loc"]:
            raise SeasonedError(describe(error)) from None
        raise SeasonedError(
            f"SEASONED_{problem['loc'][0]}".upper() + f": {problem['msg']}"
        ) from None
    except SettingsError:
        raise SeasonedError("SEASONED_REPLY_TOPICS: should be a JSON object") from None
