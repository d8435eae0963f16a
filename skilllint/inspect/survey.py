"""Lists every file below a folder, and finds out which of them a host reads and as what."""

from skilllint.base import paths
from skilllint.base.limits import MIB
from skilllint.fs.filesystem import FileSystem, list_or_nothing, stat_or_none
from skilllint.fs.recording import Recording
from skilllint.fs.repository import GIT
from skilllint.inspect.ability import Kind
from skilllint.inspect.registered import KIND_OF_KEY
from skilllint.project.discovery import main_file
from skilllint.project.manifests import manifest_root
from skilllint.project.namespace import find_parts
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.tree import Tree
from skilllint.settings import Settings

_INSTRUCTION_FOLDERS = frozenset({"commands", "agents"})


class Survey:
    """Files that git ignores are included, because a zip installs them too."""

    def __init__(self, source: FileSystem, root: str, settings: Settings) -> None:
        self.root = root
        self.holders = {root}  # the folders of skills and plugins
        self.skills: set[str] = set()
        self.declarations: dict[str, set[Kind]] = {}  # the files that a manifest makes hooks, servers or monitors
        self.unread: dict[str, str] = {}
        self._source = source
        self._instructions: set[str] = set()
        self._files: list[str] = []
        self._walk()
        self._read_manifests(settings)
        self.files = sorted({*self._files, *self._instructions, *self.declarations})

    def holder_of(self, path: str) -> str:
        return next((folder for folder in paths.ancestors(path) if folder in self.holders), self.root)

    def is_instructions(self, path: str) -> bool:
        """Whether a host may read it as a skill, a command or an agent, with or without a manifest."""
        if paths.is_skill_file(path) or path in self._instructions:
            return True
        folders = paths.relative(path, self.holder_of(path)).split("/")[:-1]
        if paths.suffix(path) == ".toml":
            return "commands" in folders
        return paths.suffix(path) == ".md" and not _INSTRUCTION_FOLDERS.isdisjoint(folders)

    def _walk(self) -> None:
        source, pending = self._source, [self.root]
        while pending:
            folder = pending.pop()
            try:
                listing = source.list(folder)
            except OSError as error:
                self.unread[folder] = error.strerror or str(error)
                continue
            if main_file(folder, listing):
                self.skills.add(folder)
                self.holders.add(folder)
            for name, kind in listing.items():
                path = paths.join(folder, name)
                if kind != "folder":
                    self._files.append(path)
                elif name == GIT and "HEAD" in list_or_nothing(source, path):
                    self.unread[path] = "git's own data"
                else:
                    pending.append(path)
                if kind == "link" and name in _INSTRUCTION_FOLDERS:
                    self._instructions.update(part.path for part in find_parts(source, "command", (path,), ".md"))

    def _size(self, path: str) -> int:
        stat = stat_or_none(self._source, self._source.resolve(path))
        return stat.size if stat else 0

    def _read_manifests(self, settings: Settings) -> None:
        candidates = [path for path in self._files if path.endswith(".json")]
        # Parsing takes memory in proportion to the size. A larger manifest is still searched like any other JSON.
        too_large = {path for path in candidates if self._size(path) > MIB}
        for path in too_large:
            if manifest_root(path, settings.profiles):
                self.unread[path] = "the files that this large manifest names were not looked up"
        files = tuple(path for path in candidates if path not in too_large)
        tree = Tree(Recording(self._source), self.root, (self.root,), (), files=files)
        for parts in PluginIndex(tree, settings.profiles, tuple(settings.profiles)).parts:
            if paths.below(parts.root, self.root) is None:
                continue
            # A folder such as .other-plugin holds the manifest of an unknown host, and is not a plugin.
            if not paths.name(parts.root).startswith("."):
                self.holders.add(parts.root)
            self._instructions.update(part.path for part in (*parts.commands, *parts.agents))
            for declaration in parts.declarations:
                if declaration.inline is None:
                    self.declarations.setdefault(declaration.file.absolute, set()).add(KIND_OF_KEY[declaration.kind])
