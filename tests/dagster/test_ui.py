"""The real `mega-brain ui`, on loopback."""

import json
import signal
import socket
import subprocess
import sys
import urllib.request
from contextlib import suppress

import psutil

from mega_brain_dagster.documents.pages import reader_address
from mega_brain_dagster.web.server import serve_beside
from tests.faults.commands import until
from tests.support import cli, free_port


def assets_at(port):
    query = json.dumps({"query": "{ assetNodes { id } }"}).encode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", query, {"Content-Type": "application/json"})
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)["data"]["assetNodes"]
    return []


def test_the_ui_sets_up_the_home_of_its_flag_and_stops_on_sigterm(home, tmp_path):
    (tmp_path / ".env").write_text(f"MEGA_BRAIN_HOME={tmp_path / 'other'}\nDELEGATE_COLOUR=green\n")
    port, reader_port = free_port(), free_port()
    ports = ["--port", str(port), "--reader-port", str(reader_port)]
    ui = subprocess.Popen(
        [sys.executable, "-m", "mega_brain_dagster", "ui", "--home", home.root, *ports],
        cwd=tmp_path,
        # As a shell starts a command in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
    )
    family = [psutil.Process(ui.pid)]
    try:
        until(lambda: assets_at(port) or ui.poll() is not None, "the UI serves the assets")
        family += family[0].children(recursive=True)
        servers = [child.environ() for child in family[1:] if "dagster_webserver" in child.cmdline()]
        assert [(env["MEGA_BRAIN_HOME"], env["DELEGATE_COLOUR"]) for env in servers] == [(str(home.root), "green")]
        assert "#  min_quotes: " in (home.config / "trigger_config.yaml").read_text()
        reader = f"http://127.0.0.1:{reader_port}"
        assert reader_address(home) == reader
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(reader) as response:
            assert str(home.inbox) in response.read().decode()
        [serving] = [child for child in family[1:] if "mega_brain_dagster.web" in child.cmdline()]
        ui.terminate()
        assert ui.wait(120) == 0
        until(lambda: not serving.is_running() or serving.status() == psutil.STATUS_ZOMBIE, "the reader stops too")
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    assert not (tmp_path / "other").exists()


def test_the_ui_stops_where_its_port_is_taken(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("ui", "--port", port, expect=1)
    assert f"Dagster cannot use port {port}" in result.stderr and "http://" not in result.stderr


def test_the_reader_is_started_without_passing_a_socket_which_windows_refuses(home, monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: started.append((command, options)))
    serve_beside(home, 3051, {}, private=False)
    [(command, options)] = started
    assert command[-2:] == [str(home.root), "3051"] and options.keys() == {"stdin", "env"}
