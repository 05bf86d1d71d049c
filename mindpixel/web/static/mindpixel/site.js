// This file only adds conveniences. Every form also works without this file.
"use strict";

// New controls pause for this long, so that a double tap cannot also act on a question or page that nobody has read.
const PAUSE_MS = 350;
// The second tap of a double tap lands within this many pixels of the first.
const TAP_RADIUS = 24;
const UNREACHABLE_MESSAGE = "The site cannot be reached just now. Check your connection, and retry in a moment.";

function pause(controls) {
  for (const control of controls) {
    control.setAttribute("aria-disabled", "true");
    setTimeout(() => control.removeAttribute("aria-disabled"), PAUSE_MS);
  }
}

document.addEventListener("htmx:afterSettle", (event) => {
  if (event.detail.target.id !== "ballot") return;
  pause(document.querySelectorAll("#ballot .answer, #ballot .button"));
  swapButtonInput(null);
});

// Return the controls that the same key, or a tap on the same spot, would press.
function findControlsAt({ key, x, y }) {
  return [...document.querySelectorAll("button, .button")].filter((control) => {
    if (key) return control.dataset.key === key || (control.autofocus && ["enter", " "].includes(key));
    const box = control.getBoundingClientRect();
    return Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) <= TAP_RADIUS;
  });
}

// A page that is left by pressing a button tells the next page which key or spot pressed it.
let lastInput;
document.addEventListener("keydown", ({ key }) => (lastInput = { key: key?.toLowerCase() }), true);
document.addEventListener("pointerdown", ({ clientX, clientY }) => (lastInput = { x: clientX, y: clientY }), true);
document.addEventListener("click", ({ target }) => {
  if (lastInput && target.closest("button, .button")) swapButtonInput(lastInput);
});
const previousInput = swapButtonInput(null);
if (previousInput) pause(findControlsAt(previousInput));

// Store the input for the next page, and return the one that was stored before.
function swapButtonInput(input) {
  try {
    const stored = sessionStorage.getItem("buttonInput");
    sessionStorage.setItem("buttonInput", JSON.stringify(input));
    return JSON.parse(stored);
  } catch {
    // A browser that refuses storage only loses the pause.
    return null;
  }
}

// When an htmx request fails, show the reason at the top of the page.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, successful } }) => {
  const notice = document.getElementById("trouble");
  if (elt.closest("[data-quiet]")) return;
  // A poll that gets through ends a warning about the connection, but not a refusal that is still being read.
  if (successful && elt.matches("[data-poll]") && notice.textContent !== UNREACHABLE_MESSAGE) return;
  const isPlainText = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  notice.textContent = successful ? "" : isPlainText && xhr.status !== 503 ? xhr.responseText : UNREACHABLE_MESSAGE;
  notice.hidden = Boolean(successful);
});

// Ignore clicks on a paused button, including those that a key press causes.
document.addEventListener(
  "click",
  (event) => {
    if (event.target.closest('[aria-disabled="true"]')) event.preventDefault();
  },
  true,
);

// A key press clicks the control whose data-key attribute names that key.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select")) return;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (control) {
    event.preventDefault();
    control.click();
  }
});

// A pixel of the mosaic leads to its question.
document.addEventListener("click", (event) => {
  const mosaic = event.target.closest(".mosaic");
  if (!mosaic) return;
  const box = mosaic.getBoundingClientRect();
  const columns = Number(mosaic.dataset.columns);
  const cell = (distance) => Math.floor((distance * columns) / box.width);
  const id = mosaic.dataset.ids.split(" ")[cell(event.clientY - box.top) * columns + cell(event.clientX - box.left)];
  if (id) location.href = `/questions/${id}/`;
});

// The server enforces time limits. A clock on the page only counts down from the seconds that it was given.
function startClocks(root) {
  for (const clock of root.querySelectorAll("[data-seconds]")) clock.endsAt ??= Date.now() + 1000 * clock.dataset.seconds;
}
startClocks(document);
document.addEventListener("htmx:afterSettle", () => startClocks(document));
setInterval(() => {
  for (const clock of document.querySelectorAll("[data-seconds]")) {
    const secondsLeft = Math.max(0, Math.ceil((clock.endsAt - Date.now()) / 1000));
    if (clock.endsAt) clock.textContent = `${Math.floor(secondsLeft / 60)}:${String(secondsLeft % 60).padStart(2, "0")}`;
  }
}, 250);
