"""The paper's figure: each agent's mean and standard error, as text and as SVG."""

from collections.abc import Callable, Sequence
from html import escape

from mindpixel.judge.analysis import Agent
from mindpixel.judge.conversations import HUMAN

SIGNIFICANT = 0.05
TOO_FEW = "too few scores"

_NAME_LENGTH = 24
_COLUMNS = 32
_LEFT, _PLOT, _WIDTH, _TOP, _ROW = 190, 360, 740, 44, 30


def text_chart(agents: Sequence[Agent]) -> list[str]:
    place = _scale(agents, _COLUMNS - 1)[0]
    width = max(len(_name(agent)) for agent in agents)
    lines = []
    for agent in agents:
        cells = [" "] * _COLUMNS
        if agent.mean is not None:
            zero, end, low, high = (round(place(value)) for value in (0, agent.mean, *_reach(agent)))
            for column in range(min(zero, end), max(zero, end) + 1):
                cells[column] = "█" if agent.witness == HUMAN else "░"
            if low < high:
                cells[low], cells[high] = "[", "]"
        lines.append(f"{_name(agent):<{width}}  {''.join(cells)}  {_figures(agent)}")
    return lines


def svg_chart(agents: Sequence[Agent], title: str) -> str:
    place, low, high = _scale(agents, _PLOT)
    bottom = _TOP + _ROW * len(agents)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 54}" width="{_WIDTH}" '
        'role="img" font-family="sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="24" font-weight="bold">{escape(title)}</text>',
    ]
    for row, agent in enumerate(agents):
        y = _TOP + _ROW * row + _ROW // 2
        parts.append(_text(_LEFT - 10, y + 4, _name(agent), "end"))
        parts.append(_text(_LEFT + _PLOT + 14, y + 4, _figures(agent), "start"))
        if agent.mean is not None:
            zero, end, left, right = (_LEFT + place(value) for value in (0, agent.mean, *_reach(agent)))
            fill = "#777" if agent.witness == HUMAN else "white"
            parts.append(
                f'<path d="M{zero:.1f} {y - 10}H{end:.1f}v20H{zero:.1f}z" fill="{fill}" stroke="#222"/>'
            )
            parts.append(
                f'<path d="M{left:.1f} {y - 5}v10m0 -5H{right:.1f}m0 -5v10" fill="none" stroke="black"/>'
            )
    parts.append(f'<path d="M{_LEFT} {bottom}h{_PLOT}" stroke="#222"/>')
    parts += [_text(_LEFT + x, bottom + 17, f"{tick:.2f}", "middle") for x, tick in ((0, low), (_PLOT, high))]
    note = f"Mean and standard error. * differs from the humans at p < {SIGNIFICANT}, by Welch's test."
    return "\n".join([*parts, _text(12, bottom + 42, note, "start"), "</svg>\n"])


def _text(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _name(agent: Agent) -> str:
    return agent.name if len(agent.name) <= _NAME_LENGTH else agent.name[: _NAME_LENGTH - 1] + "…"


def _figures(agent: Agent) -> str:
    if agent.mean is None:
        return f"{TOO_FEW} (n = {agent.scores})"
    star = " *" if agent.welch and agent.welch.p < SIGNIFICANT else ""
    return f"{agent.mean:.3f} ± {agent.standard_error:.3f} (n = {agent.scores:,}){star}"


def _reach(agent: Agent) -> tuple[float, float]:
    mean, error = agent.mean or 0, agent.standard_error or 0
    return mean - error, mean + error


def _scale(agents: Sequence[Agent], length: int) -> tuple[Callable[[float], float], float, float]:
    """Where a value falls on an axis that holds zero and every error bar; and that axis's ends."""
    ends = [0, *(end for agent in agents for end in _reach(agent))]
    low, high = min(ends), max(ends) if any(ends) else 1
    return lambda value: (value - low) / (high - low) * length, low, high
