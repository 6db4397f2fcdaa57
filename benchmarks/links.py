"""How fast transcripts are linked, and that the time grows as their length does.

    python benchmarks/links.py [FILE... --gm NAME]

Without files, the example game is repeated. The peer splits each line into lower-case words and does nothing else.
It exits with 1 if ten times the lines take over twelve times as long.
"""

from __future__ import annotations

import argparse
import re
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from measuring import best

from pybrain import Line, extract_links, read_transcript

EXAMPLE = Path(__file__).parents[1] / "examples" / "game.vtt"
SIZES = (10_000, 100_000)
MOST_GROWTH = 12
WORD = re.compile(r"[\w']+")


def split_words(lines: list[Line]) -> None:
    for line in lines:
        WORD.findall(line.text.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=[EXAMPLE])
    parser.add_argument("--gm", default="Sam")
    arguments = parser.parse_args()
    transcript = [line for path in arguments.files for line in read_transcript(path)]
    short, long = (list(islice(cycle(transcript), size)) for size in SIZES)
    modes = {
        "A game": {"gm": arguments.gm},
        "With traces": {"gm": arguments.gm, "emit_traces": True},
        "With the optional scores": {
            "gm": arguments.gm,
            "idf": True,
            "penalize_monologues": True,
            "match_addressees": True,
        },
        "Without a game master": {},
    }
    print(f"| Mode | Lines a second | Time ÷ splitting words | Time for {SIZES[1]:,} lines ÷ {SIZES[0]:,} |")
    print("|---|---|---|---|")
    growths = []
    for name, options in modes.items():
        link = partial(extract_links, **options)
        small, large, peer = best(partial(link, short), partial(link, long), partial(split_words, short))
        growths.append(large / small)
        print(f"| {name} | {len(short) / small:,.0f} | {small / peer:.1f} | {growths[-1]:.1f} |", flush=True)
    sys.exit(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    main()
