"""A unified diff of a planned change. It applies as a patch, unless it had a secret or an escape to hide."""

import re
from collections.abc import Iterator
from difflib import unified_diff

from skilllint.base.secrets import mask
from skilllint.base.wording import printable
from skilllint.output.style import Style
from skilllint.parse.lines import BOM

_ROLES = {"+": "loads", "-": "refused", "@": "info"}


def diff(old_path: str, new_path: str, before: bytes | None, after: bytes, style: Style) -> Iterator[str]:
    old, new = (
        re.findall(r"[^\n]*\n|[^\n]+", mask(data.decode("utf-8", "replace"))) for data in (before or b"", after)
    )
    for line in unified_diff(
        old, new, "/dev/null" if before is None else f"a/{printable(old_path)}", f"b/{printable(new_path)}"
    ):
        # Tabs, a final carriage return and a byte order mark are part of the patch, and do no harm.
        pieces = re.split(rf"(\t|\r$|(?<=^.){BOM})", line.removesuffix("\n"))
        shown = "".join(piece if index % 2 else printable(piece) for index, piece in enumerate(pieces))
        yield style(_ROLES[line[0]], shown) if line[0] in _ROLES else shown
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
