"""A stand-in for the kubelet's log endpoint, on loopback. The real API server fetches pods' logs from it."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.live import add_node, remove_nodes


class Kubelet:
    """`log` gets a pod's name, a container's and the query, and yields the log's pieces."""

    node = "loopback"

    def __init__(self, server):
        self.log = lambda pod, container, query: [f"{pod}/{container} {query}\n".encode()]
        self.server = server
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.http.kubelet = self
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(server.folder / "tls.crt", server.folder / "tls.key")
        self.http.socket = context.wrap_socket(self.http.socket, server_side=True)
        endpoints = {"kubeletEndpoint": {"Port": self.http.server_port}}
        add_node(
            server, self.node, {}, addresses=[{"type": "InternalIP", "address": "127.0.0.1"}], daemonEndpoints=endpoints
        )

    def __enter__(self):
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        remove_nodes(self.server)
        self.http.shutdown()
        self.http.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        url = urlsplit(self.path)
        *_, pod, container = url.path.split("/")
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()
        for piece in self.server.kubelet.log(pod, container, dict(parse_qsl(url.query))):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass
