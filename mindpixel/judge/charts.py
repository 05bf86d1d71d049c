"""Draw a bar chart of each agent's mean score and standard error, as text or as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from mindpixel.judge.analysis import AgentSummary
from mindpixel.judge.conversations import HUMAN

SIGNIFICANCE_LEVEL = 0.05

_MAX_NAME_LENGTH = 24
_TEXT_COLUMNS = 32

# The SVG's layout, in pixels.
_SVG_WIDTH = 740
_PLOT_LEFT = 190
_PLOT_WIDTH = 360
_PLOT_TOP = 44
_ROW_HEIGHT = 30
_FOOTER_HEIGHT = 54


@dataclass(frozen=True)
class _Axis:
    """Maps the scores from `low` to `high` onto the positions from 0 to `length`."""

    low: float
    high: float
    length: int

    def bar_positions(self, agent: AgentSummary) -> list[float]:
        """Return the positions of the bar's start and end, and of its error bar's start and end."""
        values = 0, agent.mean or 0, *_get_error_range(agent)
        return [(value - self.low) / (self.high - self.low) * self.length for value in values]


def draw_text_chart(agents: Sequence[AgentSummary]) -> list[str]:
    """Return the chart for a terminal, with a line for each agent."""
    axis = _fit_axis(agents, _TEXT_COLUMNS - 1)
    name_width = max(len(_shorten_name(agent)) for agent in agents)
    lines = []
    for agent in agents:
        cells = [" "] * _TEXT_COLUMNS
        if agent.mean is not None:
            zero, mean, error_start, error_end = map(round, axis.bar_positions(agent))
            for column in range(min(zero, mean), max(zero, mean) + 1):
                cells[column] = "█" if agent.witness == HUMAN else "░"
            if error_start < error_end:
                cells[error_start], cells[error_end] = "[", "]"
        lines.append(f"{_shorten_name(agent):<{name_width}}  {''.join(cells)}  {_format_mean(agent)}")
    return lines


def draw_svg_chart(agents: Sequence[AgentSummary], title: str) -> str:
    """Return the chart as a complete SVG document."""
    axis = _fit_axis(agents, _PLOT_WIDTH)
    plot_bottom = _PLOT_TOP + _ROW_HEIGHT * len(agents)
    height = plot_bottom + _FOOTER_HEIGHT
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SVG_WIDTH} {height}" width="{_SVG_WIDTH}" '
        'role="img" font-family="sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="24" font-weight="bold">{escape(title)}</text>',
    ]
    for row, agent in enumerate(agents):
        elements += _draw_svg_row(agent, axis, y=_PLOT_TOP + _ROW_HEIGHT * row + _ROW_HEIGHT // 2)
    note = f"Mean and standard error. * differs from the humans at p < {SIGNIFICANCE_LEVEL}, by Welch's test."
    elements += [
        f'<path d="M{_PLOT_LEFT} {plot_bottom}h{_PLOT_WIDTH}" stroke="#222"/>',
        _draw_svg_text(_PLOT_LEFT, plot_bottom + 17, f"{axis.low:.2f}", "middle"),
        _draw_svg_text(_PLOT_LEFT + _PLOT_WIDTH, plot_bottom + 17, f"{axis.high:.2f}", "middle"),
        _draw_svg_text(12, plot_bottom + 42, note, "start"),
        "</svg>\n",
    ]
    return "\n".join(elements)


def _draw_svg_row(agent: AgentSummary, axis: _Axis, *, y: int) -> list[str]:
    labels = [
        _draw_svg_text(_PLOT_LEFT - 10, y + 4, _shorten_name(agent), "end"),
        _draw_svg_text(_PLOT_LEFT + _PLOT_WIDTH + 14, y + 4, _format_mean(agent), "start"),
    ]
    if agent.mean is None:
        return labels
    zero, mean, error_start, error_end = (f"{_PLOT_LEFT + x:.1f}" for x in axis.bar_positions(agent))
    fill = "#777" if agent.witness == HUMAN else "white"
    bar = f'<path d="M{zero} {y - 10}H{mean}v20H{zero}z" fill="{fill}" stroke="#222"/>'
    error_bar = f'<path d="M{error_start} {y - 5}v10m0 -5H{error_end}m0 -5v10" fill="none" stroke="black"/>'
    return [*labels, bar, error_bar]


def _draw_svg_text(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _shorten_name(agent: AgentSummary) -> str:
    return agent.name if len(agent.name) <= _MAX_NAME_LENGTH else agent.name[: _MAX_NAME_LENGTH - 1] + "…"


def _format_mean(agent: AgentSummary) -> str:
    if agent.mean is None:
        return f"too few scores (n = {agent.scores})"
    star = " *" if agent.welch and agent.welch.p < SIGNIFICANCE_LEVEL else ""
    return f"{agent.mean:.3f} ± {agent.standard_error:.3f} (n = {agent.scores:,}){star}"


def _get_error_range(agent: AgentSummary) -> tuple[float, float]:
    mean, error = agent.mean or 0, agent.standard_error or 0
    return mean - error, mean + error


def _fit_axis(agents: Sequence[AgentSummary], length: int) -> _Axis:
    """Return an axis that includes zero and every error bar. If they are all at zero, it runs to 1."""
    values = [0, *(value for agent in agents for value in _get_error_range(agent))]
    return _Axis(low=min(values), high=max(values) if any(values) else 1, length=length)
