"""The solution page's pictures, as data for the template. `problems.diagrams` lays them out."""

from typing import Any

from bayesquiz.paper.typesetting import Data, prose
from problems.diagrams.gallery import pictures_of
from problems.diagrams.sample_space import Grid, SampleSpace, Venn
from problems.diagrams.trees import Tree
from problems.messages import gettext as _
from problems.notation.formatting import sentence
from problems.questions.base import Question


def tree_data(tree: Tree) -> Data:
    """The frame is apart from the words, so that Typst draws it once for all trees of a shape."""
    boxes = [(node.x, node.y, node.width, node.kept) for node in tree.nodes]
    words = [
        (prose(node.label), node.squeezed_to, node.amount, node.amount_size, node.note)
        for node in tree.nodes
    ]
    return {"height": tree.height, "curves": tree.curves, "boxes": boxes, "words": words}


def sample_space_data(question: Question) -> list[Data]:
    """Return a part's grid of outcomes, tree and Venn diagram, where it has them."""
    space = pictures_of(question)
    if not isinstance(space, SampleSpace):
        return []
    pictures = [
        _grid(space.grid, space) if space.grid else None,
        _tree(space.tree, space) if space.tree else None,
        _venn(space.venn, space) if space.venn else None,
    ]
    return list(filter(None, pictures))


def _captioned(kind: str, drawing: Data, space: SampleSpace, *captions: Any, **names: Any) -> Data:
    names |= {"event": space.event_name, "condition": space.condition_name}
    said = [prose(caption.format(**names)) for caption in captions if caption]
    return drawing | {"kind": kind, "captions": said}


def _grid(grid: Grid, space: SampleSpace) -> Data:
    return _captioned(
        "grid",
        {"columns": grid.columns, "rows": grid.rows},
        space,
        _(
            "Every pair of outcomes, all equally likely: “{rows}” down the side, "
            "and “{columns}” along the top."
        ),
        space.condition and _("Pairs with “{condition}” have a dot: {total} in all."),
        space.event and _("The dot is filled where “{event}” holds: {asked} of {total}."),
        rows=grid.row_name,
        columns=grid.column_name,
        asked=grid.asked,
        total=grid.possible,
    )


def _tree(tree: Tree, space: SampleSpace) -> Data:
    marked = (
        _("Heavy borders mark the paths with both “{event}” and “{condition}”.")
        if space.condition
        else _("Heavy borders mark the paths with “{event}”.")
    )
    caption = _(
        "Each box has its probability given the boxes before it. "
        "At the right is the probability of the whole path."
    )
    return _captioned("tree", tree_data(tree), space, caption, space.event and marked)


def _venn(venn: Venn, space: SampleSpace) -> Data:
    circles = [
        circle._asdict() | {"label": prose(sentence(circle.label))} for circle in venn.circles
    ]
    regions = [
        region._asdict() | {"is_shaded": region.in_condition and space.condition is not None}
        for region in venn.regions
    ]
    return _captioned(
        "venn",
        {"height": venn.height, "circles": circles, "regions": regions},
        space,
        _("A Venn diagram. It is not to scale."),
        space.condition and _("Shaded, what is known: {condition}"),
        space.event and _("Striped, what is asked: {event}"),
    )
