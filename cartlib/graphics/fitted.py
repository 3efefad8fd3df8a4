"""A fitted tree as a picture for a slide: a card for each node, and an answer on each branch."""

from typing import Any

from cartlib.graphics import svg
from cartlib.graphics.cards import LARGE, MUTED, SMALL, Card, Key, Means, Shares
from cartlib.graphics.labels import list_lines, name_lines, width
from cartlib.graphics.layout import GAP, LINE, PADDING, Block, DrawnNode, assemble, label
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import percent

MARGIN = 14
BRANCH = "#8c8c8c"
ANSWER_LINES = 4
MIN_WIDTH = 480
"""The width that the legend needs, however small the tree."""


def fitted_tree(cards: list[Card], classes: list[Any] | None, target: str, alt: str) -> Picture:
    """Draw the cards, which come level by level. A regression tree has no classes."""
    style = Means(cards) if classes is None else Shares(cards, classes)
    is_weighted = any(abs(card.weight - card.rows) > 1e-9 * card.rows for card in cards)
    notes = [row_lines(card, cards[0], is_weighted) for card in cards]
    inside = max(card_width(card, style, lines) for card, lines in zip(cards, notes, strict=True))
    nodes = []
    for card, lines in zip(cards, notes, strict=True):
        pen = 1 + 4 * card.weight / cards[0].weight, BRANCH  # Thicker where more of the table goes.
        blocks = answer_label(card), card_box(card, style, lines, inside), column_label(card)
        nodes.append(DrawnNode(*blocks, card.children, pen))
    tree = assemble(nodes)
    key = legend(legend_keys(style, target, is_weighted), max(tree.width, MIN_WIDTH))
    wide, high = max(tree.width, key.width) + 2 * MARGIN, tree.height + key.height + 2.5 * MARGIN
    markup = svg.moved(tree.markup, wide / 2, MARGIN)
    markup += svg.moved(key.markup, wide / 2, tree.height + 2 * MARGIN)
    return Picture(svg.document(markup, wide, high), alt)


def row_lines(card: Card, root: Card, is_weighted: bool) -> list[str]:
    """The foot of a card: its share of the table, and the number of leaves that are not drawn."""
    lines = [f"n = {card.rows:,}"]
    if card is not root:
        lines[0] += f" · {percent(card.rows / root.rows)}"
        if is_weighted:
            lines.append(_("{share} of weight").format(share=percent(card.weight / root.weight)))
    if card.hidden_leaves:
        lines.append(_("{count} leaves below").format(count=f"{card.hidden_leaves:,}"))
    return lines


def card_width(card: Card, style: Shares | Means, notes: list[str]) -> float:
    """The room that a card needs inside. All cards get the largest, so that bars compare."""
    headings = [width(line, LARGE, bold=True) for line in style.heading(card)]
    return max(*headings, style.caption(card)[1], *(width(line, SMALL - 1) for line in notes))


def card_box(card: Card, style: Shares | Means, notes: list[str], inside: float) -> Block:
    parts, y = [], PADDING - 3.0
    for line in style.heading(card):
        parts.append(svg.text(line, 0, y := y + LINE + 1, LARGE, font_weight="bold"))
    parts.append(svg.moved(style.bar(card, inside), -inside / 2, y + 6))
    caption, wide = style.caption(card)
    parts.append(svg.moved(caption, -wide / 2, y := y + 2 * LINE))
    for line in notes:
        parts.append(svg.text(line, 0, y := y + LINE - 1, SMALL - 1, fill=MUTED))
    outside, height = inside + 2 * PADDING, y + PADDING + 1
    border = {"stroke": BRANCH if card.children else MUTED}
    if card.hidden_leaves:
        border["stroke_dasharray"] = "4 3"
    frame = svg.rect(-outside / 2, 0, outside, height, style.fill(card), rx=6, **border)
    return Block(frame + "".join(parts), outside, height)


def column_label(card: Card) -> Block:
    """The name of the column that a node asks about, which stands where its branches part."""
    return label(name_lines(card.column, 14), SMALL + 1, bold=True) if card.children else Block()


def answer_label(card: Card) -> Block:
    """Leaves stand close together, so a leaf's answer has less room than an inner node's."""
    room = 17 if card.children else 9
    return label(list_lines(card.answer, room, ANSWER_LINES), SMALL) if card.answer else Block()


def legend_keys(style: Shares | Means, target: str, is_weighted: bool) -> list[Key]:
    keys = [*style.legend(), ("", 0, _("n = rows · their share of all rows"))]
    if target:
        name = f"{name_lines(target, 30, 1)[0]}:"
        heading = svg.text(name, 0, 0, SMALL, font_weight="bold", text_anchor="start")
        keys.insert(0, (heading, width(name, SMALL, bold=True) - 2 * GAP, ""))
    return [*keys, ("", 0, _("bars and predictions are weighted"))] if is_weighted else keys


def legend(keys: list[Key], room: float) -> Block:
    """The keys in centred rows."""
    rows: list[tuple[str, float]] = []
    for drawing, wide, words in keys:
        markup = drawing + svg.text(words, wide + 5, 0, SMALL, text_anchor="start")
        length = wide + 5 + width(words, SMALL)
        if rows and (x := rows[-1][1] + 3 * GAP) + length <= room:
            rows[-1] = rows[-1][0] + svg.moved(markup, x, 0), x + length
        else:
            rows.append((markup, length))
    pitch = LINE + 4
    parts = [svg.moved(row, -wide / 2, pitch * k + 9) for k, (row, wide) in enumerate(rows)]
    return Block("".join(parts), max(wide for _row, wide in rows), pitch * len(rows))
