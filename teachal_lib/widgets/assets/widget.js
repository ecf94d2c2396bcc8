// The frame around the picture: the controls choose a scene, and a driver one of its frames.

const HEADER = 72; // px of the window that the page's own header may cover
const LOGGED = 6; // the latest moves of a game that are listed

// Follows references to shared parts, and takes this frame's entry of every `each`.
function resolve(parts, value, frame) {
  if (value === null || typeof value !== "object") return value;
  const open = (v) => (v.part === undefined ? v : parts[v.part]);
  const inner = (v) => resolve(parts, v, frame);
  value = open(value);
  if (Array.isArray(value)) return value.map(inner);
  if (value.each) return inner(open(value.each)[frame]);
  return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, inner(v)]));
}

// Shows a widget in `slot`. `lent()` gives its kernel, while it has one.
async function mount(slot, head, lent) {
  let controls, pickers, stored, parts, scene, driver, view, size, memo, pending;
  const opening = () => head.controls.map((control) => control.start);
  let values = opening();
  const kernel = () => (lent()?.closed ? undefined : lent());
  const link = address(head.name);

  const settings = element("div", { className: "tw-settings" });
  const drive = element("div", { className: "tw-drive" });
  const picture = element("div", { className: "tw-picture" });
  const status = element("p", { className: "tw-status", role: "status" });
  const log = element("ol", { className: "tw-log" });
  const note = element("p", { className: "tw-note", role: "alert" });
  const about = element("details", {}, element("summary", {}, "How to read this figure"),
    element("p", { innerHTML: rich(head.about) }));
  const question = element("p", { className: "tw-question", innerHTML: `<b>Try this.</b> ${rich(head.question)}` });
  const body = element("div", { className: "tw-body" }, question, settings, drive, picture, status, log, note);
  const root = element("div", { className: "tw", role: "group", ariaLabel: head.name, ariaBusy: true, tabIndex: 0 }, body, about);
  Object.assign(root.dataset, { teachalWidget: head.name, teachalId: link.id });
  const style = document.getElementById("teachal-style") ?? element("style", { id: "teachal-style" });
  if (style.textContent !== STYLE) document.head.append(Object.assign(style, { textContent: STYLE }));
  slot.append(root);

  const viewOf = (group) => parts[group.part].view;
  const views = () => [...new Set(scene.groups.map(viewOf).filter(Boolean))];
  const menu = picker("Show", false, (i) => (([view, memo] = [views()[i], {}]), changed()), "view");
  const stage = presenter(root, changed);
  const measure = () => [picture.clientWidth, innerHeight, stage.on].join();
  const spare = () => innerHeight - body.offsetHeight
    - (stage.on ? 2 * parseFloat(getComputedStyle(root).paddingTop) : HEADER + 44);

  function paint() {
    if (size !== measure()) [size, memo] = [measure(), {}];
    if (!views().includes(view)) [view] = views();
    menu.show(views(), views().indexOf(view));
    const groups = scene.groups.filter((group) => (viewOf(group) ?? view) === view);
    const frame = resolve(parts, { groups, text: scene.text }, driver.frame);
    driver.decorate(frame);
    status.innerHTML = rich([frame, ...frame.groups].flatMap(({ text }) => text ?? []).join(""));
    const lines = frame.log ?? [];
    log.start = Math.max(lines.length - LOGGED, 0) + 1;
    log.replaceChildren(...lines.slice(-LOGGED).map((line) => element("li", {}, line)));
    // On the whole screen, smaller type is the last resort.
    for (memo.zoom ??= 1; ; memo = { zoom: memo.zoom - 0.06 }) {
      root.style.setProperty("--zoom", memo.zoom);
      status.style.minHeight = memo.caption ?? "";
      memo.caption = `${status.offsetHeight}px`;
      layOut(picture, frame, spare, stage.on, memo);
      if (!stage.on || memo.zoom < 0.72 || spare() >= 0) break;
    }
    // A stepper's sentence explains the lit line, so it stands right under the buttons.
    if (picture.querySelector(".tw-code") && status.nextSibling !== picture) picture.before(status);
  }

  function changed() {
    paint();
    const state = controls.flatMap(({ name, start }, i) => (values[i] === start ? [] : [[name, values[i]]]));
    if (view !== views()[0]) state.push(["view", view]);
    if (driver.save?.()) state.push([driver.key, driver.save()]);
    link.write(state, stage.on);
  }

  const showControls = () => pickers.forEach(({ show }, i) =>
    show(controls[i].options, controls[i].options.indexOf(values[i])));

  function pick(i, position) {
    [values, note.textContent] = [values.with(i, controls[i].options[position]), ""];
    load(changed);
  }

  function buildControls() {
    controls = (kernel()?.head ?? head).controls;
    // Without its kernel, a slider goes to the nearest stop that was stored.
    const nearest = (value, options) => options.reduce((a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a));
    values = values.map((value, i) => (controls[i].options.includes(value) ? value : nearest(value, controls[i].options)));
    pickers ??= controls.map(({ label, slider, name }, i) =>
      picker(label, slider, (position) => (driver?.key || driver?.stop(), pick(i, position)), name));
    pickers.forEach(({ node }, i) => (node.hidden = controls[i].options.length < 2));
    root.toggleAttribute("data-live", Boolean(kernel()));
  }

  function startDriver() {
    const i = head.controls.findIndex(({ slider, options }) => slider && options.length > 1);
    const where = () => [controls[i].options.indexOf(values[i]), controls[i].options.length];
    driver = scene.clock ? clockDriver(resolve(parts, scene.clock), changed)
      : scene.game ? gameDriver(changed, picture)
      : stillDriver(i >= 0 && { where, go: (position) => pick(i, position) });
    const reset = button("Reset", () => restore(new Map(), changed));
    const buttons = element("div", { className: "tw-buttons" }, ...driver.buttons, reset, stage.node);
    drive.append(...(views().length > 1 ? [menu.node] : []), ...driver.nodes, buttons);
    listenToKeys(root, driver, stage);
  }

  // Gets the scene for `values`, then calls `done`. Of several quick moves only the last is drawn.
  async function load(done) {
    showControls();
    const busy = pending;
    pending = done;
    if (busy) return;
    try {
      let asked, found;
      while (asked !== values) {
        asked = values;
        found = stored?.(values) ?? kernel()?.compute(values) ?? Promise.reject(new Error("the kernel has stopped"));
        if (!found.then) break;
        root.ariaBusy = true;
        found = await found.catch((error) => (asked === values ? Promise.reject(error) : null));
      }
      ({ parts, scene } = found);
      if (!driver) startDriver();
      driver.load(resolve(parts, scene.clock ?? scene.game ?? null));
      root.classList.remove("tw-failed");
      pending();
    } catch (error) {
      fail(error);
    }
    [pending, root.ariaBusy] = [null, false];
  }

  function fail(error) {
    root.classList.add("tw-failed");
    note.textContent = `These settings cannot be shown: ${error.message}`;
  }

  // Goes to the state that a link names, and says which of its entries this widget does not have.
  function restore(state, done) {
    const unused = new Map(state);
    const take = (key, options) => {
      const text = state.get(key);
      const found = options.find((option) => option === text || (text && Number(option) === Number(text)));
      if (found !== undefined) unused.delete(key);
      return found;
    };
    driver?.stop();
    values = controls.map(({ name, options, start }) => take(name, options) ?? start);
    return load(() => {
      [view, memo] = [take("view", views()), {}];
      if (driver.restore?.(state.get(driver.key) ?? null)) unused.delete(driver.key);
      const lacking = [...unused].map((entry) => entry.join(" = ")).join(", ");
      note.textContent = lacking && `The link asks for ${lacking}, which this figure does not have.`;
      done();
    });
  }

  picture.onpointerover = ({ target }) => {
    const group = target.closest(".tw-group");
    for (const node of picture.querySelectorAll(".tw-lit")) node.classList.remove("tw-lit");
    const twins = group?.querySelectorAll(`[data-item="${target.dataset.item}"]`) ?? [];
    for (const node of twins) node.classList.add("tw-lit");
  };

  if (head.runs) stored = await storedRuns(slot, head).catch((error) => (fail(error), Promise.reject(error)));
  buildControls();
  settings.append(...pickers.map(({ node }) => node));
  const { state, presenting } = link.read();
  stage.set(presenting);
  await restore(state, paint);
  if (presenting && top === window) root.focus();
  if (state.size && !location.hash && !shared.scrolled) {
    shared.scrolled = true;
    // Maths above the widget moves it when it is typeset.
    const typeset = () => Promise.resolve(window.MathJax?.startup?.promise).then(() => root.scrollIntoView({ behavior: "instant" }));
    if (top === window) document.readyState === "complete" ? typeset() : addEventListener("load", typeset);
  }

  const refit = () => requestAnimationFrame(() => scene && size !== measure() && paint());
  new ResizeObserver(refit).observe(picture);
  addEventListener("resize", refit);
  const relink = () => {
    const before = values.join();
    buildControls();
    if (values.join() === before) showControls();
    else load(changed);
  };
  addEventListener("teachal-kernel", relink);
  relink();
}

shared.show = (slot, head) => mount(slot, head, () => shared.kernels[slot.id]);

// What anywidget runs: `initialize` when Python makes a Link, and `render` only if it is displayed.
shared.link = () => {
  let connected;
  return {
    initialize({ model }) {
      connected = connect(model);
      connected.then((kernel) => {
        shared.kernels[model.get("element")] = kernel;
        dispatchEvent(new Event("teachal-kernel"));
      });
    },
    render({ el }) {
      connected.then((kernel) => mount(el, kernel.head, () => kernel));
    },
  };
};
