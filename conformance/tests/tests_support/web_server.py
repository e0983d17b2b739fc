"""A loopback server for the `--url` transport, whose behaviour each test sets."""

import contextlib
import datetime
import ipaddress
import json
import socketserver
import ssl
import threading
from http.server import BaseHTTPRequestHandler

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HELLO = {"protocol": 1, "implementation": {"name": "web"}, "profiles": {"threshold": {}}}
PATIENCE = 30
"""Seconds after which any wait in a test gives up."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    timeout = PATIENCE

    def do_POST(self):
        self.message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.voter = self.message["steps"][0]["votes"][0]["voter"] if "id" in self.message else None
        self.earlier = getattr(self, "earlier", -1) + 1
        with self.server.lock:
            self.server.voters.append(self.voter)
            self.number = len(self.server.voters)
            self.server.seen.append((self.path, self.headers["Authorization"]))
        self.server.behave(self)

    def reply(self):
        if self.voter is None:
            return json.dumps(HELLO).encode()
        result = {"approve": 1, "voter": self.voter}
        return json.dumps({"id": self.message["id"], "results": [result]}).encode()

    def answer(self):
        self.send(200, self.reply())

    def drop(self):
        self.close_connection = True

    def hang(self):
        """Until the client hangs up."""
        self.rfile.read(1)
        self.drop()

    def send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 32

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        self.tls = tls
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}/kit"
        self.behave = Handler.answer
        self.single_threaded = False
        self.dripped_to_the_end = False
        self.lock = threading.Lock()
        self.voters, self.seen = [], []
        self.connections = 0
        self.closed = threading.Semaphore(0)

    def on(self, voter, behave):
        """Answers all but this voter's scenario as usual. `None` stands for `hello`."""
        self.behave = lambda handler: (behave if handler.voter == voter else Handler.answer)(
            handler
        )

    def process_request(self, request, address):
        self.connections += 1
        if self.single_threaded:
            self.process_request_thread(request, address)
        else:
            super().process_request(request, address)

    def finish_request(self, request, address):
        request.settimeout(PATIENCE)
        with (
            contextlib.suppress(OSError),
            self.tls.wrap_socket(request, server_side=True) if self.tls else request as sock,
        ):
            super().finish_request(sock, address)
        self.closed.release()


@contextlib.contextmanager
def serving(certificate=None):
    """Serves HTTPS if it is given a path, to which it writes a new certificate."""
    with Server(certificate and _tls(certificate)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _tls(path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=loopback")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, pkcs8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
