"""After any set of moves, every reference that worked still leads to the same file."""

from hypothesis import given, settings
from hypothesis import strategies as st

import skilllint
from skilllint.base import paths
from skilllint.fix.moves import edits_for_moves, left_unchanged
from skilllint.fix.splice import splice
from skilllint.project.references import link_text
from skilllint.project.skill import Skill
from skilllint.runner import Project
from tests.support import MAIN, as_bytes, skill

HOME = "/skills/refunds"
FILES = ["SKILL.md", "a.md", "references/policy.md", "references/my tone.md", "references/deep/é.md", "docs/b.md"]
MOVABLE = [*FILES[1:], "references", "references/deep", "docs"]


def moved(files, moves):
    tree = skilllint.tree_from_files(as_bytes(files))
    planned = edits_for_moves(Project("/", ("/",), skilllint.Settings()), tree, moves)
    edited = files | {path[1:]: splice(text, edits) for path, text, edits in planned.values()}
    return {paths.after_moves(f"/{path}", moves)[1:]: text for path, text in edited.items()}, left_unchanged(
        tree, moves
    )


def links_in(files):
    [folder] = skilllint.tree_from_files(as_bytes(files)).skills
    return {each.absolute: [(link.status, link.target) for link in each.links] for each in Skill(folder).documents()}


@settings(max_examples=60)
@given(
    st.dictionaries(st.sampled_from(MOVABLE), st.sampled_from(["", "docs", "new", "new/er", "references"]), min_size=1)
)
def test_every_link_survives_any_moves(homes):
    def links(path):
        return "".join(f"[x]({link_text(paths.relative(f'/{other}', paths.parent(f'/{path}')))})\n" for other in FILES)

    files = {f"{HOME[1:]}/{path}": links(path) for path in FILES} | {MAIN: skill(body=links("SKILL.md"))}
    moves = {f"{HOME}/{old}": paths.join(HOME, paths.join(home, paths.name(old))) for old, home in homes.items()}
    moves = {old: new for old, new in moves.items() if paths.below(new, old) is None}
    expected = {
        paths.after_moves(path, moves): [("found", paths.after_moves(target, moves)) for _, target in found]
        for path, found in links_in(files).items()
    }
    assert links_in(moved(files, moves)[0]) == expected


def test_allowed_tools_follow_a_script_and_other_scripts_are_listed():
    def main(name):
        return skill(more=f"allowed-tools: Bash(python scripts/{name}:*)\n", body=f"Run `scripts/{name}`.\n")

    files = {MAIN: main("calc.py"), "skills/refunds/scripts/calc.py": "", "skills/refunds/all.sh": "scripts/calc.py"}
    after, left = moved(files, {f"{HOME}/scripts/calc.py": f"{HOME}/scripts/sum.py"})
    assert (after[MAIN], left) == (main("sum.py"), [f"{HOME}/all.sh"])


def test_links_outside_skills_and_manifests_follow_a_folder():
    def files(folder, link):
        readme = f"[a]({link}/SKILL.md#top) [b](/{link}?x) [dead](skills/refunds/gone.md) [here](#top)\n"
        manifest = f'{{"name": "p", "skills": ["./{folder}/"]}}'
        return {f"{folder}/SKILL.md": skill(), "README.md": readme, ".codex-plugin/plugin.json": manifest}

    after = moved(files("skills/refunds", "skills/refunds"), {HOME: "/my skills/refunds"})[0]
    assert after == files("my skills/refunds", "my%20skills/refunds")
