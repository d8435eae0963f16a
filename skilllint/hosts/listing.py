"""What a host tells the model about its skills, and what it leaves out when they do not fit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skilllint.findings import ListingEntry

_TRUE = ("true", "True", "TRUE")


class Line(NamedTuple):
    """One skill of a listing."""

    skill: ListingEntry
    description: str
    characters: int  # with its description
    is_described: bool


class FittedListing(NamedTuple):
    lines: Sequence[Line]
    characters: int  # that all the lines would take
    budget: int | None
    built_in: int

    @property
    def described(self) -> int:
        return sum(line.is_described for line in self.lines)

    @property
    def room(self) -> int | None:
        """The budget that is left after the host's built-in skills."""
        return None if self.budget is None else max(self.budget - self.built_in, 0)

    @property
    def costliest(self) -> list[Line]:
        return sorted(self.lines, key=lambda line: -line.characters)


class Listing(NamedTuple):
    """Each field is a key of a profile's `listing`, described in host.schema.json."""

    fields: Sequence[str] = ("description",)
    hidden_by: str = ""
    per_skill: int = 0
    per_name: int | None = None
    built_in: int = 0
    has_descriptions: bool = True
    context: int | None = None
    budget_per_token: float = 0
    longest_entry: int | None = None

    def budget(self, least: int) -> int:
        return max(least, round((self.context or 0) * self.budget_per_token))

    def is_hidden(self, skill: ListingEntry) -> bool:
        return dict(skill.fields).get(self.hidden_by) in _TRUE

    def lines(self, skills: Iterable[ListingEntry]) -> list[Line]:
        found = []
        for skill in skills:
            fields = dict(skill.fields)
            if fields.get(self.hidden_by) not in _TRUE:
                text = " - ".join([each for key in self.fields if key in fields and (each := fields[key].strip())])
                text = text[: self.longest_entry] if self.has_descriptions else ""
                # Without a description, a host names the skill a second time, in its path.
                size = self.per_skill + len(skill.name) + (len(text) if self.has_descriptions else len(skill.name))
                found.append(Line(skill, text, size, self.has_descriptions))
        return found

    def fitted(self, skills: Iterable[ListingEntry], budget: int | None) -> FittedListing:
        """`skills` are in the host's order. Skills that do not fit keep only their names."""
        lines = self.lines(skills)
        listed = FittedListing(lines, sum(line.characters for line in lines), budget, self.built_in)
        if (room := listed.room) is None or listed.characters <= room:
            return listed
        bare = [0 if self.per_name is None else self.per_name + len(line.skill.name) for line in lines]
        room -= sum(bare)
        kept = []
        for line, reserved in zip(lines, bare, strict=True):
            fits = line.characters - reserved <= room
            if fits:
                room -= line.characters - reserved
            elif not reserved:  # A host that reserves room for every name goes on to shorter entries. Others stop.
                room = -1
            kept.append(line._replace(is_described=line.is_described and fits))
        return listed._replace(lines=kept)
