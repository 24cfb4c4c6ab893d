"""One Markdown table from the output of `turboparse eval --json`, for experiments.mk.

Usage: python scripts/results_table.py SET/SYSTEM.json…
"""

import json
import sys
from pathlib import Path

from harness import print_table

COLUMNS = ("UPOS", "UAS", "LAS", "UAS_nopunct", "tags", "F1", "exact", "discontinuous_F1", "LF", "LM")


def main(paths: list[Path]) -> None:
    results = {path: json.loads(path.read_text(encoding="utf-8")) for path in paths}
    keys = [key for key in COLUMNS if any(key in scores for scores in results.values())]
    # A score never goes without its settings, which hold the scorer's warnings too.
    notes = list(dict.fromkeys(scores["settings"] for scores in results.values()))
    print_table(
        ["Set", "System", "Sentences", *keys, "Settings"],
        (
            [
                path.parent.name,
                path.stem,
                *map(scores.get, ["sentences", *keys]),
                notes.index(scores["settings"]) + 1,
            ]
            for path, scores in results.items()
        ),
    )
    for number, note in enumerate(notes, 1):
        print(f"{number}. {note}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(list(map(Path, sys.argv[1:])))
