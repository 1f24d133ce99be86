"""A web server for a folder that misbehaves, or damages something, in the middle of a run.

Its plan is a JSON object. From request number `after` on it shows the `fault`, for `lasting`
requests if that is given. Just before that request it deletes the folder `delete`, overwrites or
empties the files in `scribble` or `truncate`, or kills the process whose id is in the file `kill`.
Every request waits `delay` seconds.

It answers `refusal`, by default 503, to more than `at_once` requests at a time. It answers 429,
with any `retry_after`, for `closed_for` seconds from request `after` on. It sends at most
`most_bytes` of a range, and with `unsized` it never says a file's size. Each status goes
to the file `log`, and each fault that it shows to the file `fault_log`.
"""

import itertools
import json
import os
import shutil
import signal
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

folder, port, plan = Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3])
numbers = itertools.count()
places = threading.Semaphore(plan.get("at_once", 1024))


def files_in(key):
    return [f for f in Path(plan[key]).rglob("*") if f.is_file()] if key in plan else []


def do_damage():
    plan["opens_at"] = time.monotonic() + plan.get("closed_for", 0)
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
        if fault and "fault_log" in plan:
            with open(plan["fault_log"], "a") as log:
                log.write(f"{fault}\n")
        if time.monotonic() < plan.get("opens_at", 0):
            return self.answer(429, {"Retry-After": plan.get("retry_after")})
        if not places.acquire(blocking=False):
            return self.answer(plan.get("refusal", 503), {})
        time.sleep(600 if fault == "silent" else plan.get("delay", 0))
        places.release()
        return self.send_range(fault)

    def send_range(self, fault):
        first, last = (int(n) for n in self.headers["Range"].removeprefix("bytes=").split("-"))
        with (folder / self.path[1:]).open("rb") as file:
            size = file.seek(0, os.SEEK_END) + (fault == "resized")
            first += fault == "shifted"
            file.seek(first)
            body = file.read(min(last + 1 - first, plan.get("most_bytes", size)))
        if not body and plan.get("unsized"):
            return self.answer(416, {})
        body = {"short": body[:-1], "changed": body[::-1]}.get(fault, body)
        sent = f"bytes {first}-{first + len(body) - 1}/{'*' if plan.get('unsized') else size}"
        self.close_connection = fault == "cut"
        return self.answer(
            {"busy": 503, "removed": 404}.get(fault, 206), {"Content-Range": sent}, body
        )

    def answer(self, status, headers, body=b""):
        if "log" in plan:
            with open(plan["log"], "a") as log:
                log.write(f"{status}\n")
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:-1] if self.close_connection else body)

    def log_message(self, *_):
        pass


class QuietServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, *_):
        pass


QuietServer(("127.0.0.1", port), Handler).serve_forever()
