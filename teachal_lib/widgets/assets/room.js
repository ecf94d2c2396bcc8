// For the lecture room: the state in the address, and a widget that fills the screen.

// A widget's entries in the page's query, such as ?bounds.size=64&bounds.at=4000&present=bounds.
function address(name) {
  const stem = plain(name).toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "widget";
  let id = stem, timer, latest;
  for (let n = 2; document.querySelector(`[data-teachal-id="${id}"]`); n++) id = `${stem}-${n}`;
  const ours = (key) => key.startsWith(`${id}.`);
  // JupyterLab's address is its own, and that of an inline frame cannot change.
  const writable = /^(file|https?):$/.test(location.protocol) && !document.querySelector("#jupyter-config-data");
  const flush = () => {
    const [url, { state, presenting }] = [new URL(location), latest];
    const query = url.searchParams;
    for (const key of [...query.keys()].filter(ours)) query.delete(key);
    for (const [key, value] of state) query.set(`${id}.${key}`, value);
    if (presenting) query.set("present", id);
    else query.delete("present", id);
    url.search = String(query).replaceAll("%2C", ",");
    history.replaceState(history.state, "", url);
    timer = null;
  };
  return {
    id,
    read() {
      const query = new URLSearchParams(location.search);
      const state = [...query].filter(([key]) => ours(key)).map(([key, value]) => [key.slice(id.length + 1), value]);
      return { state: new Map(state), presenting: query.get("present") === id };
    },
    write(state, presenting) {
      latest = { state, presenting };
      if (writable) timer ??= setTimeout(flush, 60); // browsers refuse more than 20 changes a second
    },
  };
}

// A popover lies above everything, whatever its ancestors clip or transform.
function presenter(root, changed) {
  const set = (on) => {
    if (on === stage.on) return;
    stage.on = on;
    root.popover = on ? "manual" : null;
    if (on) root.showPopover();
    root.classList.toggle("tw-present", on);
    stage.node.textContent = on ? "Exit" : "Present";
    if (!on && document.fullscreenElement) document.exitFullscreen();
  };
  const toggle = (on) => {
    set(on);
    root.focus({ preventScroll: on });
    changed();
    // Where the browser refuses the whole screen, the widget still fills the window.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
  };
  document.addEventListener("fullscreenchange", () => stage.on && !document.fullscreenElement && toggle(false));
  const stage = { on: false, set, toggle, node: button("Present", () => toggle(!stage.on)) };
  return stage;
}

function listenToKeys(root, driver, stage) {
  root.dataset.lmSuppressShortcuts = ""; // JupyterLab leaves the keys to us
  root.onkeydown = (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const clicker = stage.on && document.fullscreenElement ? { PageUp: -1, PageDown: 1 } : {};
    const by = { ArrowLeft: -1, ArrowRight: 1, ...clicker }[key];
    if (!by && key !== " " && !(key === "Escape" && stage.on)) return;
    event.stopPropagation(); // the book's theme would turn the page
    if (target.matches(key === " " ? "button, select, summary" : "input, select") && /^( |Arrow)/.test(key)) return;
    event.preventDefault();
    if (by) driver.step(by);
    else if (key === " ") driver.play();
    else stage.toggle(false);
  };
}
