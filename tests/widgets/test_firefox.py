"""A smoke test in Firefox, driven over WebDriver BiDi."""

import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import closing

import pytest
import websocket

from tests.conftest import missing
from tests.widgets.driving import SWEEP, WIDGET


@pytest.fixture
def firefox(tmp_path):
    """A function that sends a command to a new Firefox, and returns its result."""
    path = (
        shutil.which("firefox-esr") or shutil.which("firefox") or missing("needs Firefox on PATH")
    )
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    options = ["--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port=0"]
    log, numbers = tmp_path / "log", itertools.count()
    with log.open("wb") as output:
        env = os.environ | {"HOME": str(tmp_path)}
        process = subprocess.Popen([path, *options], env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while "listening on " not in (said := log.read_text(encoding="utf-8")):
            assert process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.1)
        address = said.split("listening on ")[1].split()[0] + "/session"
        with closing(websocket.create_connection(address, 120, suppress_origin=True)) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
                reply = json.loads(socket.recv())
                assert reply["type"] == "success", reply
                return reply["result"]

            send("session.new", capabilities={})
            yield send
    finally:
        process.terminate()
        process.wait(60)


def test_a_page_from_the_disk_loads_its_runs_and_can_be_presented(firefox, published):
    tab = firefox("browsingContext.getTree")["contexts"][0]["context"]
    firefox("browsingContext.setViewport", context=tab, viewport={"width": 1280, "height": 720})
    url = f"{published.as_uri()}?the-sums.a=4&the-sums.b=2&present=the-sums"
    firefox("browsingContext.navigate", context=tab, url=url, wait="complete")

    def ask(function):
        code = f"""(async () => {{
          const widget = document.querySelector("{WIDGET}");
          do await new Promise((done) => setTimeout(done, 200)); while (widget.ariaBusy === "true");
          return JSON.stringify(await ({function})(widget));
        }})()"""
        done = firefox(
            "script.evaluate", expression=code, target={"context": tab}, awaitPromise=True
        )
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    right = [{"type": kind, "value": "\ue014"} for kind in ("keyDown", "keyUp")]
    assert ask("(w) => [w.offsetWidth, w.offsetHeight]") == [1280, 720]
    firefox(
        "input.performActions", context=tab, actions=[{"type": "key", "id": "k", "actions": right}]
    )
    assert ask("(w) => w.querySelector('.tw-status').innerText") == "4 2.0 30"
    assert ask("() => location.search.includes('the-sums.at=30')")
    assert ask(SWEEP) == []
