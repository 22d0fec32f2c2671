"""Network expansion: lists of genes gain their neighbours, by breadth-first search."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from .names import NameMatch, SequenceRecord


@dataclass(frozen=True)
class Partners:
    """What a network knows of one gene."""

    name: str
    """The network's own name for it."""
    scores: Mapping[str, float]


Network: TypeAlias = Callable[[Sequence[str]], Mapping[str, Partners]]
"""For those of these symbols that it knows."""


@dataclass(frozen=True)
class Link:
    """One path by which a name came in: from a list, or as the neighbour of a gene."""

    name: str
    list: str
    degree: int = 0
    via: str = ""
    origin: str = ""
    """The listed gene at which the path began."""
    score: float | None = None


@dataclass(frozen=True)
class Gene:
    record: SequenceRecord
    links: tuple[Link, ...]
    """The shortest paths to it, the strongest first."""

    @property
    def lists(self) -> list[str]:
        return sorted({link.list for link in self.links})

    @property
    def origin(self) -> str:
        return self.links[0].origin or self.record.symbol


@dataclass(frozen=True)
class Expansion:
    genes: dict[str, Gene]
    links: list[Link]
    matches: dict[str, NameMatch]
    in_network: dict[str, str]
    """For each gene that the network was asked about, its name there; empty if it has none."""


def expand(
    listed: Sequence[Link],
    look_up: Callable[[Iterable[str]], dict[str, NameMatch]],
    network: Network | None,
    degrees: int,
    neighbours: int,
) -> Expansion:
    """The listed genes, then each one's strongest partners, and then theirs.

    A gene belongs to the lists that reach it in the fewest steps.
    """
    found, links = Expansion({}, [], {}, {}), list(listed)
    for degree in range(degrees + 1):
        found.links.extend(links)
        found.matches.update(look_up(k.name for k in links if k.name not in found.matches))
        new = _new_genes(links, found)
        found.genes.update(new)
        if network is None or degree == degrees or not new:
            break
        known = network(list(new))
        found.in_network.update({s: known[s].name if s in known else "" for s in new})
        links = [
            Link(name, listed_in, degree + 1, symbol, origin, score)
            for symbol, gene in new.items()
            if symbol in known
            for name, score in _strongest(known[symbol], neighbours)
            for listed_in, origin in _origins(gene).items()
        ]
    return found


def _new_genes(links: Sequence[Link], found: Expansion) -> dict[str, Gene]:
    genes: dict[str, Gene] = {}
    for link in sorted(links, key=lambda link: -(link.score or 0)):
        record = found.matches[link.name].record
        if record and record.symbol not in found.genes:
            gene = genes.get(record.symbol, Gene(record, ()))
            genes[record.symbol] = Gene(gene.record, (*gene.links, link))
    return genes


def _origins(gene: Gene) -> dict[str, str]:
    """For each of its lists, the listed gene that it stems from."""
    return {link.list: link.origin or gene.record.symbol for link in reversed(gene.links)}


def _strongest(partners: Partners, most: int) -> list[tuple[str, float]]:
    others = (pair for pair in partners.scores.items() if pair[0] != partners.name)
    return sorted(others, key=lambda pair: (-pair[1], pair[0]))[:most]
