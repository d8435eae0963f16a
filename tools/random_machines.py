"""Makes users' machines at random: skills in many folders, with twins, switches and trust."""

import json
import random

from tools.random_repositories import skill_text

HOME = [".agents/skills"] * 3 + [".claude/skills"] * 3 + [".codex/skills", ".copilot/skills", ".gemini/skills"]
HOME += [".config/opencode/skills", ".cursor/skills"]
PROJECT = [".agents/skills"] * 3 + [".claude/skills"] * 3 + [".codex/skills", ".github/skills", ".gemini/skills"]
PROJECT += [".opencode/skills", "skills"]
STARTS = ["project", "project", "project/apps/web"]
SHAPES = ["plain"] * 10 + ["deep", "misnamed", "linked", "dangling", "renamed", "broken", "marked", "manual", "flat"]
NAMES = ["alpha", "beta", "gamma", "delta", "omega", "sigma", "kappa", "theta", "zeta", "iota"]


def make_cases(seed, count):
    chance = random.Random(seed)
    return [_machine(f"m{seed}n{index}", chance) for index in range(count)]


def _machine(identity, chance):
    files, start = {}, chance.choice(STARTS)
    folders = [f"home/{each}" for each in HOME] + [f"{at}/{each}" for each in PROJECT for at in ("project", start)]
    places = dict.fromkeys(f"{chance.choice(folders)}/{chance.choice(NAMES)}" for _ in range(chance.randint(4, 9)))
    for place in places:
        files |= _skill(place, chance.choice(SHAPES))
    off = chance.choice(list(places)).rpartition("/")[2]
    switches = {
        f"{chance.choice(['home', start])}/.claude/settings.json": json.dumps({"skillOverrides": {off: "off"}}),
        "home/.codex/config.toml": f'[[skills.config]]\nname = "{off}"\nenabled = false\n',
        "home/.copilot/settings.json": json.dumps({"disabledSkills": [off]}),
        f"{chance.choice(['home', start])}/.gemini/settings.json": json.dumps({"skills": {"disabled": [off]}}),
    }
    files |= {path: text for path, text in switches.items() if chance.random() < 0.3}
    if trust := chance.choice(["TRUST_FOLDER"] * 4 + ["DO_NOT_TRUST", None]):
        files["home/.gemini/trustedFolders.json"] = json.dumps({"{root}/project": trust})
    return {"id": identity, "cwd": start, "git": ["project"] * (chance.random() < 0.85), "files": files}


def _skill(place, shape):
    name = place.rpartition("/")[2]
    text, library = skill_text(name, place), f"home/library/{place.replace('/', '-').replace('.', '')}/{name}"
    link = {"symlink": "../" * place.count("/") + library}
    return {
        "plain": {f"{place}/SKILL.md": text},
        "deep": {f"{place}/{name}/SKILL.md": text},
        "misnamed": {f"{place}/skill.md": text},
        "linked": {f"{library}/SKILL.md": text, place: link},
        "dangling": {place: link},
        "renamed": {f"{place}/SKILL.md": skill_text(f"{name}-two", place)},
        "broken": {f"{place}/SKILL.md": text.replace("Does the", "Does: the")},
        "marked": {f"{place}/SKILL.md": f"\ufeff{text}"},
        "manual": {f"{place}/SKILL.md": text.replace("\n---\n", "\ndisable-model-invocation: true\n---\n")},
        "flat": {f"{place}.md": text},
    }[shape]
