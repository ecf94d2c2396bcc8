// Lays out one frame of a scene: first the words, then the plots in the height that is left.

const BASE = 15; // px: the type size that lengths in plots refer to
const [NARROW, LOWEST, TALLEST] = [560, 70, 340]; // a phone's width; a plot's height in a page

function drawCode({ lines, current, numbers }) {
  const lit = [current].flat();
  const rows = lines.map((line, i) => `<li ${lit.includes(i) ? 'aria-current="step"' : ""}>
    <small>${escape(numbers?.[i] ?? i + 1)}</small>
    <span style="margin-left:${Math.max(line.search(/\S/), 0) / 2}em">${rich(line.trim())}</span></li>`);
  return `<ol class="tw-code">${rows.join("")}</ol>`;
}

function drawTable({ columns, rows, digits = 3, colours, struck, lit_rows, lit_columns, lit_cells }) {
  const has = (list, i) => [list].flat().includes(i);
  const text = (cell) => typeof cell !== "number" ? rich(cell ?? "")
    : cell.toFixed(Number.isInteger(cell) ? 0 : digits).replace("-", "−");
  const head = columns.map((name, j) =>
    `<th scope="col" class="${has(lit_columns, j) ? "tw-on" : ""}">${rich(name)}</th>`);
  const body = rows.map((row, i) => {
    const cells = row.map((cell, j) => {
      const lit = has(lit_rows, i) || has(lit_columns, j) || lit_cells?.some(([r, c]) => r === i && c === j);
      const swatch = j === 0 && colours?.[i] ? `<span class="tw-swatch" ${ink(colours[i])}></span>` : "";
      return `<td class="${lit ? "tw-on" : ""}">${swatch}${text(cell)}</td>`;
    });
    return `<tr class="${has(struck, i) ? "tw-struck" : ""}">${cells.join("")}</tr>`;
  });
  return `<div class="tw-table"><table><thead><tr>${head.join("")}</thead><tbody>${body.join("")}</table></div>`;
}

function drawGroup(group, narrow) {
  const half = group.paired && (narrow || group.panels.length === 1) ? "tw-half" : "";
  const heading = group.title || group.summary || group.warning ? `<div class="tw-heading" ${ink(group.colour ?? "grey")}>
    ${group.title ? `<b>${rich(group.title)}</b>` : ""}<span>${rich(group.summary ?? "")}</span>
    ${group.warning ? `<mark>⚠ ${rich(group.warning)}</mark>` : ""}</div>` : "<div></div>";
  const panels = group.panels.map((panel) => `<div class="tw-panel">
    <div class="tw-title">${rich(panel.title)} <b>${rich(panel.note ?? "")}</b></div>
    ${panel.lines ? drawCode(panel) : panel.rows ? drawTable(panel) : '<div class="tw-plot"></div>'}</div>`);
  const shares = narrow ? [1] : group.panels.map((panel) => panel.weight ?? 1);
  const columns = shares.map((share) => `minmax(0,${Number(share)}fr)`).join(" ");
  return `<div class="tw-group ${half}">${heading}
    <div class="tw-panels" style="grid-template-columns:${columns}">${panels.join("")}</div></div>`;
}

// `spare()` is the height still free. `memo` keeps the tightest fit so far, so that nothing jumps
// from frame to frame. With `fill`, plots may outgrow their aspect.
function layOut(picture, { groups, time }, spare, fill, memo) {
  const zoom = parseFloat(getComputedStyle(picture).fontSize) / BASE;
  const narrow = picture.clientWidth < NARROW;
  const plots = groups.flatMap((group) => group.panels).filter((panel) => panel.marks);
  picture.classList.toggle("tw-narrow", narrow);
  picture.innerHTML = groups.map((group) => drawGroup(group, narrow)).join("")
    + drawLegend(plots.flatMap((panel) => panel.marks));
  const all = (selector) => [...picture.querySelectorAll(selector)];
  const boxes = all(".tw-plot");
  const resize = (heights) => boxes.forEach((box, i) =>
    (box.style.minHeight = `${(heights[i] + MARGIN.top + MARGIN.bottom) * zoom}px`));
  const wanted = boxes.map((box, i) => {
    const w = box.clientWidth / zoom - MARGIN.left - MARGIN.right;
    return fill && !narrow ? w * Math.min(4 * plots[i].aspect, 1) : Math.min(Math.max(w * plots[i].aspect, w > 200 ? 160 : 110), TALLEST);
  });

  // Code and tables shrink a little before they overflow.
  resize(wanted.map(() => LOWEST));
  const cramped = () => (!narrow && all(".tw-code, .tw-table").length && spare() < 0)
    || all(".tw-table").some((table) => table.scrollWidth > table.clientWidth);
  for (memo.type ??= 1; ; memo.type -= 0.05) {
    picture.style.setProperty("--type", memo.type);
    if (memo.type < 0.78 || !cramped()) break;
  }

  // The plots get the largest share of what they want that fits.
  const fits = (share) => (resize(wanted.map((h) => Math.max(LOWEST, h * share))), narrow || spare() >= 0);
  if (!fits((memo.share ??= 1))) {
    let [low, high] = [0, memo.share];
    for (let i = 0; i < 6; i++) {
      const middle = (low + high) / 2;
      [low, high] = fits(middle) ? [middle, high] : [low, middle];
    }
    fits((memo.share = low));
  }
  const sizes = boxes.map((box) => [Math.max(box.clientWidth / zoom, 120), box.clientHeight / zoom || 200]);
  boxes.forEach((box, i) => (box.innerHTML = drawPlot(plots[i], ...sizes[i], time)));
}
