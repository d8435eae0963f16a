"""A fixed set of skills with their bytes. Each reply is made from one snapshot."""

import mimetypes
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import Json
from skilllint.preview.catalog.uris import skill_uri, uri_of

DIRECTORY_TYPE = "inode/directory"
_NEWER_TYPES = {".md": "text/markdown", ".yaml": "application/yaml", ".yml": "application/yaml", ".webp": "image/webp"}


class File(NamedTuple):
    data: bytes
    digest: str
    is_text: bool
    is_executable: bool = False

    @classmethod
    def of(cls, data: bytes, *, is_executable: bool = False) -> "File":
        is_text = b"\0" not in data and (data.isascii() or data.decode("utf-8", "replace").encode() == data)
        return cls(data, f"sha256:{sha256(data).hexdigest()}", is_text, is_executable)


@cache
def _media_types() -> dict[str, str]:
    """Python's own table, not the machine's, so that every machine serves the same."""
    return mimetypes.MimeTypes().types_map[True] | _NEWER_TYPES


class Snapshot:
    """`frontmatters` is keyed by each skill's directory and `files` by path, both relative to the catalog."""

    def __init__(self, frontmatters: Mapping[str, Json], files: Mapping[str, File]) -> None:
        self.frontmatters = frontmatters
        self.files = dict(sorted(files.items()))
        # These three are keyed by URI.
        self.contents: dict[str, File] = {}
        self.resources: dict[str, Json] = {}
        self.directories: dict[str, dict[str, Json]] = {}
        self.files_by_skill: dict[str, list[str]] = {skill: [] for skill in frontmatters}
        manifests: dict[str, list[Json]] = {skill: [] for skill in frontmatters}
        for path, file in self.files.items():
            uri = uri_of(path)
            self.contents[uri] = file
            self.resources[uri] = self._describe(path, uri, file)
            self._add_to_directories(path, self.resources[uri])
            for folder in paths.ancestors(path):
                if folder in manifests:
                    self.files_by_skill[folder].append(path)
                    manifests[folder].append({"uri": uri, "digest": file.digest, "size": len(file.data)})
        self.entries: dict[str, Json] = {
            skill_uri(skill): {"uri": skill_uri(skill), "frontmatter": frontmatters[skill], "resources": manifest}
            for skill, manifest in sorted(manifests.items())
        }

    def _describe(self, path: str, uri: str, file: File) -> Json:
        fallback = "text/plain" if file.is_text else "application/octet-stream"
        media_type = _media_types().get(paths.suffix(path), fallback)
        resource = {"uri": uri, "name": paths.name(path), "mimeType": media_type, "size": len(file.data)}
        if paths.name(path) == paths.SKILL_FILE and (frontmatter := self.frontmatters.get(paths.parent(path))):
            resource |= {"name": frontmatter["name"], "description": frontmatter["description"]}
        return resource

    def _add_to_directories(self, path: str, resource: Json) -> None:
        for folder in paths.ancestors(path):
            is_known = (uri := uri_of(folder)) in self.directories
            self.directories.setdefault(uri, {})[resource["uri"]] = resource
            if is_known:
                return
            resource = {"uri": uri, "name": paths.name(folder), "mimeType": DIRECTORY_TYPE}

    def changed_since(self, older: "Snapshot") -> list[str]:
        """The URIs of files that were added, changed or removed."""
        now, before = ({(uri, file.digest) for uri, file in each.contents.items()} for each in (self, older))
        return sorted({uri for uri, _ in now ^ before})
