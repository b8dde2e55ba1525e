"""Which passages of two documents belong together.

1. Match sentences that are each other's best choice, with a bonus for similar neighbours.
2. Join free neighbours to either side of a match, while they supply more of the other side.
3. Penalise a match that has a close competitor, or that does not adjoin the matches around it.

The settings were chosen on the documents of `deplain` whose number is divisible by 3.
"""

import heapq
from collections.abc import Collection, Iterator
from itertools import count, product

import numpy as np
from scipy import sparse

from pairsim.alignment.passages import Passages

MIN_COSINE = 0.1  # below it, two sentences are never matched
ORDER_BONUS = 0.5  # times the cosine of the neighbouring sentences
NEIGHBOURS = 2  # sentences before and after that count as neighbouring
ROUNDS = 2  # of matching and joining; a later round takes up the sentences left free
LONGEST_STEP = 3  # sentences joined at once, which bridges those that share nothing
COST_OF_LENGTH = 0.1  # of a join, times the weight of all the n-grams that it adds
COST_OF_SENTENCE = 0.01  # and for each sentence, as a share of the other side
COMPETITOR_PENALTY = 0.3  # times the best competitor's cosine
BREAK_PENALTY = 0.125  # for each end at which no other match adjoins

Link = tuple[int, int, float]  # a sentence of each document, and their score
Match = tuple[range, range]  # a passage of each document


def scored_matches(
    passages: Passages, sides: Collection[int], use_order: bool
) -> Iterator[tuple[Match, float, float]]:
    """Every match, in reading order, with its cosine and that cosine after the penalties."""
    cosines = passages.cosines
    links = _links(cosines, use_order)
    free = set(range(cosines.shape[0])), set(range(cosines.shape[1]))
    matches: list[Match] = []
    for _ in range(ROUNDS):
        seeds = _mutual_best(links, free)
        matches += _joined(seeds, free, passages, sides)
    matches.sort(key=lambda match: match[0].start)

    penalties = COMPETITOR_PENALTY * _best_competitors(matches, cosines)
    if use_order:
        penalties += BREAK_PENALTY * _breaks(matches, cosines.shape)
    for match, penalty in zip(matches, penalties, strict=True):
        cosine = passages.cosine(*match)
        # The penalty moves the zero of the scale up, and leaves identical passages at 1.
        yield match, cosine, (cosine - penalty) / (1 - penalty)


def _links(cosines: sparse.csr_matrix, use_order: bool) -> list[Link]:
    """The pairs of sentences that could be matched, best first."""
    cells = cosines.tocoo()
    close = cells.data >= MIN_COSINE
    a, b, score = cells.row[close], cells.col[close], cells.data[close]
    if use_order:
        before = _best_neighbours(cosines, a, b, direction=-1)
        after = _best_neighbours(cosines, a, b, direction=1)
        score = score + ORDER_BONUS * (before + after) / 2
    # Of two copies of a sentence, the one at about the same place in its text comes first.
    apart = np.abs(a / cosines.shape[0] - b / cosines.shape[1])
    best_first = np.lexsort((apart, -score))
    columns = (column[best_first].tolist() for column in (a, b, score))
    return list(zip(*columns, strict=True))


def _best_neighbours(
    cosines: sparse.csr_matrix, a: np.ndarray, b: np.ndarray, direction: int
) -> np.ndarray:
    """For each link, the highest cosine among the sentences just before (-1) or after (1) it."""
    best = np.zeros(len(a))
    for step_a, step_b in product(range(1, NEIGHBOURS + 1), repeat=2):
        rows, columns = a + direction * step_a, b + direction * step_b
        inside = (rows >= 0) & (rows < cosines.shape[0])
        inside &= (columns >= 0) & (columns < cosines.shape[1])
        if inside.any():
            found = cosines[rows[inside], columns[inside]].A1
            best[inside] = np.maximum(best[inside], found)
    return best


def _mutual_best(links: list[Link], free: tuple[set[int], set[int]]) -> list[Match]:
    """Match the free sentences of which neither has a better free partner; they leave `free`."""
    free_a, free_b = free
    open_links = [(a, b, score) for a, b, score in links if a in free_a and b in free_b]
    best_of_a: dict[int, float] = {}
    best_of_b: dict[int, float] = {}
    matches = []
    for a, b, score in open_links:
        # The links come best first, so a sentence's first score is its best.
        best_of_a.setdefault(a, score)
        best_of_b.setdefault(b, score)
        if score == best_of_a[a] == best_of_b[b] and a in free_a and b in free_b:
            matches.append((range(a, a + 1), range(b, b + 1)))
            free_a.remove(a)
            free_b.remove(b)
    return matches


def _joined(
    seeds: list[Match], free: tuple[set[int], set[int]], passages: Passages, sides: Collection[int]
) -> list[Match]:
    """Grow the matches, best join first, so that a sentence goes to the match that gains most."""
    matches = list(seeds)
    offers: list[tuple[float, int, int, Match, int, range]] = []
    tickets = count()  # settle ties

    def make_offers(number: int) -> None:
        for side in sides:
            for gain, added in _joins(matches[number], side, free[side], passages):
                offer = -gain, next(tickets), number, matches[number], side, added
                heapq.heappush(offers, offer)

    for number in range(len(matches)):
        make_offers(number)
    while offers:
        _, _, number, match, side, added = heapq.heappop(offers)
        if match != matches[number] or not free[side].issuperset(added):
            continue  # an earlier join has outdated this offer
        free[side].difference_update(added)
        longer = range(min(match[side].start, added.start), max(match[side].stop, added.stop))
        matches[number] = (longer, match[1]) if side == 0 else (match[0], longer)
        make_offers(number)
    return matches


def _joins(
    match: Match, side: int, free: set[int], passages: Passages
) -> Iterator[tuple[float, range]]:
    """The free sentences next to one side of a match that are worth joining, with their gain."""
    passage = match[side]
    steps = range(1, LONGEST_STEP + 1)
    before = [range(passage.start - step, passage.start) for step in steps]
    after = [range(passage.stop, passage.stop + step) for step in steps]
    options = [added for added in before + after if free.issuperset(added)]
    if not options:
        return
    own = passages.ngrams(side, passage)
    other = passages.ngrams(1 - side, match[1 - side])
    whole = passages.weight(other)
    for added in options:
        new = passages.ngrams(side, added) - own
        supplied = passages.weight(new & other) - COST_OF_LENGTH * passages.weight(new)
        gain = supplied / whole / len(added) - COST_OF_SENTENCE
        if gain > 0:
            yield gain, added


def _best_competitors(matches: list[Match], cosines: sparse.csr_matrix) -> np.ndarray:
    """For each match, the highest cosine of one of its sentences with a sentence outside it."""
    unmatched = len(matches)
    match_of_a, match_of_b = (np.full(length, unmatched) for length in cosines.shape)
    for number, (passage_a, passage_b) in enumerate(matches):
        match_of_a[passage_a] = match_of_b[passage_b] = number
    cells = cosines.tocoo()
    owner_a, owner_b = match_of_a[cells.row], match_of_b[cells.col]
    outside = owner_a != owner_b
    best = np.zeros(unmatched + 1)
    np.maximum.at(best, owner_a[outside], cells.data[outside])
    np.maximum.at(best, owner_b[outside], cells.data[outside])
    return best[:unmatched]


def _breaks(matches: list[Match], lengths: tuple[int, int]) -> np.ndarray:
    """For each match, how many of its two ends touch neither another match nor the texts' ends."""
    starts = [(a.start, b.start) for a, b in matches]
    stops = [(a.stop, b.stop) for a, b in matches]
    all_starts, all_stops = {*starts, lengths}, {*stops, (0, 0)}
    break_before = np.array([start not in all_stops for start in starts], dtype=int)
    break_after = np.array([stop not in all_starts for stop in stops], dtype=int)
    return break_before + break_after
