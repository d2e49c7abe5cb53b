// What both the reader and the report do in the browser: copy a command, filter a list, and go to the search box.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filterLists(text) {
  const wanted = fold(text).split(/\s+/).filter(Boolean);
  const groups = [...document.querySelectorAll("[data-group]")];
  for (const group of groups) {
    const rows = [...group.querySelectorAll("li")];
    for (const row of rows) {
      const said = fold(`${row.firstElementChild.textContent} ${row.dataset.names ?? ""}`);
      row.hidden = !wanted.every((word) => said.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    group.hidden = !shown;
    group.querySelector(".count").textContent = shown;
    if (wanted.length) group.open = true;
  }
  document.querySelector("[data-none]").hidden = groups.some((group) => !group.hidden);
}

// The filter is kept with the history entry, so that Back and reload bring it back.
function restoreFilter() {
  const box = document.querySelector("[data-filter]");
  if (box && history.state?.filter) filterLists((box.value = history.state.filter));
}

addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filter]")) return;
  history.replaceState({ filter: target.value }, "");
  filterLists(target.value);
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
