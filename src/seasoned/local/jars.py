"""Apache Kafka's jars from Maven Central, and a Java that runs them."""

import os
import re
import shutil
import ssl
import struct
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from seasoned.local.fetching import fetched, from_conda_forge
from seasoned.local.process import Process

KAFKA_VERSION = "4.4.0"
_OLDEST_JAVA = 17
_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>seasoned</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>"""


def java_command() -> list[str]:
    """`java`, with Kafka on its class path."""
    home = _java_home() or _conda_java() / "lib/jvm"
    jars = fetched(f"kafka-{KAFKA_VERSION}", lambda jars, log: _copy_jars(home, jars, log))
    return [f"{home}/bin/java", "-cp", f"{jars}/*"]


def _java_home() -> Path | None:
    """The machine's own Java, if it is new enough."""
    if not (java := shutil.which("java")):
        return None
    asked = [java, "-XshowSettings:properties", "-version"]
    said = subprocess.run(asked, capture_output=True, text=True, errors="replace").stderr
    version = re.search(r"java\.specification\.version = (\d+)", said)
    home = re.search(r"java\.home = (.+)", said)
    return Path(home[1]) if home and version and int(version[1]) >= _OLDEST_JAVA else None


def _conda_java() -> Path:
    return from_conda_forge("java-21", "openjdk 21.*", "maven 3.*")


def _copy_jars(java_home: Path, jars: Path, log: Path) -> None:
    maven = shutil.which("mvn") or _conda_java() / "bin/mvn"
    # A repository of its own: Maven remembers failed downloads, and would not try them again.
    with TemporaryDirectory(dir=jars) as work:
        Path(work, "pom.xml").write_text(_POM)
        options = [f"-Dmaven.repo.local={work}/repository", f"-DoutputDirectory={jars}"]
        env = os.environ | {"JAVA_HOME": str(java_home)}
        if java_home != _java_home() and _write_trust_store(Path(work, "trusted.jks")):
            env["MAVEN_OPTS"] = (
                f"-Djavax.net.ssl.trustStore=trusted.jks {env.get('MAVEN_OPTS', '')}"
            )
        Process(
            "Fetching Kafka with Maven",
            [maven, "--batch-mode", "--strict-checksums", *options, _COPY],
            log,
            env=env,
            cwd=work,
        ).finish()


def _write_trust_store(file: Path) -> bool:
    """The machine's certificate authorities, as a Java key store.

    A fetched Java knows only the public ones, and so would refuse a company's proxy.
    """
    certificates = ssl.create_default_context().get_ca_certs(binary_form=True)
    entries = (
        struct.pack(">IH8sQH5sI", 2, 8, b"%08d" % number, 0, 5, b"X.509", len(der)) + der
        for number, der in enumerate(certificates)
    )
    file.write_bytes(struct.pack(">III", 0xFEEDFEED, 2, len(certificates)) + b"".join(entries))
    return bool(certificates)
