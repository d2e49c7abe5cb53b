// What both the reader and the report do in the browser: copy a text, filter a list, and go to the search box.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const listed = new WeakMap();

// How many passages a person has on the chosen topic, or on one whose name was typed.
function weightOn(row, topic, wanted) {
  const topics = Object.entries(JSON.parse(row.dataset.topics ?? "{}"));
  const isTyped = (title) => wanted.length && wanted.every((word) => fold(` ${title}`).includes(` ${word}`));
  return topics.filter(([title]) => (topic ? title === topic : isTyped(title))).sort((a, b) => b[1] - a[1])[0];
}

function filterLists({ text = "", topic = "" }) {
  const wanted = fold(text).split(/\s+/).filter(Boolean);
  const groups = [...document.querySelectorAll("[data-group]")];
  for (const group of groups) {
    if (!listed.has(group)) listed.set(group, [...group.querySelectorAll("li")]);
    const shown = [];
    for (const row of listed.get(group)) {
      row.querySelector(".weight")?.remove();
      const own = row.dataset.topics ? row.querySelector("a") : row.firstElementChild;
      const said = fold(`${own.textContent} ${row.dataset.names ?? ""}`);
      const isNamed = wanted.every((word) => said.includes(word)), on = weightOn(row, topic, wanted);
      row.hidden = topic ? !(on && isNamed) : !(on || isNamed);
      if (row.hidden) continue;
      shown.push([row, isNamed && !topic ? Number.MAX_VALUE : on[1]]);
      const label = on && document.querySelector("[data-topic]")?.dataset.label;
      if (!label) continue;
      const textContent = label.replace("{n}", on[1]).replace("{topic}", () => on[0]);
      own.after(Object.assign(document.createElement("span"), { className: "badge weight", textContent }));
    }
    group.querySelector("ul").prepend(...shown.sort((a, b) => b[1] - a[1]).map(([row]) => row));
    group.hidden = !shown.length;
    group.querySelector(".count").textContent = shown.length;
    if (wanted.length || topic) group.open = true;
  }
  document.querySelector("[data-none]").hidden = groups.some((group) => !group.hidden);
}

const filterFields = () => ({ text: document.querySelector("[data-filter]"), topic: document.querySelector("[data-topic]") });

// The filter is kept with the history entry, so that Back and reload bring it back.
function restoreFilter() {
  const filter = history.state?.filter ?? { topic: new URLSearchParams(location.search).get("topic") };
  const fields = Object.entries(filterFields()).filter(([name, field]) => field && filter[name]);
  for (const [name, field] of fields) field.value = filter[name];
  if (fields.length) filterLists(filter);
}

addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filter], [data-topic]")) return;
  const { text, topic } = filterFields(), filter = { text: text?.value, topic: topic?.value };
  history.replaceState({ filter }, "");
  filterLists(filter);
});

addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const command = target.previousElementSibling;
  getSelection().selectAllChildren(command);
  // Where the clipboard is refused, the command stays selected for the user to copy.
  if (await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false)) {
    target.textContent = document.body.dataset.copied;
  }
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  (document.querySelector("main [name=q]") ?? document.querySelector("[name=q]"))?.select();
});

restoreFilter();
