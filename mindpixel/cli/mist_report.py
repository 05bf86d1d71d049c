"""Formatting a battery's result for the terminal."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mindpixel.machines import baselines

LABEL_WIDTH = 12


def format_result(result: Mapping[str, Any], *, home: Path) -> str:
    """Return a result document as a few labelled lines. `home` is the data folder, for the pmi baseline."""
    rows = _build_retrial_rows(result) if result["retrial_of"] else _build_score_rows(result, home)
    return "\n".join(f"{label:<{LABEL_WIDTH}} {text}" for label, text in rows.items())


def _build_score_rows(result: Mapping[str, Any], home: Path) -> dict[str, str]:
    rows = {"Machine": result["run"]["model"]}
    if machine := result.get("machine"):
        rows["Entered as"] = f"{machine['name']} {machine['version']}, by MINDPIXEL_KEY"
    return rows | {
        "Battery": _format_battery(result),
        "Score": _format_score(result),
        "Chance": _format_chance(result),
        "Answers": _format_answer_counts(result),
        "Baselines": _format_baseline_scores(result, home),
        "Result": result["url"],
    }


def _build_retrial_rows(result: Mapping[str, Any]) -> dict[str, str]:
    return {
        "Consistency": f"{result['consistency']:.1%} got the same yes or no when asked again in a new order",
        "Retrial": result["url"],
    }


def _format_battery(result: Mapping[str, Any]) -> str:
    parts = [f"{result['size']} questions", f"{result['pool']} pool"]
    parts += [
        f"{name} {result[name]}" for name in ("topic", "release", "seed") if result.get(name) is not None
    ]
    if result["provisional_share"]:
        parts.append(f"{result['provisional_share']:.0%} of the key provisional")
    return ", ".join(parts)


def _format_score(result: Mapping[str, Any]) -> str:
    low, high = result["interval"]
    score = f"{result['score']:.1%} ({result['correct']} of {result['size']})"
    return f"{score}, 95% interval {low:.1%} to {high:.1%}"


def _format_chance(result: Mapping[str, Any]) -> str:
    verdict = "above" if result["above_chance"] else "not above"
    p_value = "p < 0.001" if result["p_value"] < 0.001 else f"p = {result['p_value']:.3f}"
    return f"{verdict} chance ({p_value})"


def _format_answer_counts(result: Mapping[str, Any]) -> str:
    text = ", ".join(f"{result[outcome]} {outcome}" for outcome in ("wrong", "unanswered", "unreadable"))
    if result["yes_rate"] is not None:
        text += f"; yes to {result['yes_rate']:.0%} of those read"
    return text


def _format_baseline_scores(result: Mapping[str, Any], home: Path) -> str:
    """Run the baselines on the result's items and list their scores. A sealed result has no items."""
    items = result.get("items")
    if not items:
        return "always yes and always no score 50%, as on every battery"
    # If `random` is the machine under test, its own seed is used, or one name would have two scores.
    seed = result["run"].get("settings", {}).get("seed", result["seed"] or 0)
    questions = [item["text"] for item in items]
    expected_answers = [item["expected"] == "yes" for item in items]
    scores = []
    for baseline in baselines.list_available_baselines(seed=seed, home=home):
        answers = baseline.answer_all(questions)
        correct = sum(answer == expected for answer, expected in zip(answers, expected_answers, strict=True))
        score = f"{baseline.name} {correct / len(items):.1%}"
        if None in answers:
            score += f" ({answers.count(None)} without evidence)"
        scores.append(score)
    return f"{', '.join(scores)} on the same items"
