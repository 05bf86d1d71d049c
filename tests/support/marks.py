"""Noticing slow Unicode normalisation without timing it."""

import unicodedata
from collections import Counter


def watch_normalization(monkeypatch):
    """Return a list that collects each text in which Python would move combining marks a long way."""
    slow_calls, normalize = [], unicodedata.normalize

    def watched(form, text):
        decomposed = "".join(normalize("NFKD" if "K" in form else "NFD", one) for one in text)
        if _swaps(decomposed) > 10 * len(decomposed):
            slow_calls.append(text)
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", watched)
    return slow_calls


def _swaps(text):
    """How many swaps an insertion sort needs to put each run of marks in order."""
    swaps, earlier = 0, Counter()
    for kind in map(unicodedata.combining, text):
        if kind:
            swaps += sum(count for other, count in earlier.items() if other > kind)
            earlier[kind] += 1
        else:
            earlier.clear()
    return swaps
