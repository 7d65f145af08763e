"""A real reverse proxy on loopback, which can be stopped to drop every connection."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from arena.web.server import LOOPBACK, listen

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {{
        listen {host}:{port};
        location {prefix} {{ proxy_pass http://{upstream}/; {directives} }}
    }}
}}
"""


class Proxy:
    """nginx in front of the server at `url`, under the path `prefix`. All else is nginx's default."""

    def __init__(self, url, folder, prefix="/", directives=""):
        if NGINX is None:
            pytest.skip("nginx is not on PATH")
        with listen() as free:
            self.port = free.getsockname()[1]
        self.folder, self.upstream = folder / "nginx", urlsplit(url).netloc
        self.root = f"http://{LOOPBACK}:{self.port}{prefix}"
        self.url = self.through(url)
        self.folder.mkdir()
        values = {"port": self.port, "prefix": prefix, "upstream": self.upstream, "directives": directives}
        (self.folder / "nginx.conf").write_text(CONFIG.format(host=LOOPBACK, **values))

    def through(self, url):
        return url.replace(f"http://{self.upstream}/", self.root)

    def __enter__(self):
        self.process = subprocess.Popen([NGINX, "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"])
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self.port)) == 0:
                    return self
            time.sleep(0.02)
        raise RuntimeError((self.folder / "error.log").read_text())

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def down(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()
