"use strict";

// Text that is typed but not yet sent outlives a reload, and is cleared once the site has it.
document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft]")) sessionStorage.setItem(target.id, target.value);
});
document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  const box = detail.elt.querySelector("[data-draft]");
  if (!box) return;
  const sent = box.value;
  detail.xhr.addEventListener("load", () => {
    if (detail.xhr.status >= 300) return;
    if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length).trimStart();
    sessionStorage.setItem(box.id, box.value);
  });
});

function restoreDrafts(root) {
  for (const box of root.querySelectorAll("[data-draft]")) box.value ||= sessionStorage.getItem(box.id) ?? "";
}
restoreDrafts(document);
document.addEventListener("htmx:afterSettle", () => restoreDrafts(document));
