"""The colours and markers that all figures share."""

# The Okabe–Ito palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, YELLOW, RED, GREY = "#56B4E9", "#F0E442", "#D55E00", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, YELLOW)
"""Classes take these colours in sorted order. RED is kept for highlights."""
MANY_COLOURS = (*COLOURS, RED, "#332288", "#882255", "#999933")
"""The colours of a fitted tree, which may have many classes. The last three are Paul Tol's."""
MARKERS = ("o", "s", "^", "D", "v", "P")


def tint(colour: str, strength: float = 0.25) -> str:
    """A "#rrggbb" colour thinned with white, as a background for black text."""
    parts = (round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:]))
    return f"#{bytes(parts).hex()}"
