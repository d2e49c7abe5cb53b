// The report's addresses and its search. Each page is a template, which is put in place when its address is opened.
const main = document.querySelector("main");
const templates = [...document.querySelectorAll("template")];
const decoded = (address) => new URLSearchParams(`a=${address.replace(/[+&]/g, encodeURIComponent)}`).get("a");
const byAddress = new Map(templates.map((page) => [decoded(page.dataset.address), page]));
const WORD = /[\p{L}\p{N}]+/gu;
const MOST_QUOTES = 30, MOST_PAGES = 8;
const scrolled = new Map();
let quotes, shown;

const stem = (word) => (word.length > 3 ? word.replace(/(ing|ed|es|s|e)$/, "") : word).slice(0, 8);
const stems = (text) => (fold(text).match(WORD) ?? []).map(stem);

function linkTo(page, className = "") {
  const textContent = page.content.querySelector("h1").textContent;
  return Object.assign(document.createElement("a"), { href: page.dataset.address, textContent, className });
}

// A quote is found and shown with its claim and its steps, and a figure with the head of its table.
function partsOf(block) {
  if (block.matches("tr")) {
    const table = block.closest("table"), own = table.cloneNode();
    own.append(table.tHead.cloneNode(true));
    own.createTBody().append(block.cloneNode(true));
    return [own];
  }
  const claim = block.previousElementSibling, steps = block.nextElementSibling;
  return claim?.matches(".claim") ? [claim, block, ...(steps?.matches("ol, ul") ? [steps] : [])] : [block];
}

// Each quote once, with the first page that holds it.
function allQuotes() {
  const found = new Map();
  for (const page of templates) {
    for (const block of page.content.querySelectorAll("blockquote:not(li > *), .figures tbody tr")) {
      const parts = partsOf(block), text = parts.map((part) => part.textContent).join(" ");
      if (!found.has(text)) found.set(text, { page, parts, folded: fold(text) });
    }
  }
  return [...found.values()];
}

// Rare words count for more, and so does a short quote. No word is required, so a question finds something too.
function rank(wanted) {
  quotes ??= allQuotes();
  const scores = new Map();
  for (const word of wanted) {
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${word}${word.length < 4 ? "(?:e|s|es|ed|ing)?(?![\\p{L}\\p{N}])" : ""}`, "u");
    const holding = quotes.filter(({ folded }) => folded.includes(word) && pattern.test(folded));
    const rarity = Math.log(1 + quotes.length / (holding.length + 1));
    for (const quote of holding) scores.set(quote, (scores.get(quote) ?? 0) + rarity / (1 + quote.folded.length / 4000));
  }
  return [...scores].sort((one, other) => other[1] - one[1]).slice(0, MOST_QUOTES).map(([quote]) => quote);
}

function mark(element, wanted) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    for (const match of [...node.data.matchAll(WORD)].reverse()) {
      if (!wanted.includes(stem(fold(match[0])))) continue;
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      range.surroundContents(document.createElement("mark"));
    }
  }
}

function search(text) {
  const small = new Set(main.querySelector("[data-small]").dataset.small.split(" "));
  const typed = fold(text).match(WORD) ?? [], telling = typed.filter((word) => !small.has(word));
  const wanted = [...new Set((telling.length ? telling : typed).map(stem))];
  const asked = ` ${stems(text).join(" ")} `;
  const isNamed = (name) => {
    const own = stems(name);
    return own.length && wanted.length && (asked.includes(` ${own.join(" ")} `) || wanted.every((word) => own.includes(word)));
  };
  const named = templates.filter((page) => page.dataset.names.split("|").some(isNamed)).slice(0, MOST_PAGES);
  const found = rank(wanted);
  main.querySelector("[name=q]").value = text;
  main.querySelector("[data-pages]").append(...named.map((page) => linkTo(page)));
  main.querySelector("[data-pages]").hidden = !named.length;
  main.querySelector("[data-nothing]").hidden = named.length || found.length;
  for (const { page, parts } of found) {
    const copy = new DocumentFragment();
    copy.append(...parts.map((part) => document.importNode(part, true)));
    mark(copy, wanted);
    copy.querySelector(".credit")?.append(linkTo(page, "open"));
    main.querySelector("[data-quotes]").append(copy);
  }
}

function show(event) {
  const [address, query] = location.hash.split("?");
  const page = byAddress.get(decoded(address)) ?? byAddress.get("#");
  scrolled.set(shown, scrollY);
  shown = location.hash;
  main.replaceChildren(page.content.cloneNode(true));
  if (page.dataset.address === "#search") search(new URLSearchParams(query).get("q") ?? "");
  restoreFilter();
  document.title = `${main.querySelector("h1").textContent} · Mega Brain`;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#${page.dataset.section}` ? "page" : null;
  }
  // Only an entry that was shown before has a state: Back returns to where the reader was, and a link to the top.
  scrollTo(0, history.state ? (scrolled.get(shown) ?? 0) : 0);
  history.replaceState(history.state ?? {}, "");
  if (event) main.focus({ preventScroll: true });
}

addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = `search?${new URLSearchParams(new FormData(event.target))}`;
  if (event.target.matches(".find")) event.target.reset();
});

// A link to a place on the page must not replace the page's own address.
addEventListener("click", (event) => {
  const place = document.getElementById(event.target.closest("a[href^='#']")?.hash.slice(1));
  if (!place) return;
  event.preventDefault();
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
  place.scrollIntoView();
});

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
show();
