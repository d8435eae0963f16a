"""Ignore patterns match as they do in git."""

from random import Random

from skilllint.fs.filesystem import MemoryFileSystem
from skilllint.fs.ignore import IgnoreFinder, Patterns
from tests.support import posix_only

FILES = ["a/b/a.md", "a/b/c/b", "a/é", "b/a/ab", "b/*", "ab", "!a", "#a", "c ", "c.md/a"]
SEGMENTS = ["a", "b", "*", "**", "?b", "*.md", "a*", "[ab]", "[^a]*", "[!b]b", "\\*", "\\!a", "\\#a", "c\\ ", "é*"]


@posix_only
def test_random_patterns_match_what_git_ignores(folder):
    random = Random(0)
    folder.write(dict.fromkeys(FILES, "")).git("init", "-q")
    for _ in range(300):
        segments = random.choices(SEGMENTS, k=random.randint(1, 3))
        line = random.choice(["", "", "/"]) + "/".join(segments) + random.choice(["", "", "/", " "])
        folder.write({".git/info/exclude": line})
        ignored = folder.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard").stdout.split("\0")[:-1]
        patterns = Patterns("/", (line,))
        assert {path for path in FILES if patterns.decide(f"/{path}", is_folder=False)} == set(ignored), line


def test_a_negated_directory_is_exempt_but_does_not_decide_for_its_files():
    patterns = Patterns("/", ("skills/", "!skills/draft/"))
    assert patterns.decide("/skills/a/SKILL.md", is_folder=False) is True
    assert patterns.decide("/skills/draft", is_folder=True) is False
    assert patterns.decide("/skills/draft/SKILL.md", is_folder=False) is None


def test_many_stars_do_not_take_exponential_time():
    patterns = Patterns("/", ("*a" * 30 + "b", "**/a*/" * 30 + "b/*"))
    assert patterns.decide("/" + "/".join(["a" * 100] * 60), is_folder=False) is None


def test_outside_git_no_directory_is_listed_to_find_the_ignore_rules():
    source = MemoryFileSystem({"/.gitignore": b"*.md", "/project/.gitignore": b"*.log", "/project/skills/a": b""})
    source.list = None
    ignores = IgnoreFinder(source, "/project", ["/project/skills"]).at("/project/skills")
    assert ignores.hides("/project/skills/a.log", is_folder=False)
    assert not ignores.hides("/project/skills/a.md", is_folder=False)
