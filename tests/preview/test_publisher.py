import pytest

from skilllint import Settings
from skilllint.fs.filesystem import FileStat, MemoryFileSystem
from skilllint.preview.catalog.publisher import Publisher
from skilllint.runner import Project
from tests.support import MAIN, TOKEN, as_bytes, skill


class Counting(MemoryFileSystem):
    def __init__(self, files, entries=None):
        super().__init__({f"/{path}": data for path, data in as_bytes(files).items()}, entries)
        self.reads = []

    def read(self, path, most):
        data = super().read(path, most)
        self.reads.append(path)
        return data


def _publish(files, entries=None, **settings):
    return Publisher().publish(Project("/", ("/",), Settings(**settings)), Counting(files, entries))


def test_each_file_is_read_once_and_one_edit_reads_no_other_skill():
    files = {MAIN: skill(), "skills/other/SKILL.md": skill("other")}
    publisher, project = Publisher(), Project("/", ("/",), Settings())
    before = publisher.publish(project, first := Counting(files))
    after = publisher.publish(project, second := Counting({**files, MAIN: skill(body="New.")}))
    assert (sorted(first.reads), second.reads) == (sorted(f"/{path}" for path in files), [f"/{MAIN}"])
    assert after.snapshot.changed_since(before.snapshot) == ["skill://refunds/SKILL.md"]


def test_a_faulty_nested_skill_is_not_served_through_its_parent():
    publication = _publish({MAIN: skill(), "skills/refunds/inner/SKILL.md": skill("inner", body=TOKEN)})
    assert list(publication.snapshot.files) == ["refunds/SKILL.md"]
    assert list(publication.withheld) == list(publication.omitted()) == ["skills/refunds/inner"]


@pytest.mark.parametrize(
    ("files", "settings", "cause"),
    [
        ({MAIN: skill("returns")}, {"ignore": ["name-mismatch"]}, "name is not valid"),
        ({MAIN: skill(description="a: b")}, {"ignore": ["yaml-syntax"]}, "cannot be read"),
        ({MAIN: skill(description="a" * 1100)}, {"limits": {"description-length": 2000}}, "too long"),
        ({"skills/.drafts/refunds/SKILL.md": skill()}, {}, "starts with a dot"),
        ({MAIN: skill(), f"a/{MAIN}": skill()}, {}, "has the URI skill://refunds already"),
        ({f"a/{MAIN}": skill(), "skills/refunds/inner/SKILL.md": skill("inner")}, {}, "has the URI"),
    ],
)
def test_a_skill_without_errors_may_still_be_unservable(files, settings, cause):
    [[finding]] = _publish(files, **settings).omitted().values()
    assert finding.rule == "unservable-skill" and cause in finding.message


def test_a_linked_skill_md_is_not_served():
    publication = _publish({"real.md": skill()}, {f"/{MAIN}": FileStat("link", detail="../../real.md")})
    assert publication.snapshot.files == {} and "symlink" in publication.omitted()["skills/refunds"][0].message


def test_dotfiles_are_withheld_at_any_depth():
    hidden = [".notes", "docs/.notes", "docs/.old/a.md", "docs/__pycache__/a.pyc"]
    publication = _publish({MAIN: skill(), **{f"skills/refunds/{path}": "a" for path in hidden}})
    assert list(publication.snapshot.files) == ["refunds/SKILL.md"] and len(publication.withheld) == len(hidden)
