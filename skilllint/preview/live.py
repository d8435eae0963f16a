"""The publication that is being served, which a reload replaces."""

import os
from collections.abc import Mapping, Sequence

from skilllint.preview.catalog.publisher import Publication
from skilllint.preview.sdk_server import SkillServer
from skilllint.settings import Settings


class Live:
    def __init__(self, publication: Publication, settings: Settings, notes: Sequence[str] = ()) -> None:
        self.notes = notes  # for the playground, about what is not served
        self.publication = publication
        self.settings = settings
        self.revision = _new_revision()
        self.mcp = SkillServer(lambda: self.publication.snapshot)

    async def replace(self, publication: Publication, settings: Settings) -> None:
        changed = publication.snapshot.changed_since(self.publication.snapshot)
        if changed or publication[1:] != self.publication[1:] or settings != self.settings:
            self.publication, self.settings, self.revision = publication, settings, _new_revision()
        if changed:
            await self.mcp.announce(changed)


def _new_revision() -> str:
    """Random, so that an open page notices a restarted server too."""
    return os.urandom(8).hex()


def client_config(url: str, *, with_token: bool = False) -> Mapping[str, object]:
    headers = {"headers": {"Authorization": "Bearer YOUR_TOKEN"}} if with_token else {}
    return {"mcpServers": {"skilllint-preview": {"type": "http", "url": url, **headers}}}
