"""A real nginx, run from deploy/nginx.conf."""

import socket
import ssl
import subprocess
import urllib.error
import urllib.request

import trustme

from tests.support.programs import ROOT, program
from tests.support.server import free_port, until

DEPLOY = ROOT / "deploy"


def replaced(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def nginx(folder, site):
    """The command that runs a site's configuration with all of its files in `folder`."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    conf = folder / "nginx.conf"
    alone = f"daemon off; master_process off; pid {folder}/pid;"
    conf.write_text(f"{alone} events {{}} http {{ access_log off; {paths}\n{site} }}")
    return [program("nginx", "apt-get install nginx-light"), "-e", "stderr", "-c", conf]


class Proxy:
    """`with Proxy(folder, host, standby) as proxy:`. `changes` replace more of the file's text."""

    def __init__(self, folder, host, standby=None, changes=(), port=None):
        self.port, self.tls, authority = port or free_port(), ssl.create_default_context(), trustme.CA()
        self.url = f"https://127.0.0.1:{self.port}"
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            pem := folder / "site.pem"
        )
        authority.configure_trust(self.tls)
        changes = {
            "127.0.0.1:8080": f"127.0.0.1:{host.http_port}",
            **({"# server 127.0.0.1:8081": f"server 127.0.0.1:{standby.http_port}"} if standby else {}),
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/ssl/tablecast/fullchain.pem": pem,
            "/etc/ssl/tablecast/privkey.pem": pem,
            **dict(changes),
        }
        self._command = nginx(folder, replaced((DEPLOY / "nginx.conf").read_text(), changes))

    def __enter__(self):
        def listening():
            assert self._process.poll() is None, "nginx ended"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        self._process = subprocess.Popen(self._command)
        until(listening, "nginx to start")
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def ask(self, path, body=None, **headers):
        """The status and the headers of the answer."""
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=self.tls)
        )
        try:
            with opener.open(urllib.request.Request(self.url + path, body, headers), timeout=30) as response:
                return response.status, response.headers
        except urllib.error.HTTPError as error:
            return error.code, error.headers
