"""A web server for a folder that misbehaves, or damages something, in the middle of a run.

Its plan is a JSON object. From request number `after` on it shows the `fault`, for `lasting`
requests if that is given. Just before that request it deletes the folder `delete`, overwrites or
empties the files in `scribble` or `truncate`, or kills the process whose id is in the file `kill`.
Every request waits `delay` seconds.
"""

import itertools
import json
import os
import shutil
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

folder, port, plan = Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3])
numbers = itertools.count()


def files_in(key):
    return [f for f in Path(plan[key]).rglob("*") if f.is_file()] if key in plan else []


def do_damage():
    if "delete" in plan:
        shutil.rmtree(plan["delete"])
    for file in files_in("scribble"):
        with file.open("r+b") as opened:
            opened.write(b"\xa5" * file.stat().st_size)
    for file in files_in("truncate"):
        os.truncate(file, 7)
    if "kill" in plan:
        os.kill(int(Path(plan["kill"]).read_text()), signal.SIGKILL)
    if plan.get("fault") == "down":
        os._exit(0)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        late = next(numbers) - plan.get("after", 0)
        if late == 0:
            do_damage()
        fault = plan.get("fault") if 0 <= late < plan.get("lasting", late + 1) else None
        time.sleep(600 if fault == "silent" else plan.get("delay", 0))
        first, last = (int(n) for n in self.headers["Range"].removeprefix("bytes=").split("-"))
        with (folder / self.path[1:]).open("rb") as file:
            size = file.seek(0, os.SEEK_END) + (fault == "resized")
            first += fault == "shifted"
            file.seek(first)
            body = file.read(last + 1 - first)
        body = {"short": body[:-1], "changed": body[::-1]}.get(fault, body)
        self.send_response({"busy": 503, "removed": 404}.get(fault, 206))
        self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{size}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-1] if fault == "cut" else body)
        self.close_connection = fault == "cut"

    def log_message(self, *_):
        pass


class QuietServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, *_):
        pass


QuietServer(("127.0.0.1", port), Handler).serve_forever()
