"""The making of pictures: of a Node, of a fitted tree, and of a matplotlib figure.

A tree is drawn as SVG, with NumPy alone: `trees` and `fitted` make the boxes, and `layout` places
them. `figures` starts and finishes a matplotlib figure. Either way, the result is a `Picture`.
"""
