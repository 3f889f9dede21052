"""Apache Kafka's jars from Maven Central, and a Java that runs them."""

import os
import re
import shutil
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
    home = _java_home() or from_conda_forge("openjdk-21", "openjdk 21.*") / "lib/jvm"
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


def _copy_jars(java_home: Path, jars: Path, log: Path) -> None:
    maven = shutil.which("mvn") or from_conda_forge("maven-3", "maven 3.*") / "bin/mvn"
    # A repository of its own: Maven remembers failed downloads, and would not try them again.
    with TemporaryDirectory(dir=jars) as work:
        Path(work, "pom.xml").write_text(_POM)
        options = [f"-Dmaven.repo.local={work}/repository", f"-DoutputDirectory={jars}"]
        Process(
            "Fetching Kafka with Maven",
            [maven, "--batch-mode", "--strict-checksums", *options, _COPY],
            log,
            env=os.environ | {"JAVA_HOME": str(java_home)},
            cwd=work,
        ).finish()
