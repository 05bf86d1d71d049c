// Keeps what was typed or chosen but not yet sent, so that it outlives a reload and a closed tab.
//
// Mark a text field, a number field or each button of a radio group with `data-draft`. Its draft is known by the page's
// path and the field's id, or its name if it has no id. If that field can stand for different things on one path, name
// the thing in the attribute: `data-draft="{{ step.position }}"`.
"use strict";

{
  const STORAGE_KEY = "mindpixel.drafts";
  const KEEP_FOR_MS = 7 * 24 * 3600 * 1000;
  // This stands for the visitor. An error page does not know who that is, so there it is empty.
  const owner = document.currentScript.dataset.owner;
  const restoredFields = new WeakSet();

  const findFields = (root) => [...root.querySelectorAll("[data-draft]")];
  const isRadio = (field) => field.type === "radio";
  const keyOf = (field) => [location.pathname, field.dataset.draft, (!isRadio(field) && field.id) || field.name].join(" ");

  // Storage can be switched off or full. The page then works without drafts.
  const readStorage = () => {
    try {
      return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? { owner };
    } catch {
      return { owner };
    }
  };
  const writeStorage = (drafts) => {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ owner, drafts }));
    } catch {}
  };
  const readDrafts = () => {
    const stored = readStorage();
    const drafts = Object.entries((stored.owner === owner && stored.drafts) || {});
    return Object.fromEntries(drafts.filter(([, draft]) => Date.now() - draft.savedAt < KEEP_FOR_MS));
  };
  // A page that an earlier person left open must not write over the drafts of the present one.
  const changeDrafts = (change) => {
    if (readStorage().owner !== owner) return;
    const drafts = readDrafts();
    change(drafts);
    writeStorage(drafts);
  };

  const saveDraft = (field, value) =>
    changeDrafts((drafts) => {
      if (value) drafts[keyOf(field)] = { value, savedAt: Date.now() };
      else delete drafts[keyOf(field)];
    });

  const showValue = (field, value) => {
    if (isRadio(field)) field.checked = field.value === value;
    else field.value = value;
  };

  const restoreDrafts = () => {
    for (const field of findFields(document).filter((field) => !restoredFields.has(field))) {
      restoredFields.add(field);
      const draft = readDrafts()[keyOf(field)];
      if (draft) showValue(field, draft.value);
    }
  };

  // Erase other people's drafts, expired ones, and those whose form was sent and has not come back.
  const eraseOldDrafts = () => {
    const shownKeys = findFields(document).map(keyOf);
    const kept = Object.entries(readDrafts()).filter(([key, draft]) => !draft.sent || shownKeys.includes(key));
    writeStorage(Object.fromEntries(kept));
  };

  document.addEventListener("input", ({ target }) => {
    if (target.matches("[data-draft]")) saveDraft(target, target.value);
  });

  // Only the next page shows whether an ordinary form arrived. Any form counts, because one may delete the whole thing.
  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.submitter?.formMethod === "dialog") return;
    changeDrafts((drafts) => {
      for (const key of findFields(document).map(keyOf)) if (drafts[key]) drafts[key].sent = true;
    });
  });

  // When the site has taken an htmx form, keep only what was typed while it was on its way.
  document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
    for (const field of findFields(elt)) {
      const sent = field.value;
      // This event comes before htmx swaps in the reply, which may hold the same field again.
      xhr.addEventListener("readystatechange", () => {
        if (xhr.readyState !== XMLHttpRequest.DONE || xhr.status < 200 || xhr.status >= 300) return;
        if (!isRadio(field) && field.value.startsWith(sent)) field.value = field.value.slice(sent.length).trimStart();
        saveDraft(field, isRadio(field) ? "" : field.value);
      });
    }
  });

  // The browser has changed hands in another tab.
  window.addEventListener("storage", () => {
    if (readStorage().owner !== owner) for (const field of findFields(document)) showValue(field, "");
  });

  // Back can show a page from the browser's cache, which names whoever was here then.
  const cameByBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (owner && (!cameByBack || readStorage().owner === owner)) eraseOldDrafts();
  restoreDrafts();
  document.addEventListener("htmx:afterSettle", restoreDrafts);
}
