// The tables, the search and the pane of quotes. Users' text reaches the page only as text nodes.
"use strict";
const content = JSON.parse(document.getElementById("content").textContent);
const words = { ...content.words, ...content.words.report };
const subjects = new Map(content.subjects.map((subject) => [subject.id, subject]));
const plurals = { role: words.roles, theme: words.themes, person: words.people };
const MOST_RESULTS = 40;

const byId = (id) => document.getElementById(id);
const ofType = (type) => content.subjects.filter((subject) => subject.type === type);
const number = (value) => value.toLocaleString(document.documentElement.lang);
const counted = (value, noun) => `${number(value)} ${words.nouns[noun][value === 1 ? 0 : 1]}`;
// One character for one, so that a match in the folded text has the same place in the original.
const fold = (text) => text.replace(/[^\x00-\x7f]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
const note = (text) => element("p", { className: "note" }, withCode(text));
const chips = (named) => element("div", { className: "chips" }, named.map(linkTo));

function linkTo({ id, title }) {
  return subjects.has(id) ? element("a", { href: `#${encodeURIComponent(id)}` }, title) : element("span", {}, title);
}

function outcomeOf(subject) {
  const badge = element("span", { className: "outcome" }, words.outcomes[subject.outcome]);
  badge.style.setProperty("--outcome", `var(--${subject.outcome})`);
  return badge;
}

function table(headings, rows, empty) {
  if (!rows.length) return note(empty);
  const cell = (tag) => (value, column) =>
    element(tag, { className: typeof rows[0][column] === "number" ? "number" : "" },
      typeof value === "number" ? number(value) : value);
  return element("table", {},
    element("thead", {}, element("tr", {}, headings.map(cell("th")))),
    element("tbody", {}, rows.map((row) => element("tr", {}, row.map(cell("td"))))));
}

function highlighted(text, terms) {
  const folded = fold(text);
  const parts = [];
  let done = 0;
  for (;;) {
    const hits = terms.map((term) => [folded.indexOf(term, done), term.length]).filter(([start]) => start >= 0);
    if (!hits.length) return [...parts, text.slice(done)];
    const [start, length] = hits.sort((a, b) => a[0] - b[0] || b[1] - a[1])[0];
    parts.push(text.slice(done, start), element("mark", {}, text.slice(start, start + length)));
    done = start + length;
  }
}

function quoteFigure(quote, terms = []) {
  const where = [quote.path, quote.place].filter(Boolean).join(", ");
  const source = quote.url
    ? element("a", { href: quote.url, target: "_blank", rel: "noopener", title: quote.title }, where)
    : element("span", { title: quote.title }, where);
  return element("figure", {},
    quote.context && element("div", { className: "context" }, highlighted(quote.context.replaceAll(" > ", " › "), terms)),
    element("blockquote", {}, highlighted(quote.text, terms)),
    element("figcaption", {},
      quote.speaker && [element("b", {}, highlighted(quote.speaker, terms)), " · "],
      source, " · ", element("code", {}, quote.citation)));
}

function read(...children) {
  byId("reader").replaceChildren(element("div", {}, ...children));
  byId("reader").scrollTop = 0;
}

function showSubject(subject) {
  if (!subject) return read(note(words.empty));
  const headings = { ...plurals, person: words.top_voices };
  read(
    element("div", { className: "heading" }, element("h2", {}, subject.title), outcomeOf(subject)),
    element("p", { className: "note" }, subject.reason, " ",
      subject.document && element("a", { href: subject.document }, words.open)),
    !subject.facets.length && note(words.no_quotes),
    subject.facets.map((facet) => [element("h3", {}, facet.heading), ...facet.quotes.map((quote) => quoteFigure(quote))]),
    Object.entries(subject.ties).map(([type, named]) => [element("h3", {}, headings[type]), chips(named)]));
}

let searchable;
function searchIndex() {
  return searchable ??= {
    names: content.subjects.map((subject) => ({ subject, text: fold([subject.title, ...subject.aliases].join("\n")) })),
    quotes: content.subjects.flatMap((subject) => subject.facets.flatMap(({ heading, quotes }) => quotes.map((quote) => ({
      subject, heading, quote,
      text: fold([quote.text, quote.context, quote.speaker, quote.citation, subject.title, heading].join("\n")),
    })))),
  };
}

function showResults(query) {
  const terms = fold(query).split(/\s+/).filter(Boolean);
  const matches = ({ text }) => terms.every((term) => text.includes(term));
  const names = searchIndex().names.filter(matches).map(({ subject }) => subject);
  const seen = new Set();
  const quotes = searchIndex().quotes.filter(matches).filter(({ quote }) => !seen.has(quote.text) && seen.add(quote.text));
  read(
    element("h2", {}, words.results),
    !names.length && !quotes.length && note(words.no_match),
    Object.entries(plurals).map(([type, heading]) => {
      const found = names.filter((subject) => subject.type === type);
      return found.length ? [element("h3", {}, heading), chips(found.slice(0, MOST_RESULTS))] : [];
    }),
    quotes.slice(0, MOST_RESULTS).map(({ subject, heading, quote }) =>
      [element("h3", {}, linkTo(subject), ` · ${heading}`), quoteFigure(quote, terms)]),
    quotes.length > MOST_RESULTS && note(`${MOST_RESULTS} / ${counted(quotes.length, "quote")}`));
}

function chosenSubject() {
  const chosen = content.subjects.find((subject) => location.hash === `#${encodeURIComponent(subject.id)}`);
  const richness = (subject) => subject.facets.length + (subject.document ? 100 : 0);
  return chosen ?? ofType("role").sort((a, b) => richness(b) - richness(a))[0] ?? content.subjects[0];
}

function choose(id) {
  if (!subjects.has(id)) return;
  location.hash = encodeURIComponent(id);
  byId("search").value = "";
  showSubject(subjects.get(id));
  byId("reader").scrollIntoView({ block: "nearest" });
}

function browse(type) {
  byId("tabs").replaceChildren(...Object.entries(plurals).map(([other, label]) =>
    element("button", { ariaPressed: String(other === type), onclick: () => browse(other) }, label)));
  const rows = ofType(type).map((subject) => [linkTo(subject), subject.points, subject.sources, outcomeOf(subject)]);
  const measure = type === "role" ? words.points : words.mentions;
  byId("browse").replaceChildren(table([words[type], measure, words.sources, words.outcome], rows, words.nothing));
}

for (const node of document.querySelectorAll("[data-word]")) node.append(...withCode(words[node.dataset.word]));
byId("figures").append(...[
  [content.sourceCount, words.indexed],
  [ofType("role").length, words.found_roles],
  [content.peopleCount, words.found_people],
  [content.subjects.filter((subject) => subject.document).length, words.documents],
  [content.review.length, words.to_review],
].map(([value, label]) => element("div", {}, element("dt", {}, label), element("dd", {}, number(value)))));
byId("review").append(table(
  [words.name, words.candidate, words.similarity, "Id"],
  content.review.map((item) => [item.name, item.candidate, item.score.toFixed(2), element("code", {}, item.review_id)]),
  words.all_clear));
byId("warnings").append(table(
  [words.file, words.status, words.why],
  content.warnings.map((source) => [source.path, source.status, withCode(source.why)]),
  words.all_clear));
byId("footer").append(`${words.policy} ${content.policy} · ${content.layer}`);

Object.assign(byId("search"), {
  placeholder: words.search,
  ariaLabel: words.search,
  oninput: ({ target }) => {
    if (target.value.trim()) showResults(target.value);
    else showSubject(chosenSubject());
    byId("reader").scrollIntoView({ block: "nearest" });
  },
});
addEventListener("hashchange", () => showSubject(chosenSubject()));
// A link to the subject that is already chosen changes no hash, yet must leave the search.
addEventListener("click", ({ target }) => {
  const href = target.closest("a")?.getAttribute("href");
  if (href?.startsWith("#")) choose(decodeURIComponent(href.slice(1)));
});
browse("role");
showSubject(chosenSubject());
