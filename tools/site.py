"""Builds the docs site in .tools/site/html, and fails on a dead link or anchor: python -m tools.site"""

import posixpath
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import tomlkit

from skilllint import Settings
from skilllint.checks import RULES, RULES_BY_SUBJECT
from skilllint.output.host_pages import host_markdown
from skilllint.output.rule_pages import rule_index, rule_with_traits

ROOT = Path(__file__).parent.parent
BUILD = ROOT / ".tools" / "site"
_RULE_INDEX = "rules/README.md"
# Code is matched too, so that an example of a link is skipped.
_CODE_OR_LINK = re.compile(r"(?ms)^ *(?P<fence>`{3,}).*?^ *(?P=fence)|`[^`\n]+`|\]\((?P<target>[^)\s]+)\)")


def written_pages():
    """Each page's text by its path. The site keeps the repository's layout, so relative links work in both."""
    files = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "vscode-extension" / "README.md"]
    return {file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8") for file in files}


def generated_pages(hosts):
    pages = {_RULE_INDEX: rule_index("{}.md")}
    for name, rule in RULES.items():
        pages[f"rules/{name}.md"] = f"# {name}\n\n{rule_with_traits(rule)}\n"
    for name, host in hosts.items():
        pages[f"hosts/{name}.md"] = host_markdown(host, "../rules/{}.md")
    return pages


def with_site_links(page, text, linked_files):
    """Points links to a rule's section at its page, and adds other link targets to `linked_files`."""

    def replace(match):
        if not match["target"]:
            return match[0]
        path, _, anchor = match["target"].partition("#")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
        if target == _RULE_INDEX and anchor in RULES:
            return f"]({posixpath.dirname(path)}/{anchor}.md)"
        if path and not path.endswith(".md") and not urlsplit(path).scheme:
            # The generator checks links to pages and images, but not to other files.
            if target.startswith(("..", "/")) or not (ROOT / target).is_file():
                sys.exit(f"{page} links to {path}, which is not a file in the repository")
            linked_files.add(target)
        return match[0]

    return _CODE_OR_LINK.sub(replace, text)


def navigation(hosts):
    """The manual's pages are in the order of the README's table."""
    manual = re.findall(r"(?m)^\| \[(.+?)\]\((docs/.+?\.md)\) \|", (ROOT / "README.md").read_text(encoding="utf-8"))
    rules = [{subject: [f"rules/{rule.name}.md" for rule in rules]} for subject, rules in RULES_BY_SUBJECT.items()]
    return [
        {"Home": "README.md"},
        *({title: path} for title, path in manual),
        {"Rules": [_RULE_INDEX, *rules]},
        {"Host profiles": [{host.title: f"hosts/{name}.md"} for name, host in hosts.items()]},
        {"Contributing": "CONTRIBUTING.md"},
        {"Changelog": "CHANGELOG.md"},
    ]


def configuration(hosts):
    return {
        "site_name": "skilllint",
        "docs_dir": "pages",
        "site_dir": "html",
        "nav": navigation(hosts),
        "validation": {"invalid_links": True, "invalid_link_anchors": True},
        "theme": {
            "font": False,  # otherwise every visit loads fonts from Google
            "features": ["content.code.copy", "navigation.indexes", "navigation.footer", "search.highlight"],
            "palette": [
                {"media": "(prefers-color-scheme: light)", "scheme": "default"},
                {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
            ],
        },
        # Only the syntax that GitHub renders too.
        "markdown_extensions": {"toc": {"permalink": True}, "pymdownx": {"highlight": {}, "superfences": {}}},
    }


def write(path, data):
    (BUILD / path).parent.mkdir(parents=True, exist_ok=True)
    (BUILD / path).write_bytes(data)


def main():
    shutil.rmtree(BUILD, ignore_errors=True)
    hosts = Settings().profiles
    linked_files = set()
    for page, text in (written_pages() | generated_pages(hosts)).items():
        write(f"pages/{page}", with_site_links(page, text, linked_files).encode())
    for path in linked_files:
        write(f"pages/{path}", (ROOT / path).read_bytes())
    write("zensical.toml", tomlkit.dumps({"project": configuration(hosts)}).encode())
    return subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=BUILD, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
