"""The pictures of problems. The browser draws a tree itself, and the others are drawn here."""

from collections.abc import Iterable
from typing import Any

from autograder.judge.worker.values import decode, encode
from autograder.problems.problem import Sketch, Statement
from autograder.problems.variants import variant_digest
from autograder.site import ahead, reach
from autograder.site.cache import cached_map
from autograder.site.folder import SiteFiles
from autograder.storage import gzipped_json
from cartlib.i18n import _

BATCH = 25


def add_sketches(statements: Iterable[Statement], files: SiteFiles) -> list[str]:
    """Add the pictures that need matplotlib to a site. Returns their functions' names."""
    sketches = [statement.sketch for statement in statements]
    samples = {sketch.function: sketch for sketch in sketches}
    names = [name for name, sketch in samples.items() if needs_matplotlib(sketch)]
    stored = [encode(sketch) for sketch in sketches if sketch.function in names]
    different = list({variant_digest(sketch): sketch for sketch in stored}.values())
    batches = [(different[k : k + BATCH],) for k in range(0, len(different), BATCH)]
    for batch in cached_map(draw_sketches, batches, _("Drawing the problems")):
        files |= batch
    return names


def needs_matplotlib(sketch: Sketch) -> bool:
    with ahead.as_on_site(), reach.traced() as trace:
        sketch.draw()
    return bool(trace.missing)


def draw_sketches(sketches: list[Any]) -> dict[str, bytes]:
    pictures = {variant_digest(sketch): decode(sketch).draw().html for sketch in sketches}
    return {f"sketches/{name}.json.gz": gzipped_json(html) for name, html in pictures.items()}
