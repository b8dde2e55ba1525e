"""The edit distance between two ordered trees, by Zhang and Shasha's (1989) recursion."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

# For each node, in reading order: its label, and its parent's position or None.
Tree: TypeAlias = Sequence[tuple[str, int | None]]


def tree_distance(first: Tree, second: Tree) -> int:
    """The fewest insertions, deletions and renamings of nodes that turn one tree into the other."""
    a, b = _postorder(first), _postorder(second)

    @cache
    def distance(start_a: int, end_a: int, start_b: int, end_b: int) -> int:
        """The distance between the forests a[start_a:end_a] and b[start_b:end_b]."""
        if start_a == end_a or start_b == end_b:
            return (end_a - start_a) + (end_b - start_b)
        # The last node of a forest is the root of its last tree.
        root_a, root_b = end_a - 1, end_b - 1
        label_a, tree_a = a[root_a]
        label_b, tree_b = b[root_b]
        delete = 1 + distance(start_a, root_a, start_b, end_b)
        insert = 1 + distance(start_a, end_a, start_b, root_b)
        below_roots = distance(tree_a, root_a, tree_b, root_b)
        earlier_trees = distance(start_a, tree_a, start_b, tree_b)
        return min(delete, insert, (label_a != label_b) + below_roots + earlier_trees)

    result = distance(0, len(a), 0, len(b))
    distance.cache_clear()  # frees the memory now, not at the next garbage collection
    return result


def _postorder(tree: Tree) -> list[tuple[str, int]]:
    """The nodes, each after its children: its label, and where its subtree starts in this list."""
    nodes: list[tuple[str, int]] = []

    def add_children(parent: int | None) -> None:
        for position, (label, above) in enumerate(tree):
            if above == parent:
                start = len(nodes)
                add_children(position)
                nodes.append((label, start))

    add_children(None)
    return nodes
