"""`skill://` URIs. They are compared as text, and never become a path on the disk."""

from urllib.parse import quote, unquote

from skilllint.base import paths

SCHEME = "skill://"
_SAFE = "!$&'()*+,;="


def uri_of(path: str) -> str:
    """The URI of a path within the catalog, encoded as the official SDK does."""
    authority, slash, rest = path.partition("/")
    return SCHEME + quote(authority, safe=_SAFE) + slash + quote(rest, safe=f"/:@{_SAFE}")


def skill_uri(place: str) -> str:
    return uri_of(paths.join(place, paths.SKILL_FILE))


def path_of(uri: str) -> str | None:
    """The decoded path of a URI in any scheme, or None if it has a query, a fragment or an empty or dot segment."""
    _, found, rest = uri.partition("://")
    path = unquote(rest.removeprefix("/"))
    is_plain = {"", ".", ".."}.isdisjoint(path.split("/")) and "?" not in rest and "#" not in rest
    return path if found and is_plain and can_be_named(path) else None


def can_be_named(path: str) -> bool:
    """Clients split at backslashes too, and JSON cannot carry a name that is not UTF-8."""
    return not any(each in "\\\0" or "\ud800" <= each <= "\udfff" for each in path)
