// The ways to move through a widget: a clock, a table of moves, or its first slider.
// A driver has `nodes` and `buttons` to show, and a `frame`. `save` and `restore` turn its state into
// the text under its `key` in the address and back; restoring null gives the opening state.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const button = (text, onclick, more) => element("button", { type: "button", onclick, ...more }, text);

// A labelled slider or menu over a list of options. `onpick` gets the chosen position.
function picker(label, slider, onpick, name = "") {
  const input = slider ? element("input", { type: "range", name }) : element("select", { name });
  const [caption, readout] = [element("span", { innerHTML: rich(label) }), element("b")];
  input.ariaLabel = plain(label);
  input.oninput = () => onpick(Number(input.value));
  const node = element("label", { className: "tw-control" }, caption, readout, input);
  const show = (options, chosen) => {
    if (slider) {
      input.max = options.length - 1;
      readout.textContent = input.ariaValueText = options[chosen];
    } else if (input.textContent !== options.join("")) {
      input.replaceChildren(...options.map((text, i) => new Option(text, i)));
    }
    input.value = chosen;
    input.disabled = options.length === 0;
  };
  return { node, show };
}

// Stepping and playing through positions. `where()` gives the position and their number.
function player(where, go, pace) {
  let timer;
  const stop = () => {
    timer = clearInterval(timer);
    control.textContent = "Play";
  };
  const advance = () => {
    const [position, count] = where();
    go((position + 1) % count);
    if ((position + 1) % count === count - 1) stop();
  };
  const play = () => {
    if (timer) return stop();
    control.textContent = "Pause";
    timer = setInterval(advance, pace);
    advance();
  };
  const step = (by) => {
    const [position, count] = where();
    stop();
    go(Math.min(Math.max(position + by, 0), count - 1));
  };
  const control = button("Play", play, { title: "Space" });
  const back = button("‹", () => step(-1), { ariaLabel: "Back", title: "Left arrow", className: "tw-step" });
  const next = button("›", () => step(1), { ariaLabel: "Next", title: "Right arrow", className: "tw-step" });
  return { buttons: [back, control, next], stop, play, step };
}

// For scenes without frames. `slider` has the `where` and `go` of the first slider, if there is one.
function stillDriver(slider) {
  const idle = { buttons: [], stop() {}, play() {}, step() {} };
  return { ...(slider ? player(slider.where, slider.go, 900) : idle), nodes: [], frame: 0, load() {}, decorate() {} };
}

function clockDriver(first, paint) {
  let clock, wanted; // a value of the clock; Infinity for the end, wherever that is
  const go = (frame) => {
    driver.frame = frame;
    wanted = frame === clock.values.length - 1 ? Infinity : clock.values[frame];
    paint();
  };
  const playing = player(() => [driver.frame, clock.values.length], go, first.pace);
  const slider = picker(first.label, true, (frame) => (playing.stop(), go(frame)), "at");
  slider.node.classList.add("tw-clock");
  const driver = {
    ...playing,
    key: "at",
    nodes: [slider.node],
    load(next) {
      clock = next;
      wanted ??= clock.start === clock.values.length - 1 ? Infinity : clock.values[clock.start];
      driver.frame = Math.max(clock.values.findLastIndex((value) => value <= wanted), 0);
    },
    save: () => (driver.frame === clock.start ? null : String(clock.values[driver.frame])),
    restore(text) {
      const known = text === null || text === "end" || clock.values.includes(parseFloat(text));
      wanted = text === "end" ? Infinity : known && text ? parseFloat(text) : undefined;
      driver.load(clock);
      return known;
    },
    decorate(view) {
      slider.show(clock.values.map(number), driver.frame);
      view.time = clock.values[driver.frame];
    },
  };
  return driver;
}

// game.moves[frame] lists [query, next frame, answer], by position in game.queries and game.answers.
function gameDriver(paint, picture) {
  let game, history, kind, chosen, offered;
  const take = (move) => {
    history.push({ from: driver.frame, move });
    [driver.frame, chosen] = [move[1], 0];
  };
  const kinds = picker("Query", false, (i) => (([kind, chosen] = [i, 0]), paint()));
  const points = picker("On the points", false, (i) => ((chosen = i), paint()));
  const ask = button("Ask", () => (take(offered[chosen]), paint()), { title: "Space or right arrow" });
  const undo = button("Undo", () => (([driver.frame, chosen] = [history.pop().from, 0]), paint()), { title: "Left arrow" });
  picture.onclick = ({ target }) => {
    if (target.dataset.move) take(game.moves[driver.frame][target.dataset.move]), paint();
  };
  const driver = {
    key: "asked",
    nodes: [kinds.node, points.node],
    buttons: [ask, undo],
    load(next) {
      game = next;
      [driver.frame, history, kind, chosen] = [0, [], kind ?? 0, 0];
    },
    save: () => history.map(({ move }) => game.queries[move[0]].code).join() || null,
    restore(text) {
      kind = 0;
      driver.load(game);
      return (text?.split(",") ?? []).every((code) => {
        const move = game.moves[driver.frame].find(([query]) => game.queries[query].code === code);
        if (move) take(move);
        return move;
      });
    },
    stop() {},
    play: () => ask.click(),
    step: (by) => (by > 0 ? ask : undo).click(),
    decorate(view) {
      const moves = game.moves[driver.frame];
      offered = moves.filter(([query]) => game.queries[query].kind === kind);
      kinds.show(moves.length ? game.kinds : [], kind);
      points.show(offered.map(([query]) => game.queries[query].label), chosen);
      [ask.disabled, undo.disabled] = [!offered.length, !history.length];
      const [panel] = view.groups[0].panels;
      const preview = game.queries[offered[chosen]?.[0]]?.marks ?? [];
      preview.forEach((mark, i) => view.groups[0].panels[i].marks.push(mark));
      panel.spots = moves
        .map(([query], move) => ({ ...game.queries[query], move }))
        .filter((query) => query.kind === kind && query.x !== undefined);
      view.groups[0].title = `Queries asked: ${history.length}`;
      view.log = history.map(({ move }) => `${game.queries[move[0]].call} → ${game.answers[move[2]]}`);
    },
  };
  return driver;
}
