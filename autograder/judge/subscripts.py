"""Subscripts and powers, which hints, replies and problems write as in C_α(T_t) and p^q.

Code is left as it is, and so is a name such as min_rows.
"""

import re

INDEXED = r"(?<![A-Za-z0-9_])([A-Za-zα-ω])([_^])([A-Za-zα-ω]|\d+)(?![A-Za-z_])"
IN_HTML = re.compile(rf"<code\b.*?</code>|<pre\b.*?</pre>|<[^>]*>|{INDEXED}", re.DOTALL)
IN_TEXT = re.compile(rf"`[^`]*`|^    .*|{INDEXED}", re.MULTILINE)
TAGS = {"_": "sub", "^": "sup"}
LOWERED = dict(zip("0123456789ijkmnt", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙₜ", strict=True))


def typeset_html(html: str) -> str:
    def typeset(found: re.Match[str]) -> str:
        symbol, sign, index = found.groups()
        return f"{symbol}<{TAGS[sign]}>{index}</{TAGS[sign]}>" if symbol else found[0]

    return IN_HTML.sub(typeset, html)


def typeset_text(text: str) -> str:
    """Plain text with each subscript lowered that Unicode has. It has no lowered α or L."""

    def typeset(found: re.Match[str]) -> str:
        symbol, sign, index = found.groups()
        if sign == "_" and set(index) <= LOWERED.keys():
            return symbol + "".join(LOWERED[character] for character in index)
        return found[0]

    return IN_TEXT.sub(typeset, text)
