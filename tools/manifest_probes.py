"""The values that tools/manifest_fields.py tries in each manifest field."""

MISSING = "(missing)"
PORTABLE_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
REMOTE = "https://git.example.invalid/other.git"

TEXT = ["text", 1, None]
WORDS = [["a"], "a", [1], None]
URLS = ["https://example.com/a", "example.com/a", "", "git@example.com:a/b.git", "mailto:a@example.com", "https://"]
URLS += [{"url": "https://example.com"}, None]
EMAILS = ["ann@example.com", "ann@example", "", "Ann <ann@example.com>", "1+a[bot]@users.example.com", "é@example.com"]
PEOPLE = ["Ann", None, {}, {"name": ""}, {"name": 1}, {"name": "Ann", "email": 1}, {"name": "Ann", "url": 1}]
PEOPLE += [{"name": "Ann", "url": url} for url in ("https://example.com", "example.com", "")]
PEOPLE += [{"name": "Ann", "email": email} for email in EMAILS]
MARKDOWN_PATHS = ["./parts", "./parts/a.md", ["./parts/a.md"], "parts/a.md", "./gone.md", 1, [1], {}, None]
JSON_PATHS = ["./parts/a.json", ["./parts/a.json"], "parts/a.json", "./parts", "./gone.json", 1, [1], {}, None]
OPTION = {"type": "string", "title": "Key", "description": "The key."}
SERVER = {"command": "true", "extensionToLanguage": {".a": "a"}}

# The fields of plugin.json. A marketplace entry may have all of them too.
PLUGIN = {
    "name": [MISSING, 1, "", None],
    "version": [MISSING, 1, "", "1.0 beta", "v1", None],
    "description": [*TEXT, "a" * 1025],
    "displayName": TEXT,
    "license": [*TEXT, {"type": "MIT"}],
    "category": TEXT,
    "$schema": [1],
    "author": PEOPLE,
    "homepage": URLS,
    "repository": URLS,
    "keywords": WORDS,
    "tags": WORDS,
    "skills": ["./skills", 1, [1], None, {}, "", {"paths": ["./skills"], "exclusive": True}, {"paths": ["./parts"]}],
    "commands": [
        *MARKDOWN_PATHS,
        {"a": {"source": "./parts/a.md"}},
        {"a": {"content": "Go."}},
        {"a": {}},
        {"a": "./parts/a.md"},
    ],
    "agents": MARKDOWN_PATHS,
    "outputStyles": ["./parts", "parts", ["parts"], "./gone", 1, None],
    "workflows": ["./parts", "parts", 1],
    "themes": ["./parts", "parts", 1],
    "monitors": [[], "parts", 1],
    "hooks": [*JSON_PATHS, {"hooks": {}}, {"Stop": "a"}, {"Stop": []}, {"hooks": {"Stop": []}}],
    "mcpServers": [
        *JSON_PATHS,
        {"a": {"command": "true"}},
        {"a": {}},
        {"a": 1},
        "./parts/a.mcpb",
        {"a": {"url": REMOTE}},
        {"a": {"type": "http", "url": REMOTE}},
        {"a": {"command": "true", "args": "a"}},
        {"a": {"command": "true", "env": {"A": 1}}},
        {"mcpServers": {"a": {"command": "true"}}},
    ],
    "lspServers": [*JSON_PATHS, {"a": SERVER}, {"a": {"command": "true"}}, {"a": {"extensionToLanguage": {".a": "a"}}}],
    "apps": ["./parts/a.json", 1, {}],
    "dependencies": [[], {}, "a", [1], ["absent"], [{"name": "absent"}], ["absent@elsewhere"], None],
    "userConfig": [
        *({"key": option} for option in (OPTION, OPTION | {"type": "text"}, OPTION | {"colour": 1}, "a")),
        *({"key": {key: OPTION[key] for key in OPTION if key != left_out}} for left_out in OPTION),
        *({"key": OPTION | {"type": kind}} for kind in ("number", "boolean", "file", "directory")),
        *({"key": OPTION | {key: "yes"}} for key in ("required", "sensitive", "default")),
        *({"key": OPTION | more} for more in ({"multiple": True}, {"options": ["a"], "default": "a"}, {"enum": ["a"]})),
        {"key": OPTION | {"type": "number", "min": 1, "max": 2}},
        {"my-key": OPTION},
        [],
    ],
    "channels": [[], {}, [{}]],
    "settings": [{}, 1],
    "defaultEnabled": [True, False, "yes"],
    "experimental": [{}, 1],
    "metadata": [{}, 1],
    "interface": [{"displayName": "A"}, "a", None, {"displayName": 1}, {"capabilities": "a"}, {"defaultPrompt": 1}]
    + [{key: 1} for key in ("shortDescription", "category", "websiteURL", "brandColor", "logo", "screenshots")],
    "types": ["./parts/a.d.ts", "./parts/a.json", "parts/a.d.ts", "./gone.d.ts", "", 1, ["./parts/a.d.ts"], None],
    "extensions": [*MARKDOWN_PATHS, {"paths": ["./parts"]}, {"com.example": {}}],
    "rules": [*MARKDOWN_PATHS, {"paths": ["./parts"]}],
    "logo": ["./logo.png", "logo.png", "https://example.com/a.png", "", 1, None],
    "postInstallMessage": [*TEXT, "", "a" * 5000],
    "colour": ["red"],
}
ENTRY = {
    "source": [MISSING, 1, None, "", {}],
    "headers": [{}, {"A": "a"}, {"A": 1}, "a", None],
    "headersHelper": [*TEXT, ""],
    "strict": [True, "false", None],
    "policy": ["a", None, {"installation": "a"}, {"authentication": "a"}, {"installation": "INSTALLED_BY_DEFAULT"}]
    + [{"products": each} for each in (["CHATGPT"], ["CODEX"], ["codex"], ["CHATGPT", "CODEX"], [], ["a"], "CODEX")],
}
# These are in a second entry, which is never installed.
SOURCES = [
    *({"source": kind} for kind in ("github", "url", "git-subdir", "npm", "local", "other")),
    *({"source": "github", "repo": repo} for repo in ("a/b", "a", 1)),
    *({"source": "github", "repo": "a/b", **more} for more in ({"sha": "abc"}, {"sha": "a" * 40}, {"ref": 1})),
    *({"source": kind, "url": REMOTE} for kind in ("url", "git", "git-subdir", "archive")),
    *({"source": "git-subdir", "url": url, "path": "a"} for url in (REMOTE, "a/b")),
    *({"source": kind, "package": "a"} for kind in ("npm", "pip")),
    *({"source": kind, "url": "git@example.com:a/b.git", "path": "a"} for kind in ("url", "git-subdir")),
    {"source": "github", "repo": "a/b/c"},
    {"source": "url", "url": "a"},
    {"source": "local", "path": "./other"},
    {"repo": "a/b"},
    REMOTE,
]
NAMES = ["My Kit", "MyKit", "my_kit", "my.kit", "my--kit", "-kit", "kit-", ".kit", "a/b", "a@b", "a:b", "a..b", "café"]
NAMES += ["a" * 64, "b" * 65]
RESERVED = [
    "agent-skills", "Agent-Skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugins",
    "claude-code-marketplace", "claude-code-plugins", "claude-plugins-official", "claude-plugins-community",
    "claude-community", "life-sciences", "knowledge-work-plugins", "claude-for-legal",
    "claude-for-financial-services", "financial-services-plugins", "first-party-plugins", "healthcare",
    "claude-tag-plugins", "inline", "builtin", "skills-dir", "synced", "npm", "pip", "uv", "cargo", "github", "gh",
    "official-claude-tools", "claude-official", "my-anthropic-official", "anthropic-tools", "claude-tools",
    "claude-plugins", "claude-marketplace", "claude-plugins-v2", "my-claude-plugins", "official-tools",
    "claudeai-tools", "claude-code-tools", "claude-code-skills", "claude-skills", "claude-plugins-extra",
    "claude-marketplace-ann", "claude-tools-official", "anthropic-plugins-ann", "anthropic-skills",
    "official-anthropic", "unofficial-claude-tools", "claude-plugin", "claudeai", "claude_plugins", "openai-curated",
    "openai-bundled", "copilot-plugins", "awesome-copilot",
]  # fmt: skip
MARKETPLACE = {
    "name": [MISSING, 1, "", *NAMES, *RESERVED],
    "owner": [MISSING, *PEOPLE],
    "plugins": [MISSING, {}, ["a"], None],
    "description": TEXT,
    "version": TEXT,
    "$schema": [1],
    "metadata": ["a", None, {"description": 1}, {"version": 1}, {"pluginRoot": 1}, {"version": "1", "description": ""}],
    "interface": [{"displayName": "A"}, {"displayName": 1}, "a"],
    "renames": [{}, 1],
    "forceRemoveDeletedPlugins": [True, "yes"],
    "allowCrossMarketplaceDependenciesOn": [[], "a"],
    "colour": ["red"],
}
PORTABLE = {key: PLUGIN[key] for key in ("name", "version", "description", "license", "homepage", "keywords")} | {
    "$schema": [PORTABLE_SCHEMA.replace("1.0.0", version) for version in ("1.0.0", "1.1.0", "2.0.0")],
    "author": [*PEOPLE[:7], {"name": "Ann", "email": "a"}, {"name": "Ann", "colour": "red"}],
    "repository": URLS[:2] + URLS[-2:],
    "extensions": [{}, 1, {"com.example": 1}],
    "skills": [1, "./parts"],
    "colour": ["red"],
}
EXTENSION = {
    "name": [MISSING, 1, "My-Kit", "my_kit"],
    "version": [MISSING, 1, "", "a b"],
    "description": [1],
    "contextFileName": ["gone.md", 1, "../a.md"],
    "mcpServers": [1, {"a": {}}],
    "excludeTools": ["a"],
    "settings": [1],
}


def probes():
    fields_by_place = {
        "plugin": PLUGIN,
        "entry": PLUGIN | ENTRY,
        "both": {"name": NAMES},
        "other-entry": {"source": SOURCES, "name": [MISSING, 1, "My Kit"]},
        "marketplace": MARKETPLACE,
        "portable": PORTABLE,
        "extension": EXTENSION,
    }
    for place, fields in fields_by_place.items():
        for key, values in fields.items():
            for value in values:
                yield {"in": place, "key": key} | ({} if value == MISSING else {"value": value})
