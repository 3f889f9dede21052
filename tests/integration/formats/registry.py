"""A Schema Registry on loopback, with TLS and basic auth, that a test can take down."""

import json
import ssl
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import fastavro

from tests.support.secure import certificate

USER, PASSWORD = "reader", "correct-horse"


class Registry:
    def __init__(self, folder):
        self.cert_file, self._key_file = certificate(folder)
        self.entries = {}
        self.asked = []
        self.down = False

    @property
    def settings(self):
        return {
            "schema_registry_url": f"https://127.0.0.1:{self._server.server_port}/registry",
            "schema_registry_username": USER,
            "schema_registry_password": PASSWORD,
            "schema_registry_ca_file": self.cert_file,
        }

    def framed(self, id, schema, record):
        """Register the schema, and write the record as Confluent's serializer does."""
        self.entries.setdefault(f"schemas/ids/{id}", {"schema": json.dumps(schema)})
        value = BytesIO()
        fastavro.schemaless_writer(value, schema, record)
        return b"\0" + id.to_bytes(4) + value.getvalue()

    def _answer(self, path, authorization):
        self.asked.append(path)
        if self.down:
            return 503, {}
        if authorization != "Basic " + b64encode(f"{USER}:{PASSWORD}".encode()).decode():
            return 401, {"error_code": 401, "message": "Unauthorized"}
        if not path.startswith("/registry/"):
            return 404, {"error_code": 404, "message": "HTTP 404 Not Found"}
        path = path.removeprefix("/registry/")
        entry = self.entries.get(path) or self.entries.get(path.partition("?")[0])
        return (200, entry) if entry else (404, {"error_code": 40403, "message": "not found"})

    def __enter__(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, body = answer(self.path, self.headers["Authorization"])
                self.send_response(status)
                self.send_header("Content-Length", str(len(text := json.dumps(body))))
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.cert_file, self._key_file)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
