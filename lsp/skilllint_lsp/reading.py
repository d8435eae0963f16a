"""Read-only requests: completion, hover, navigation and the code lens."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types

from skilllint.findings import Span
from skilllint.ide import navigation
from skilllint.ide.completion import Completion, completions, manifest_completions
from skilllint.ide.describe import lens_title
from skilllint.ide.hover import hover
from skilllint.ide.parts import part_completions, part_links
from skilllint_lsp.commands import SHOW_HOSTS
from skilllint_lsp.session import Session
from skilllint_lsp.text import Text

_COMPLETION_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "file": types.CompletionItemKind.File,
    "anchor": types.CompletionItemKind.Reference,
    "snippet": types.CompletionItemKind.Snippet,
}
_SYMBOL_KINDS = {"key": types.SymbolKind.Property, "heading": types.SymbolKind.String}


def _markup(text: str, formats: Sequence[str] | None) -> types.MarkupContent:
    if types.MarkupKind.Markdown in (formats or ()):
        return types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.MarkupContent(types.MarkupKind.PlainText, re.sub(r"\*\*|(?m:^`{3,}\w*$\n?)", "", text))


def _flattened(
    symbols: Iterable[types.DocumentSymbol], uri: str, container: str | None
) -> Iterator[types.SymbolInformation]:
    for each in symbols:
        yield types.SymbolInformation(types.Location(uri, each.range), each.name, each.kind, container_name=container)
        yield from _flattened(each.children or (), uri, each.name)


def register(session: Session) -> None:
    _register_hints(session)
    _register_navigation(session)


def _register_hints(session: Session) -> None:
    server = session.server

    def item(text: Text, rank: int, completion: Completion) -> types.CompletionItem:
        is_snippet, new_text = completion.kind == "snippet", completion.text
        if is_snippet and not session.supports("text_document.completion.completion_item.snippet_support"):
            is_snippet, new_text = False, re.sub(r"\$\{\d:(.*?)\}|\$0", r"\1", new_text)
        formats = session.supports("text_document.completion.completion_item.documentation_format")
        return types.CompletionItem(
            completion.label,
            kind=_COMPLETION_KINDS[completion.kind],
            documentation=_markup(completion.documentation, formats) if completion.documentation else None,
            sort_text=f"{rank:05}",
            filter_text=completion.filter_text,
            insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
            text_edit=types.TextEdit(text.range(completion.span), new_text),
        )

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["(", "/", "#"]))
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        if in_file := session.file(params.text_document.uri):
            file, text = in_file
            if of_plugin := part_completions(*file, text.offset(params.position)):
                return [item(text, *ranked) for ranked in enumerate(of_plugin)]
        if in_manifest := session.manifest(params.text_document.uri):
            manifest, text = in_manifest
            choices = manifest_completions(manifest, text.offset(params.position))
            return [item(text, *ranked) for ranked in enumerate(choices)]
        if not (found := session.view(params.text_document.uri)):
            return []
        view, text = found
        return [item(text, *ranked) for ranked in enumerate(completions(view, text.offset(params.position)))]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def explain(params: types.HoverParams) -> types.Hover | None:
        if not (found := session.view(params.text_document.uri)):
            return None
        view, text = found
        shown = hover(view, text.offset(params.position))
        formats = session.supports("text_document.hover.content_format")
        return types.Hover(_markup(shown.markdown, formats), text.range(shown.span)) if shown else None

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        session.check_now()
        if not all(opened.last_scan.skills for opened in session.workspace.folders):
            await session.settled()
        if not (found := session.view(params.text_document.uri)):
            return []
        (opened, document), text = found
        if not document.is_main or not (summary := opened.summary_of(document.skill.folder)):
            return []
        title = lens_title(summary, opened.project.settings.profiles)
        return [
            types.CodeLens(
                text.range(Span(0, 0)), types.Command(title, SHOW_HOSTS, arguments=[params.text_document.uri])
            )
        ]


def _register_navigation(session: Session) -> None:
    server = session.server

    def location(place: navigation.Location) -> types.Location:
        text = session.text(place.path, None if place.span.end else "")
        return types.Location(session.uri(place.path), text.range(place.span))

    def target(place: navigation.Location) -> str:
        found = location(place)
        return found.uri + (f"#L{found.range.start.line + 1}" if place.span.end else "")

    def symbol(text: Text, each: navigation.Symbol) -> types.DocumentSymbol:
        children = [symbol(text, child) for child in each.children]
        ranges = text.range(each.span), text.range(each.name_span)
        return types.DocumentSymbol(each.name, _SYMBOL_KINDS[each.kind], *ranges, children=children)

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> types.Location | None:
        if found := session.view(params.text_document.uri):
            view, text = found
            if place := navigation.definition(view.document, text.offset(params.position)):
                return location(place)
        if in_file := session.file(params.text_document.uri):
            file, text = in_file
            for span, path in part_links(*file):
                if span.holds(text.offset(params.position)):
                    return location(navigation.Location(path, Span(0, 0)))
        return None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        if in_manifest := session.manifest(params.text_document.uri):
            manifest, text = in_manifest
            return [types.DocumentLink(text.range(span), session.uri(path)) for span, path in manifest.links()]
        if not (found := session.view(params.text_document.uri)):
            return []
        view, text = found
        return [types.DocumentLink(text.range(span), target(place)) for span, place in navigation.links(view.document)]

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        await session.settled()
        if not (found := session.view(params.text_document.uri)):
            return []
        view, text = found
        return list(map(location, navigation.references(view, text.offset(params.position))))

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        if not (found := session.view(params.text_document.uri)):
            return []
        view, text = found
        nested = [symbol(text, each) for each in navigation.symbols(view.document)]
        if session.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
            return nested
        return list(_flattened(nested, params.text_document.uri, None))

    @server.feature(types.WORKSPACE_SYMBOL)
    async def skills(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        await session.settled()
        return [
            types.SymbolInformation(
                name=name,
                kind=types.SymbolKind.Module,
                location=types.Location(session.uri(path), types.Range(*[types.Position(line - 1, 0)] * 2)),
            )
            for opened in session.workspace.folders
            for name, path, line in navigation.skills_named(opened, params.query)
        ]
