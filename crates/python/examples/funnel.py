"""Writes the funnel that comes with the package, as a binary STL file: python funnel.py funnel.stl"""

import struct
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

# Radius and height in millimetres, from the outlet up: a cone, and then a tube.
PROFILE = [(7, 0), (25, 30), (25, 60)]
SEGMENTS = 24


def funnel() -> bytes:
    """The file's content. The funnel's axis is y."""
    angles = np.linspace(0, 2 * np.pi, SEGMENTS, endpoint=False)
    rings = [np.c_[r * np.cos(angles), np.full(SEGMENTS, y), r * np.sin(angles)].round(4) for r, y in PROFILE]
    facets = []
    for low, high in pairwise(rings):
        for k in range(SEGMENTS):
            for a, b, c in ((low[k - 1], high[k], low[k]), (low[k - 1], high[k - 1], high[k])):
                normal = np.cross(b - a, c - a)
                facets.append(struct.pack("<12fH", *normal / np.linalg.norm(normal), *a, *b, *c, 0))
    return b"A funnel, in millimetres".ljust(80) + struct.pack("<I", len(facets)) + b"".join(facets)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(funnel())
