// Tells when work that was under way has ended, and whether a run is due. The pages work without it.
async function follow(place, address) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return;
  const notice = new DOMParser().parseFromString(await response.text(), "text/html").body;
  // The same words are not put in again, or a screen reader would repeat them.
  if (notice.textContent.trim() !== place.textContent.trim()) place.replaceChildren(...notice.children);
  if (place.querySelector("[data-busy]")) setTimeout(follow, 200, place, "/status?waited=1");
}

const state = document.querySelector("#state"), due = document.querySelector("#due");
if (state.querySelector("[data-busy]")) follow(state, "/status?waited=1");
else if (due) follow(due, "/status");

addEventListener("click", (event) => {
  if (event.target.matches("[data-close]")) event.target.parentElement.remove();
  if (event.target.matches("[data-reload]")) {
    event.preventDefault();
    location.reload();
  }
});
addEventListener("submit", (event) => {
  const form = event.target, waiting = form.dataset.waiting;
  // A second click would have the model read again.
  if (waiting && form.ariaBusy) event.preventDefault();
  if (waiting && !form.ariaBusy) form.append(Object.assign(document.createElement("output"), { value: waiting }));
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy");
  document.querySelector("output")?.remove();
});
addEventListener("change", ({ target }) => target.matches("[data-instant] select") && target.form.requestSubmit());

const current = document.querySelector(".contents [aria-current]");
if (current) current.closest(".side").scrollTop = current.offsetTop - innerHeight / 3;

// One player serves every quote. Where it cannot play, the recording's own address tells why, or downloads the file.
const player = document.querySelector("#player");
player.addEventListener("error", () => location.assign(player.src));
addEventListener("click", (event) => {
  if (!event.target.matches(".play")) return;
  event.preventDefault();
  Object.assign(player, { src: event.target.href, hidden: false, autoplay: true });
});
