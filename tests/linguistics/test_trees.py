"""The edit distance between trees, against a published example and the plain recursion."""

import random
from functools import cache

import pytest


def nested(tree, parent=None):
    """The trees under `parent`, each as its label and the trees under it."""
    children = [position for position, (_, above) in enumerate(tree) if above == parent]
    return tuple((tree[child][0], nested(tree, child)) for child in children)


@cache
def naive(first, second):
    """The last root of one side is deleted, or the last roots are matched."""
    costs = []
    if first:
        costs.append(1 + naive(first[:-1] + first[-1][1], second))
    if second:
        costs.append(1 + naive(first, second[:-1] + second[-1][1]))
    if first and second:
        (a, under_a), (b, under_b) = first[-1], second[-1]
        costs.append((a != b) + naive(under_a, under_b) + naive(first[:-1], second[:-1]))
    return min(costs, default=0)


def test_zhang_and_shashas_example(notebook):
    first = [("f", None), ("d", 0), ("a", 1), ("c", 1), ("b", 3), ("e", 0)]
    second = [("f", None), ("c", 0), ("d", 1), ("a", 2), ("b", 2), ("e", 0)]
    assert notebook.tree_distance(first, second) == 2


@pytest.mark.parametrize("seed", range(20))
def test_random_trees_are_as_far_apart_as_the_recursion_says(notebook, seed):
    draw = random.Random(seed)
    first, second = (
        [(draw.choice("abc"), draw.choice([None, *range(n)])) for n in range(draw.randrange(9))]
        for _ in range(2)
    )
    assert notebook.tree_distance(first, second) == naive(nested(first), nested(second))
