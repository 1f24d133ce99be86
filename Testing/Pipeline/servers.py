"""Servers on free loopback ports, each of which ends with its `with` block."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

NGINX = """
daemon off; master_process off; pid {scratch}/pid; error_log {scratch}/errors;
events {{ worker_connections 1024; }}
http {{
  client_body_temp_path {scratch}; proxy_temp_path {scratch}; fastcgi_temp_path {scratch};
  uwsgi_temp_path {scratch}; scgi_temp_path {scratch};
  log_format brief '$connection $status $body_bytes_sent $request_uri';
  access_log {scratch}/requests brief;
  server {{ listen 127.0.0.1:{port} {listen}; root "{folder}"; {extra} }}
}}
"""


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    scheme: str = "http"
    log: Path | None = None

    def url(self, name=""):
        return f"{self.scheme}://127.0.0.1:{self.port}/{name}"

    def take_requests(self):
        """Connection, status, bytes and path of those since the last call."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return [line.split(" ", 3) for line in lines]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name):
    found = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    assert found, f"the tests need {name}"
    return found


@contextmanager
def running(command, port, **details):
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None and time.monotonic() < deadline, command
                time.sleep(0.01)
            yield Server(process, port, **details)
        finally:
            process.kill()


def nginx(folder, extra="", tls=False):
    port = free_port()
    scratch = Path(folder, f"nginx-{port}")
    scratch.mkdir()
    listen = "ssl http2" if tls else ""
    settings = NGINX.format(folder=folder, scratch=scratch, port=port, listen=listen, extra=extra)
    (scratch / "conf").write_text(settings)
    command = [program("nginx"), "-e", scratch / "errors", "-c", scratch / "conf"]
    return running(command, port, scheme="https" if tls else "http", log=scratch / "requests")


def self_signed(folder):
    key, certificate = Path(folder, "key.pem"), Path(folder, "certificate.pem")
    names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    command = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, *files]
    subprocess.run(command, check=True, capture_output=True)
    return key, certificate


def redis(folder, *options):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--dir", folder]
    return running([*command, "--save", "", *options], port, scheme="redis")


def faulty_origin(folder, **plan):
    """See faulty_origin.py for the plan."""
    port = free_port()
    script = Path(__file__).with_name("faulty_origin.py")
    command = [program("python3"), script, folder, port, json.dumps(plan, default=str)]
    return running(command, port)
