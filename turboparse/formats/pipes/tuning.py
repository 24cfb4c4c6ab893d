"""Settings for a whole process, and so only for our own: the program, and its workers."""

import atexit
import gc

YOUNG_OBJECTS, LARGE_BYTES = 50_000, 1 << 22


def tune_process() -> None:
    gc.set_threshold(YOUNG_OBJECTS)  # Reading makes many objects and no cycles.
    atexit.register(gc.freeze)  # A last collection takes longer than many a command.
    # Once glibc has freed a block of this size, it stops returning each chunk's memory to the system.
    bytes(LARGE_BYTES)
