"""Using the widgets in a browser as a reader would. The benchmark shares this."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

WIDGET = "[data-teachal-widget]"
TEACHAL = [sys.executable, "-c", "from teachal_lib.cli import main; main()"]
PAGES = ["candidate_set", "bounds", "self_improvement", "label_and_seed", "query_game"]


# Defines set(input, position), which moves a control and waits for its picture.
SET = """const set = async (input, position) => {
  input.value = position;
  input.dispatchEvent(new Event("input"));
  while (widget.ariaBusy === "true") await new Promise((done) => setTimeout(done));
};
const last = (input) => Number(input.max ?? input.length - 1);"""
# Moves each pair of controls to opposite ends and back, and looks at every state on the way.
SWEEP = f"""async (widget) => {{
  {SET}
  const all = (selector) => [...widget.querySelectorAll(selector)];
  const faults = [], inputs = all("label:not([hidden]) [name]").filter((input) => input.name);
  const look = (where) => {{
    const words = all(".tw-status, .tw-picture").map((node) => node.innerHTML).join();
    if (/NaN|undefined|Infinity|\\b(null|nan|inf)\\b/.test(words))
      faults.push(`no number: ${{where}}`);
    if (widget.querySelector(".tw-note").innerText) faults.push(`a note: ${{where}}`);
    for (const plot of widget.querySelectorAll(".tw-plot > svg > svg"))
      if (!plot.querySelector("path, polygon, polyline")) faults.push(`blank: ${{where}}`);
    if (innerWidth > 1000 && Math.max(widget.offsetHeight, widget.scrollHeight) > innerHeight)
      faults.push(`too tall: ${{where}}`);
    if (widget.scrollWidth > innerWidth) faults.push(`too wide: ${{where}}`);
  }};
  look("opening");
  for (const [i, first] of inputs.entries()) {{
    if (first.type === "range" && first.name !== "at" && last(first) < 4)
      faults.push(`few stops: ${{first.name}}`);
    for (const second of inputs.slice(i + 1)) {{
      const before = inputs.map((input) => input.value);
      const far = (input) => (Number(input.value) > last(input) / 2 ? 0 : last(input));
      const wanted = inputs.map((one) => ([first, second].includes(one) ? far(one) : +one.value));
      for (const input of [first, second]) await set(input, far(input));
      look(`${{first.name}} and ${{second.name}}`);
      inputs.forEach((input, k) => input.name === "at" || Number(input.value) === wanted[k]
        || faults.push(`${{first.name}} and ${{second.name}} reset ${{input.name}}`));
      for (const input of [first, second]) await set(input, before[inputs.indexOf(input)]);
    }}
  }}
  return faults;
}}"""


def ready(widget):
    """Wait until the picture is that of the controls."""
    expect(widget).to_have_attribute("aria-busy", "false", timeout=60_000)
    return widget


def picture(widget):
    """The markup of the panels alone, so that a changed caption does not count as a change."""
    panels = "w.querySelectorAll('.tw-plot, .tw-code, .tw-table')"
    return ready(widget).evaluate(f"w => [...{panels}].map((p) => p.innerHTML).join()")


def caption(widget):
    return ready(widget).get_by_role("status").inner_text().strip()


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).press("Enter")


def move_every_control(widget):
    """From the opening state, move each control by keyboard. Return the controls' labels."""
    opening, labels = picture(widget), []
    for control in widget.locator("input:visible, select:visible").all():
        before = control.input_value()
        control.press("Home")
        if control.input_value() == before:
            control.press("End")
        labels.append(control.get_attribute("aria-label"))
        assert picture(widget) != opening, f"{labels[-1]} changes nothing"
        press(widget, "Reset")
        assert picture(widget) == opening, f"Reset does not undo {labels[-1]}"
    return labels


@contextmanager
def jupyter_lab(folder):
    """Run `teachal lab` on a fresh copy of the book. Yield a function from page to address."""
    subprocess.run([*TEACHAL, "init", folder / "book"], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port, token = spare.getsockname()[1], secrets.token_hex()
    private = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser", f"--port={port}"]
    log = folder / "lab.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [*TEACHAL, "lab", *options, "--ServerApp.port_retries=0"],
            cwd=folder / "book",
            env=os.environ | private | {"JUPYTER_TOKEN": token},
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (said := log.read_text(encoding="utf-8")):
            assert server.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.2)
        home = f"http://127.0.0.1:{port}/lab/tree/notebooks/explore"
        yield lambda name: f"{home}/{name}.ipynb?reset&token={token}"
    finally:
        server.terminate()
        server.wait(60)


def run_notebook(tab, address):
    """Open an explore page in JupyterLab and run it. Return its widget, once that is live."""
    tab.set_default_timeout(120_000)
    tab.goto(address)
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    tab.wait_for_function(f"{kernel}?.status === 'idle'")
    tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(tab.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    widget = tab.locator(WIDGET).first
    expect(widget).to_have_attribute("data-live", "", timeout=120_000)
    widget.scroll_into_view_if_needed()
    return ready(widget)
