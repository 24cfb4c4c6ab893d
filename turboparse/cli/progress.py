"""Progress bars, on a terminal only."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
def stream_progress(*destinations: str | None) -> Iterator[Callable[[int], object]]:
    """A bar for a filter, given its `-o` and `--out-dir`. It stays away from data on the terminal."""
    with progress_bar(hidden=sys.stdout.isatty() and not any(destinations)) as advance:
        yield advance
