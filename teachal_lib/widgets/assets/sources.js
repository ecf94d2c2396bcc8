// Where scenes come from: the runs that Python stored, or a kernel. Each gives { parts, scene }.

const HOME = document.currentScript?.src; // in the built site, the runs lie beside this file
// An element whose id is "teachal" is a global too, though not an own one.
if (!Object.hasOwn(globalThis, "teachal")) globalThis.teachal = { runs: {}, kernels: {} };
const shared = globalThis.teachal;

// A page opened from the disk cannot fetch its neighbours, but it can load a classic script.
const loadScript = (name) => new Promise((done, fail) => {
  const script = element("script", { src: new URL(`${name}.js`, HOME) });
  script.onload = () => (script.remove(), done(shared.runs[name]));
  script.onerror = () => (script.remove(), fail(new Error(`the file ${script.src} is missing`)));
  document.head.append(script);
});

async function unpack(slot, name) {
  const text = slot.querySelector(`[data-runs="${name}"]`)?.textContent ?? (await loadScript(name));
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// Returns a function from the controls' values to their scene: at once if it has been loaded,
// otherwise as a promise, and undefined if it was not stored.
async function storedRuns(slot, { controls, runs: [index, ...names] }) {
  const { firsts, scenes } = await unpack(slot, index);
  const [parts, loading] = [{}, []];
  const load = (piece) => (loading[piece] ??= unpack(slot, names[piece]).then(
    (found) => found.forEach((part, i) => (parts[firsts[piece] + i] = part)),
    (error) => (delete loading[piece], Promise.reject(error))));
  return (values) => {
    const places = controls.map(({ options }, i) => options.indexOf(values[i]));
    if (places.includes(-1)) return undefined;
    const [root, ...pieces] = scenes[places.reduce((row, place, i) => row * controls[i].options.length + place, 0)];
    const found = () => ({ parts, scene: parts[root] });
    return pieces.every((piece) => firsts[piece] in parts) ? found() : Promise.all(pieces.map(load)).then(found);
  };
}

// Resolves once the kernel has answered, to its finer controls and a function as above.
async function connect(model) {
  const waiting = new Map();
  model.on("msg:custom", (reply) => (waiting.get(reply.id)?.(reply), waiting.delete(reply.id)));
  const ask = (values) => new Promise((done) => {
    const id = Math.random().toString(36);
    waiting.set(id, done);
    model.send({ id, values });
  });
  const kernel = {
    head: await ask(null),
    async compute(values) {
      const { table, error } = await ask(values);
      if (error) throw new Error(error);
      const parts = JSON.parse(table);
      return { parts, scene: parts.at(-1) };
    },
    close() {
      kernel.closed = true;
      for (const done of waiting.values()) done({ error: "the kernel has stopped" });
      dispatchEvent(new Event("teachal-kernel"));
    },
  };
  model.on("comm_live_update comm:close", kernel.close);
  return kernel;
}
