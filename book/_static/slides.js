// A lesson's page is also its slides, at #slide-1 and so on. A slide shows a widget or a plot by
// framing the page that has it, so this script has two sides: the deck and the framed page.
(() => {
  const FRAME = "teachal-slide";
  const CLICKER = { PageUp: -1, PageDown: 1 };
  const TURNS = { ...CLICKER, ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, " ": 1,
    Home: -Infinity, End: Infinity };
  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  const onKey = (handle) => addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !handle(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  // The address of a widget's state, such as ?bounds.size=64, with that widget presented.
  function presented(href) {
    const url = new URL(href);
    const [key] = url.searchParams.keys();
    if (key && !url.searchParams.has("present")) url.searchParams.set("present", key.split(".")[0]);
    return url.href;
  }

  function slideOf(quote) {
    const [heading, lines] = [quote.previousElementSibling, quote].map((n) => n.cloneNode(true));
    heading.querySelector(".headerlink")?.remove();
    const last = lines.querySelector(":scope > div > p:last-child");
    const link = last?.querySelector("a[href]");
    const shows = link?.textContent.trim() === last?.textContent.trim() && link?.origin === location.origin;
    const slide = make("section", {}, make("h2", {}, ...heading.childNodes), ...lines.children);
    if (link && shows) {
      Object.assign(slide.dataset, { shows: presented(link.href), title: link.textContent });
      last.remove();
    }
    return slide;
  }

  async function deck() {
    await window.MathJax?.startup?.promise;
    const quotes = [...document.querySelectorAll("article section > :is(h1, h2, h3, h4) + blockquote")];
    if (!quotes.length) return;
    const slides = quotes.map(slideOf);
    let at;
    const turn = (by) => location.replace(`#slide-${Math.min(Math.max(at + by, 0), slides.length - 1) + 1}`);
    const leave = () => location.replace(`#${quotes[at].parentElement.id}`);
    const press = (key) => (key === "Escape" ? leave() : turn(TURNS[key]));
    const button = (sign, ariaLabel, key) => make("button", { ariaLabel, onclick: () => press(key) }, sign);
    const count = make("span", {});
    const bar = make("nav", {}, button("‹", "Previous slide", "PageUp"), count,
      button("›", "Next slide", "PageDown"), button("×", "Back to the page", "Escape"));
    const dialog = make("dialog", { className: "teachal-deck", tabIndex: -1 }, ...slides, bar);
    document.body.append(dialog);
    quotes.forEach((quote, i) =>
      quote.prepend(make("a", { className: "teachal-slide-link", href: `#slide-${i + 1}` }, `slide ${i + 1}`)));
    document.querySelector("article h1").after(make("p", { className: "teachal-slides" },
      make("a", { href: "#slide-1" }, `Show the ${slides.length} slides`)));

    function show() {
      at = Number(location.hash.match(/^#slide-(\d+)$/)?.[1]) - 1;
      if (!slides[at]) return dialog.close();
      slides.forEach((slide, i) => {
        slide.ariaCurrent = i === at;
        const [frame, { shows, title }] = [slide.querySelector("iframe"), slide.dataset];
        if (Math.abs(i - at) > 1) frame?.remove(); // the neighbours are kept ready
        else if (shows && !frame) slide.append(make("iframe", { name: FRAME, src: shows, title }));
      });
      count.textContent = `${at + 1} / ${slides.length}`;
      if (!dialog.open) dialog.showModal();
      dialog.focus();
    }
    onKey(({ key, target }) => {
      if (!dialog.open || (/^( |Enter)$/.test(key) && target.matches("a, button"))) return false;
      if (key === "Enter") slides[at].querySelector("iframe")?.contentWindow.focus();
      else if (key in TURNS || key === "Escape") press(key);
      else return false;
      return true;
    });
    addEventListener("message", ({ source, data }) =>
      source === slides[at]?.querySelector("iframe")?.contentWindow && press(data));
    addEventListener("hashchange", show);
    show();
  }

  // Pages opened from the disk may not reach into each other, so keys go up as messages.
  function framed() {
    const widget = new URLSearchParams(location.search).has("present");
    document.documentElement.classList.add("teachal-framed");
    onKey(({ key }) => {
      const ours = key === "Escape" || key in (widget ? CLICKER : TURNS);
      if (ours) parent.postMessage(key, "*");
      return ours;
    });
    addEventListener("focus", () =>
      document.activeElement === document.body && document.querySelector(".tw-present")?.focus());
    if (!widget) addEventListener("DOMContentLoaded", () => {
      const part = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector("article");
      const found = part.querySelector(".cell_output img, .teachal-table") ?? part.querySelector(".proof") ?? part;
      document.body.append(make("div", { className: "teachal-shown bd-article" }, found));
    });
  }

  if (window.name === FRAME) framed();
  else if (location.pathname.includes("/book/lessons/")) addEventListener("load", deck);
})();
