// Tells when work that was under way has ended, and whether a run is due. The pages work without it.
const state = document.querySelector("#state");

async function follow(waited) {
  const response = await fetch(waited ? "/status?waited=1" : "/status").catch(() => null);
  if (!response?.ok) return;
  const notice = new DOMParser().parseFromString(await response.text(), "text/html").body;
  // The same words are not put in again, or a screen reader would repeat them.
  if (notice.textContent.trim() !== state.textContent.trim()) state.replaceChildren(...notice.children);
  if (state.querySelector("[data-busy]")) setTimeout(follow, 1500, true);
}

if (state.querySelector("[data-busy]")) setTimeout(follow, 700, true);
else if (location.pathname === "/") follow(false);

addEventListener("click", (event) => {
  if (!event.target.matches("[data-reload]")) return;
  event.preventDefault();
  location.reload();
});
addEventListener("submit", ({ target }) => target.setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy"));
