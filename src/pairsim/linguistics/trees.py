"""The edit distance between two ordered trees, by Zhang and Shasha's (1989) algorithm."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

# For each node, in reading order: its label, and its parent's position or None.
Tree: TypeAlias = Sequence[tuple[str, int | None]]


class _Postorder:
    """A tree's nodes, each after its children. One extra node joins all its roots."""

    def __init__(self, tree: Tree) -> None:
        children = defaultdict(list)
        for position, (_, parent) in enumerate(tree):
            children[parent].append(position)
        self.labels: list[str | None] = []
        self.starts: list[int] = []  # where the subtree of each node begins

        def visit(position: int | None) -> None:
            start = len(self.labels)
            for child in children[position]:
                visit(child)
            self.labels.append(None if position is None else tree[position][0])
            self.starts.append(start)

        visit(None)
        # Of the subtrees that begin at one leaf, the largest gives the distances of the others.
        largest = {start: node for node, start in enumerate(self.starts)}
        self.key_roots = sorted(largest.values())


def tree_distance(first: Tree, second: Tree) -> int:
    """The fewest insertions, deletions and renamings of nodes that turn one tree into the other."""
    a, b = _Postorder(first), _Postorder(second)
    subtrees = [[0] * len(b.labels) for _ in a.labels]
    for root_a in a.key_roots:
        for root_b in b.key_roots:
            _fill_in(subtrees, a, b, root_a, root_b)
    return subtrees[-1][-1]


def _fill_in(
    subtrees: list[list[int]], a: _Postorder, b: _Postorder, root_a: int, root_b: int
) -> None:
    """Add to `subtrees` the distances that follow from comparing two key roots.

    As for strings, `table[i][j]` is the distance between the first i and the first j nodes.
    """
    start_a, start_b = a.starts[root_a], b.starts[root_b]
    nodes_b = range(start_b, root_b + 1)
    table = [list(range(len(nodes_b) + 1))]
    for node_a in range(start_a, root_a + 1):
        above = table[-1]
        row = [above[0] + 1]
        before_a = a.starts[node_a] - start_a  # how many nodes precede its subtree
        for column, node_b in enumerate(nodes_b):
            before_b = b.starts[node_b] - start_b
            drop_one = min(above[column + 1], row[column]) + 1
            if before_a or before_b:
                match = table[before_a][before_b] + subtrees[node_a][node_b]
                row.append(min(drop_one, match))
            else:  # both are whole subtrees
                match = above[column] + (a.labels[node_a] != b.labels[node_b])
                subtrees[node_a][node_b] = min(drop_one, match)
                row.append(subtrees[node_a][node_b])
        table.append(row)
