"""Progress bars, on a terminal only."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from turboparse.formats import Destination


@contextmanager
def progress_bar(
    unit: str = "sentences", total: int | None = None, label: str | None = None, *, hidden: bool = False
) -> Iterator[Callable[[int], object]]:
    """Gives the function to call with the number of units just finished."""
    if hidden or not sys.stderr.isatty() or not logging.getLogger("turboparse").isEnabledFor(logging.INFO):
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=f" {unit}", leave=False, delay=0.5) as bar:
        yield bar.update


@contextmanager
def stream_progress(destination: Destination) -> Iterator[Callable[[int], object]]:
    """A bar for a filter. It stays away from data on the terminal."""
    with progress_bar(hidden=sys.stdout.isatty() and not (destination.path or destination.folder)) as advance:
        yield advance


@contextmanager
def step_bars() -> Iterator[Callable[[str, int, int], None]]:
    """One bar at a time, for whichever step reports."""
    step, shown = "", 0
    advance: Callable[[int], object]

    def progress(name: str, done: int, total: int) -> None:
        nonlocal step, shown, advance
        if name != step or done < shown:
            bar.close()
            step, shown, advance = name, 0, bar.enter_context(progress_bar("steps", total or None, name))
        advance(done - shown)
        shown = done

    with ExitStack() as bar:
        yield progress
