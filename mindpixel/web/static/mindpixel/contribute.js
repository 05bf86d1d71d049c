"use strict";

// A phone's keyboard can cover the hints under the question. Scroll them into view, but never the question out.
document.addEventListener("htmx:afterSettle", ({ detail: { target } }) => {
  const input = document.activeElement;
  if (target.id !== "similar" || input.id !== "text" || !target.children.length) return;
  const { offsetTop, height } = window.visualViewport;
  const covered = target.getBoundingClientRect().bottom - (offsetTop + height);
  const spaceAbove = input.labels[0].getBoundingClientRect().top - offsetTop;
  if (covered > 0) window.scrollBy(0, Math.min(Math.ceil(covered), spaceAbove));
});
