"""Generates users' machines: skills in many folders, with duplicate names, settings, variables and trust."""

import json
import random

from tools.random_repositories import skill_text

# A folder that is repeated is chosen more often.
HOME = [".agents/skills"] * 4 + [".claude/skills"] * 3 + [".codex/skills", ".copilot/skills", ".gemini/skills"]
HOME += [".config/opencode/skills", ".cursor/skills", ".pi/agent/skills", ".cline/skills", ".openclaw/skills"]
HOME += [".hermes/skills", ".hermes/skills", "team", "team"]
PROJECT = [".agents/skills"] * 3 + [".claude/skills"] * 3 + [".codex/skills", ".github/skills", ".gemini/skills"]
PROJECT += [".opencode/skills", ".pi/skills", ".cline/skills", "skills"]
STARTS = ["project", "project", "project/apps/web"]
SHAPES = ["plain"] * 10 + ["deep", "misnamed", "linked", "dangling", "renamed", "broken", "bom", "manual", "flat"]
NAMES = ["alpha", "beta", "gamma", "delta", "omega", "sigma", "kappa", "theta", "zeta", "iota"]
TEAM = "{root}/home/team"
VARIABLES = {"OPENCODE_DISABLE_CLAUDE_CODE_SKILLS": "1", "COPILOT_SKILLS_DIRS": TEAM}


def make_cases(seed, count):
    chance = random.Random(seed)
    return [_machine(f"m{seed}n{index}", chance) for index in range(count)]


def _machine(name, chance):
    start = chance.choice(STARTS)
    folders = [f"home/{folder}" for folder in HOME]
    folders += [f"{parent}/{folder}" for folder in PROJECT for parent in ("project", start)]
    skills = dict.fromkeys(f"{chance.choice(folders)}/{chance.choice(NAMES)}" for _ in range(chance.randint(6, 12)))
    files = {}
    for path in skills:
        files |= _skill(path, chance.choice(SHAPES))

    disabled = chance.choice(list(skills)).rpartition("/")[2]
    for path, content in _settings(disabled, start, chance).items():
        if chance.random() < 0.3:
            files[path] = content if isinstance(content, str) else json.dumps(content)
    if trust := chance.choice(["TRUST_FOLDER"] * 4 + ["DO_NOT_TRUST", None]):
        files["home/.gemini/trustedFolders.json"] = json.dumps({"{root}/project": trust})
        files["home/.pi/agent/trust.json"] = json.dumps({"{root}/project": trust == "TRUST_FOLDER"})
    return {
        "id": name,
        "cwd": start,
        "git": ["project"] if chance.random() < 0.85 else [],
        "env": {variable: value for variable, value in VARIABLES.items() if chance.random() < 0.15},
        "files": files,
    }


def _settings(disabled, start, chance):
    """Each host's settings file. They disable one skill, and some add a folder."""
    return {
        f"{chance.choice(['home', start])}/.claude/settings.json": {"skillOverrides": {disabled: "off"}},
        "home/.codex/config.toml": f'[[skills.config]]\nname = "{disabled}"\nenabled = false\n',
        "home/.copilot/settings.json": {"disabledSkills": [disabled], "skillDirectories": [TEAM]},
        f"{chance.choice(['home', start])}/.gemini/settings.json": {"skills": {"disabled": [disabled]}},
        "home/.config/opencode/opencode.json": {"skills": {"paths": ["~/team"]}},
        "home/.pi/agent/settings.json": {"skills": ["~/team"]},
        "home/.openclaw/openclaw.json": {
            "skills": {"load": {"extraDirs": [TEAM]}, "entries": {disabled: {"enabled": False}}}
        },
        "home/.hermes/config.yaml": f"skills:\n  disabled: [{disabled}]\n  external_dirs: [~/team]\n",
    }


def _skill(path, shape):
    name = path.rpartition("/")[2]
    text = skill_text(name, path)
    library = f"home/library/{path.replace('/', '-').replace('.', '')}/{name}"
    link = {"symlink": "../" * path.count("/") + library}
    return {
        "plain": {f"{path}/SKILL.md": text},
        "deep": {f"{path}/{name}/SKILL.md": text},
        "misnamed": {f"{path}/skill.md": text},
        "linked": {f"{library}/SKILL.md": text, path: link},
        "dangling": {path: link},
        "renamed": {f"{path}/SKILL.md": skill_text(f"{name}-two", path)},
        "broken": {f"{path}/SKILL.md": text.replace("Does the", "Does: the")},
        "bom": {f"{path}/SKILL.md": f"\ufeff{text}"},
        "manual": {f"{path}/SKILL.md": text.replace("\n---\n", "\ndisable-model-invocation: true\n---\n")},
        "flat": {f"{path}.md": text},
    }[shape]
