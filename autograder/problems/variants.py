"""Which of a problem's variants is a student's.

Released handouts hold a copy of these rules, so to change them is to change the format of a pool.
"""

import hashlib
import json
import unicodedata
from pathlib import Path
from typing import Any

STATEMENTS = Path(__file__).with_name("statements")
"""In a handout: a file of each problem's variants, without their answers."""
STAMP = "cartlib_problem"
"""The key in an output's metadata that says which variant it shows."""


def plain_id(id: str) -> str:
    """An id without letter case, spaces, invisible signs, full-width forms or leading zeros."""
    signs = unicodedata.normalize("NFKC", id).casefold()
    id = "".join(sign for sign in signs if sign.isprintable() and not sign.isspace())
    return id.lstrip("0") or "0" if id.isdigit() else id


def position(id: str, kind: str, count: int) -> int:
    """A student's place in a pool. Students who share a place in one pool seldom do in another."""
    digest = hashlib.sha256(f"{kind}:{plain_id(id)}".encode()).digest()
    return int.from_bytes(digest) % count


def variant_digest(stored_statement: Any) -> str:
    """A short name for an encoded statement or sketch, by which a saved output is recognised."""
    return hashlib.sha256(json.dumps(stored_statement).encode()).hexdigest()[:12]
