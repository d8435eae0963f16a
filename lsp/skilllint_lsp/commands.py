"""The server's commands. They are a public interface, documented in docs/editors.md."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import unknown
from skilllint.checks import RULES
from skilllint.findings import Json
from skilllint.fix.scaffold import create_skill, list_in_manifests, skill_directories
from skilllint.ide.actions import extraction, fix_all, fix_all_on_disk, fix_encoding, has_encoding_fix
from skilllint.ide.advice import with_editor_help
from skilllint.ide.describe import reach, reasons
from skilllint.ide.doctor import doctor_report
from skilllint.ide.importing import import_skill
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.overview import overview
from skilllint.ide.renaming import rename_skill
from skilllint.ide.workspace import View
from skilllint.output.json_format import finding_json
from skilllint.output.rule_pages import rule_markdown
from skilllint_lsp.edits import apply, reporting_user_errors
from skilllint_lsp.preview import EmbeddedPreview
from skilllint_lsp.session import Session
from skilllint_lsp.text import path_of

SHOW_HOSTS = "skilllint.showHosts"
DEFERRED = {
    "encoding": "skilllint.removeByteOrderMark",
    "rename": "skilllint.renameSkill",
    "extract": "skilllint.extractSection",
}


def _view(session: Session, uri: str) -> View:
    session.check_now()
    if not (found := session.view(uri)):
        raise UsageError("This file is not part of a skill.")
    return found[0]


def _open_folder(session: Session, uri: str | None) -> OpenFolder:
    """Without a URI, the first folder that has skills."""
    folders = sorted(session.workspace.folders, key=lambda opened: not opened.last_scan.skills)
    opened = session.workspace.folder_of(path_of(uri) or "") if uri else next(iter(folders), None)
    if opened is None:
        raise UsageError("Open a folder first.")
    return opened


def _options_in(arguments: Sequence[Any]) -> Json:
    return next((each for each in arguments if isinstance(each, dict)), {})


def _destination(opened: OpenFolder, options: Json) -> str:
    return path_of(options.get("directory") or "") or skill_directories(opened.path, opened.project.settings)[0]


def _add_to_manifests(session: Session, opened: OpenFolder, main: str) -> None:
    for manifest in list_in_manifests(opened.project, paths.parent(main))[1]:
        shown = paths.relative(manifest, opened.path)
        session.show(f"{shown} lists the neighbouring skills. Add the new skill to the right list there.")


def register(session: Session) -> None:
    _register_for_files(session)
    _register_for_folders(session)


def _register_for_files(session: Session) -> None:
    server = session.server

    @server.command(SHOW_HOSTS)
    async def show_hosts(uri: str) -> None:
        await session.settled()
        with reporting_user_errors():
            opened, document = _view(session, uri)
        if summary := opened.summary_of(document.skill.folder):
            session.show(" ".join([f"{reach(summary, opened.project.settings.profiles)}.", *reasons(summary)]))

    @server.command("skilllint.fixAll")
    async def fix_file(uri: str) -> bool:
        await session.settled()
        with reporting_user_errors():
            view = _view(session, uri)
            if has_encoding_fix(*view):
                fix_all_on_disk(view)
                session.scan_soon()
                return True
            return (changes := fix_all(view)) is not None and await apply(session, changes, "fix all")

    @server.command(DEFERRED["encoding"])
    def remove_byte_order_mark(uri: str) -> None:
        with reporting_user_errors():
            manifest = session.manifest(uri)
            fix_encoding(*(manifest[0][:2] if manifest else _view(session, uri)))
        session.scan_soon()

    @server.command(DEFERRED["rename"])
    async def rename(uri: str, name: str) -> bool:
        await session.settled()
        with reporting_user_errors():
            return await apply(session, rename_skill(_view(session, uri), name), "rename the skill")

    @server.command(DEFERRED["extract"])
    async def extract(uri: str, anchor: str) -> bool:
        await session.settled()
        with reporting_user_errors():
            return await apply(session, extraction(_view(session, uri), anchor), "move a section")

    @server.command("skilllint.explain")
    def explain(*names: str) -> list[Json]:
        with reporting_user_errors():
            if unknown_name := next((name for name in names if name not in RULES), None):
                raise unknown("rule", unknown_name, RULES)
        rules = [RULES[name] for name in names or RULES]
        return [{"name": each.name, "summary": each.page.summary, "markdown": rule_markdown(each)} for each in rules]


def _register_for_folders(session: Session) -> None:
    server, preview = session.server, EmbeddedPreview(session)

    @server.command("skilllint.listSkills")
    async def list_skills() -> list[Json]:
        await session.settled()
        workspace = session.workspace
        return [await asyncio.to_thread(overview, workspace, opened, session.uri) for opened in workspace.folders]

    @server.command("skilllint.doctor")
    async def doctor(*folder: str) -> Json:
        with reporting_user_errors():
            here = _open_folder(session, folder[0]).path if folder else paths.absolute(os.path.expanduser("~"))
            return await asyncio.to_thread(doctor_report, here)

    @server.command("skilllint.skillDirectories")
    async def list_directories(folder: str) -> list[str]:
        with reporting_user_errors():
            opened = _open_folder(session, folder)
            found = await asyncio.to_thread(skill_directories, opened.path, opened.project.settings)
        return [session.uri(directory) for directory in found]

    @server.command("skilllint.newSkill")
    def new_skill(folder: str, name: str, *rest: Any) -> str:
        description = " ".join(each for each in rest if isinstance(each, str))
        with reporting_user_errors():
            opened = _open_folder(session, folder)
            directory = _destination(opened, _options_in(rest))
            path = create_skill(directory, name, description, opened.project.settings)
            _add_to_manifests(session, opened, path)
        session.scan_soon()
        return session.uri(path)

    @server.command("skilllint.importSkill")
    def import_folder(folder: str, origin: str, *rest: Any) -> Json:
        options = _options_in(rest)
        with reporting_user_errors():
            opened = _open_folder(session, folder)
            source = path_of(origin) or paths.absolute(origin)
            result = import_skill(_destination(opened, options), source, options.get("name"), opened.project.settings)
            if result.main_path:
                _add_to_manifests(session, opened, result.main_path)
        session.scan_soon()
        return {
            "uri": session.uri(result.main_path) if result.main_path else None,
            "errors": [finding_json(with_editor_help(finding)) for finding in result.errors],
            "name": result.name,
            "nameProblem": result.name_problem,
        }

    @server.command("skilllint.startPreview")
    async def start_preview(*options: Any) -> Json:  # pygls needs a class as the first parameter's type
        await session.settled()
        with reporting_user_errors():
            chosen = options[0] if options else {}
            return await preview.start(_open_folder(session, chosen.get("folder")), chosen.get("port"))

    @server.command("skilllint.stopPreview")
    async def stop_preview() -> None:
        await preview.stop()
