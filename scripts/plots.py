"""The pictures of docs/results.md."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def axes(x_label: str, y_label: str) -> Axes:
    plot = Figure(figsize=(7.5, 4.2), layout="constrained").subplots()
    plot.set(xlabel=x_label, ylabel=y_label, xscale="log")
    plot.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    plot.xaxis.set_major_formatter("{x:g}")
    plot.xaxis.set_minor_formatter(ticker.NullFormatter())
    plot.spines[["top", "right"]].set_visible(False)
    plot.grid(alpha=0.25)
    return plot


def save(plot: Axes, path: Path) -> None:
    """Text stays text, and the same figures give the same file."""
    plot.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "turboparse"}):
        plot.figure.savefig(path, metadata={"Date": None})


def accuracy_against_speed(points: Iterable[tuple[str, bool, float, float]], path: Path) -> None:
    """A point is a name, whether tags were given, LAS, and the speed as a multiple of UDPipe's parser."""
    plot, points = axes("Speed, as a multiple of UDPipe's parser", "LAS"), list(points)
    for tags, marker, label in (True, "o", "given tags"), (False, "s", "from words"):
        plot.scatter([], [], marker=marker, color="gray", label=label)
        for name, _, las, speed in (point for point in points if point[1] == tags):
            plot.scatter(
                speed, las, marker=marker, color="tab:red" if name.startswith("turboparse") else "gray"
            )
            rise = -12 if name == "turboparse default" else 6  # clear of the full preset, its neighbour
            plot.annotate(name, (speed, las), (0, rise), textcoords="offset points", ha="center", fontsize=8)
    plot.margins(0.15)
    save(plot, path)


def time_against_length(lengths: Sequence[float], curves: Mapping[str, Sequence[float]], path: Path) -> None:
    plot = axes("Words in the sentence", "CPU µs a word")
    for name, times in curves.items():
        plot.plot(lengths, times, marker="o", label=name)
    plot.set_ylim(bottom=0)
    save(plot, path)
