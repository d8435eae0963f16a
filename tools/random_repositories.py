"""Generates random repositories with manifests, to test `compat` on cases that it was not tuned on."""

import json
import random

SKILL_PLACES = ["skills/{}"] * 6 + ["skills/group/{}", "skills/a/b/{}", "extra/{}", "extra/group/{}", "skills/.old/{}"]
SKILL_PLACES += ["{}", ".claude/skills/{}"]
LISTS = ["./skills/", "./extra", ["./skills", "./extra"], ["./skills/group"], "skills", ["extra"], "./gone", [], "./"]
LISTS += [["./../other"], 3, ["./."], {"paths": ["./extra"]}, "each", "each", "first", "file"]
FIELDS = [("version", 1), ("version", "1.0 beta"), ("description", 3), ("keywords", "a"), ("author", "Ann")]
FIELDS += [("name", "other"), ("name", "My Kit"), ("name", None), ("colour", "red"), ("hooks", "hooks.json")]
FIELDS += [("commands", "./gone"), ("repository", {"url": "x"}), ("agents", "./agents/")]
FIELDS += [("dependencies", ["absent"]), ("dependencies", {}), ("outputStyles", "styles"), ("homepage", "example.com")]
ENTRY_FIELDS = [("version", "2.0.0"), ("version", 2), ("author", "Ann"), ("category", "tools"), ("tags", "a")]
ENTRY_FIELDS += [("strict", False), ("strict", False), ("colour", "red"), ("description", "Tools.")]
ENTRY_FIELDS += [("homepage", "example.com"), ("author", {"name": "Ann", "email": "ann@example"})]
ENTRY_FIELDS += [("policy", {"products": ["CHATGPT"]})]
MARKET_FIELDS = [("owner", None), ("owner", "Ann"), ("name", "My Shop"), ("name", "my_shop"), ("name", "my.shop")]
MARKET_FIELDS += [("metadata", {"pluginRoot": "./plugins"}), ("metadata", {"version": "1.0.0"})]
PLUGIN_FOLDERS = [[".claude-plugin"]] * 5 + [[".claude-plugin", ".codex-plugin"], [".codex-plugin"], [".github/plugin"]]
PLUGIN_FOLDERS += [[".cursor-plugin"], ["."], [".plugin", ".claude-plugin"], []]
MARKET_FOLDERS = [[".claude-plugin"]] * 6 + [[".claude-plugin", ".agents/plugins"], [".github/plugin"], [], []]
AGENT_PLUGIN = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"


def skill_text(name, place):
    return f"---\nname: {name}\ndescription: Does the job of {place}.\n---\n\nSteps.\n"


def make_cases(seed, count):
    chance = random.Random(seed)
    return [{"id": f"r{seed}n{index}", "files": _Repository(chance).files} for index in range(count)]


class _Repository:
    def __init__(self, chance):
        self.files = {}
        self._chance = chance
        self._names = iter(f"skill-{letter}" for letter in "abcdefghijklmnop")
        roots = {"kit": ""} if self._happens(0.5) else {name: f"plugins/{name}/" for name in ("kit", "box")}
        entries = [self._plugin(name, root) for name, root in roots.items()]
        for folder in chance.choice(MARKET_FOLDERS):
            market = {"name": "shop", "owner": {"name": "Ann"}, "plugins": entries[: 1 if self._happens(0.1) else 2]}
            self._write(f"{folder}/marketplace.json", self._with_change(market, MARKET_FIELDS, 0.15))
        if self._happens(0.3):
            self._write("gemini-extension.json", self._with_change({"name": "kit", "version": "1.0.0"}, FIELDS, 0.3))

    def _happens(self, share):
        return self._chance.random() < share

    def _plugin(self, name, root):
        places = [self._skill(root) for _ in range(self._chance.randint(1, 4))]
        if self._happens(0.08):
            self.files[f"{root}SKILL.md"] = skill_text(name, root)
        for folder in self._chance.choice(PLUGIN_FOLDERS):
            manifest = {"name": name, "version": "1.0.0"} | self._listing(places, 0.45)
            if folder == "." and self._happens(0.6):
                manifest["$schema"] = AGENT_PLUGIN
            self._write(f"{root}{folder}/plugin.json".replace("./", ""), self._with_change(manifest, FIELDS, 0.2))
        sources = [f"./{root}"] * 12 + [root or ".", name, "./gone", {"source": "local", "path": f"./{root}"}]
        entry = {"name": name, "source": self._chance.choice(sources)} | self._listing(places, 0.25)
        return self._with_change(entry, ENTRY_FIELDS, 0.3)

    def _skill(self, root):
        name = next(self._names)
        place = self._chance.choice(SKILL_PLACES).format(name)
        real = f"library/{name}" if self._happens(0.08) else root + place
        text = skill_text(name, real)
        self.files[f"{real}/SKILL.md"] = text.replace("description:", "about:") if self._happens(0.05) else text
        if real != root + place:
            self.files[root + place] = {"symlink": "../" * (root + place).count("/") + real}
        return place

    def _listing(self, places, share):
        if not self._happens(share):
            return {}
        each = [f"./{place}" for place in places]
        listed = self._chance.choice(LISTS)
        return {"skills": {"each": each, "first": each[:1], "file": [f"{each[0]}/SKILL.md"]}.get(str(listed), listed)}

    def _with_change(self, table, changes, share):
        changed = table | dict([self._chance.choice(changes)] if self._happens(share) else [])
        return {key: value for key, value in changed.items() if value is not None}

    def _write(self, path, table):
        text = json.dumps(table, indent=1)
        self.files[path] = self._chance.choice([text] * 28 + [f"\ufeff{text}", f"{text[:-2]},\n}}"])
