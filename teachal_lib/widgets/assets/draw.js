// Turns one frame of a plot (see scene.py) into SVG. It knows nothing of learning.

const escape = (text) => String(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const number = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 6 });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });
const ink = (colour) => `style="--c:${escape(colour)}"`;
const SCRIPT = /([_^])\{([^{}]*)\}/g;
const plain = (text) => String(text).replace(SCRIPT, "$2");
const rich = (text) => escape(text).replace(SCRIPT, (_, sign, inner) =>
  sign === "_" ? `<sub>${inner}</sub>` : `<sup>${inner}</sup>`);
const richSvg = (text) => escape(text).replace(SCRIPT, (_, sign, inner) => {
  const dy = sign === "_" ? 3 : -5;
  return `<tspan dy="${dy}" font-size="75%">${inner}</tspan><tspan dy="${-dy}">\u200b</tspan>`;
});

// Each shape has radius 1. Those that are not solid are stroked.
const SHAPES = {
  disc: { solid: true, d: "M-1,0a1,1 0 1,0 2,0a1,1 0 1,0 -2,0" },
  ring: { d: "M-1,0a1,1 0 1,0 2,0a1,1 0 1,0 -2,0" },
  cross: { d: "M-1,-1L1,1M-1,1L1,-1" },
  square: { solid: true, d: "M-.9,-.9H.9V.9H-.9Z" },
  diamond: { solid: true, d: "M0,-1L1,0L0,1L-1,0Z" },
  star: { solid: true, d: "M0,-1L.26,-.36L.95,-.31L.43,.14L.59,.81L0,.45L-.59,.81L-.43,.14L-.95,-.31L-.26,-.36Z" },
};

function scale({ low, high, log }, from, to) {
  const warp = log ? Math.log : (v) => v;
  const slope = (to - from) / (warp(high) - warp(low));
  return (v) => Math.round(10 * (from + slope * (warp(v) - warp(low)))) / 10;
}

function ticks({ low, high, log, ticks: given }, most) {
  if (given) return given;
  if (log) [low, high] = [Math.log10(low), Math.log10(high)];
  const rough = (high - low) / Math.max(most, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = log ? Math.ceil(rough) : [1, 2, 5, 10].find((k) => k * power >= rough) * power;
  const found = [];
  const name = (v) => v && (Math.abs(v) < 1e-3 || Math.abs(v) >= 1e15)
    ? Number(v.toPrecision(3)).toExponential().replace("+", "")
    : brief.format(v).replace("K", "k");
  // Under two decades, the powers of ten are too few.
  if (log && high - low < 2) {
    const values = [-1, 0, 1, 2].flatMap((k) => [1, 2, 5].map((m) => m * 10 ** (Math.floor(low) + k)))
      .filter((v) => v >= 10 ** low * 0.999 && v <= 10 ** high * 1.001);
    if (values.length < 2) return ticks({ low: 10 ** low, high: 10 ** high }, most);
    if (values.length <= most) return values.map((v) => [v, name(v)]);
  }
  for (let k = Math.ceil(low / step - 1e-9) + 0; k <= high / step + 1e-9; k++) {
    const value = log ? 10 ** (k * step) : k * step;
    found.push([value, name(value).replaceAll("-", "−")]);
  }
  return found;
}

// The items of a mark that show at this time, in pixels.
function items(mark, X, Y, time) {
  const at = (channel, i) => (Array.isArray(channel) ? channel[i] : channel);
  const count = [mark.x, mark.y].find(Array.isArray)?.length ?? 1;
  const found = [];
  for (let i = 0; i < count; i++) {
    const [x, y] = [at(mark.x, i), at(mark.y, i)];
    if (x === null || y === null) continue;
    if (time < (at(mark.start, i) ?? -Infinity) || time >= (at(mark.stop, i) ?? Infinity)) continue;
    found.push({ i, x: X(x), y: Y(y), x2: X(at(mark.x2, i)), y2: Y(at(mark.y2, i)) });
  }
  return found;
}

function drawMark(mark, found) {
  const { kind, shape = "disc", size = 3, width = 2, opacity = 1 } = mark;
  const link = (i) => (mark.linked ? ` data-item="${i}"` : "");
  const points = () => found.map(({ x, y }) => `${x},${y}`).join(" ");
  const body = {
    dots: () => found.map(({ i, x, y }) =>
      `<path d="${SHAPES[shape].d}" transform="translate(${x},${y})scale(${size})"${link(i)}/>`),
    segments: () => found.map(({ i, x, y, x2, y2 }) => `<path d="M${x},${y}L${x2},${y2}"${link(i)}/>`),
    line: () => [`<polyline points="${points()}"/>`],
    area: () => [`<polygon points="${points()}"/>`],
    text: () => found.map(({ x, y }) =>
      `<text x="${x}" y="${y + (mark.dy ?? 0)}" text-anchor="${mark.anchor ?? "middle"}">${richSvg(mark.text)}</text>`),
  }[kind]();
  const solid = kind === "area" || kind === "text" || (kind === "dots" && SHAPES[shape].solid);
  const paint = solid
    ? `class="tw-fill ${kind === "dots" && size > 5 ? "tw-halo" : ""}" fill-opacity="${opacity}"`
    : `class="tw-stroke" stroke-opacity="${opacity}" stroke-width="${kind === "dots" ? width / size : width}"`;
  return `<g ${ink(mark.colour)} ${paint} ${mark.dashed ? 'stroke-dasharray="6 4"' : ""}>${body.join("")}</g>`;
}

const MARGIN = { left: 50, bottom: 36, top: 5, right: 12 };

function drawPlot(panel, width, height, time) {
  const { left, bottom, top, right } = MARGIN;
  const [w, h] = [Math.round(width - left - right), Math.round(height - top - bottom)];
  const [X, Y] = [scale(panel.x, 0, w), scale(panel.y, h, 0)];
  const across = ticks(panel.x, w / 42).map(([v, text]) =>
    `<path d="M${X(v)},0V${h + 3}"/><text x="${X(v)}" y="${h + 16}">${richSvg(text)}</text>`);
  const down = ticks(panel.y, h / 24).map(([v, text]) =>
    `<path d="M-3,${Y(v)}H${w}"/><text x="-5" y="${Y(v) + 4}" text-anchor="end">${richSvg(text)}</text>`);
  const marks = panel.marks.map((mark) => drawMark(mark, items(mark, X, Y, time)));
  const spots = (panel.spots ?? []).map(({ x, y, move }) =>
    `<circle class="tw-spot" cx="${X(x)}" cy="${Y(y)}" r="11" data-move="${move}"/>`);
  const name = escape(plain(`${panel.title}: ${panel.y.label} against ${panel.x.label}`));
  return `<svg role="img" aria-label="${name}" viewBox="${-left} ${-top} ${width} ${height}">
      <g class="tw-axes">${across.join("")}${down.join("")}<rect width="${w}" height="${h}"/>
        <text class="tw-label" x="${w / 2}" y="${h + 31}">${richSvg(panel.x.label)}</text>
        <text class="tw-label" transform="translate(-39,${h / 2})rotate(-90)">${richSvg(panel.y.label)}</text>
      </g>
      <svg width="${w}" height="${h}">${marks.join("")}${spots.join("")}</svg>
    </svg>`;
}

function drawLegend(marks) {
  const corners = [{ x: 1, y: 2 }, { x: 21, y: 2 }, { x: 21, y: 14 }, { x: 1, y: 14 }];
  const sample = { area: corners, line: [{ x: 1, y: 8 }, { x: 21, y: 8 }] };
  const named = new Map(marks.filter((mark) => mark.label).map((mark) => [mark.label, mark]));
  const keys = [...named].map(([label, mark]) => {
    const shown = { ...mark, linked: false, size: Math.min(mark.size ?? 3, 7) };
    const found = mark.kind === "dots" ? [{ x: 11, y: 8 }] : sample[mark.kind];
    const key = drawMark(shown, found ?? [{ x: 1, y: 8, x2: 21, y2: 8 }]);
    return `<span><svg viewBox="0 0 22 16" aria-hidden="true">${key}</svg><span>${rich(label)}</span></span>`;
  });
  return `<div class="tw-legend">${keys.join("")}</div>`;
}
