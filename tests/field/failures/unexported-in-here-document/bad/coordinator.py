import argparse
import random
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--port", type=int, required=True)
parser.add_argument("--rollouts", type=Path, required=True)
args = parser.parse_args()
shards = sorted(args.rollouts.glob("*.pt"))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(str(random.choice(shards)).encode())


ThreadingHTTPServer(("", args.port), Handler).serve_forever()
