"""Draws the benchmark's ratios as bars, for the README."""

import math
from collections.abc import Sequence
from html import escape

LEFT, DECADE, PITCH, TOP = 330, 150, 24, 44


def draw(bars: Sequence[tuple[str, float]]) -> str:
    bottom = TOP + PITCH * len(bars)
    width, height = LEFT + 3 * DECADE + 30, bottom + 28
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="14" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{LEFT}" y="24" font-weight="bold">Times as fast as the fastest peer</text>',
    ]
    for power in range(4):
        x = LEFT + DECADE * power
        parts += [
            f'<path d="M{x} {TOP - 4}V{bottom}" stroke="#ccc"/>',
            f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{10**power}×</text>',
        ]
    for place, (name, ratio) in enumerate(bars):
        y, length = TOP + PITCH * place, DECADE * math.log10(max(1, ratio))
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="16" fill="#0072b2"/>',
            f'<text x="{LEFT + length + 6:.0f}" y="{y + 13}">{ratio:.{int(ratio < 10)}f}×</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
