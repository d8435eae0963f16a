"""A legacy stdio server that shares no code with ours, with the fault that its argument names."""

import hashlib
import json
import sys
import time

FAULT = sys.argv[1]
URI = "skill://refunds/SKILL.md"
BODY = "[a](gone.md)" if FAULT == "lint" else "Go." * (400_000 if FAULT == "large" else 1)
TEXT = f"---\nname: refunds\ndescription: Drafts replies.\nmetadata:\n  tries: '1'\n---\n{BODY}\n"
FRONTMATTER = {"name": "refunds", "description": "Drafts replies.", "metadata": {"tries": "1"}}
RECORD = {"uri": URI, "digest": f"sha256:{hashlib.sha256(TEXT.encode()).hexdigest()}", "size": len(TEXT)}
STALE = RECORD | {"digest": "sha256:" + "0" * 64}
ENTRY = {"uri": URI, "frontmatter": FRONTMATTER, "resources": [RECORD]}
FAULTY = ENTRY | {
    "digest": {"resources": [STALE]},
    "size": {"resources": [RECORD | {"size": 1}]},
    "no-size": {"resources": [{"uri": URI, "digest": RECORD["digest"]}]},
    "frontmatter": {"frontmatter": FRONTMATTER | {"metadata": {"tries": 1}}},
    "outside": {"resources": [RECORD, RECORD | {"uri": "skill://refunds/../other"}]},
    "shape": {"resources": [RECORD, 7], "frontmatter": []},
    "dynamic": {"resources": "dynamic"},
}.get(FAULT, {})
RESOURCE = {"uri": URI, "name": "refunds", "description": "Drafts replies.", "mimeType": "text/markdown"}
lists = 0


def list_skills():
    global lists  # noqa: PLW0603
    lists += 1
    time.sleep(60 * (FAULT == "silent"))
    is_stale = FAULT == "stale-list" or (FAULT == "updated" and lists == 1)
    cursor = {"cursor": {"nextCursor": ""}, "endless": {"nextCursor": str(lists)}}.get(FAULT, {})
    is_hidden = FAULT == "empty" or (cursor and lists > 1)
    return {"skills": [] if is_hidden else [ENTRY | {"resources": [STALE]} if is_stale else FAULTY], **cursor}


def answer(method, uri):
    extensions = {} if FAULT == "undeclared" else {"io.modelcontextprotocol/skills": {"directoryRead": True}}
    match method, uri:
        case "initialize", _:
            capabilities = {"resources": {}, "extensions": extensions}
            return {
                "protocolVersion": "2025-11-25",
                "capabilities": capabilities,
                "serverInfo": {"name": "a", "version": "1"},
            }
        case "skills/list", _:
            return list_skills()
        case "resources/list", _:
            return {"resources": [RESOURCE | ({"name": URI} if FAULT == "metadata" else {})]}
        case "skills/get", "skill://refunds/SKILL.md":
            return {"skill": FAULTY}
        case "resources/read", "skill://refunds/SKILL.md":
            return {"contents": [{"uri": URI, "text": TEXT}]}
        case "resources/read", _ if FAULT == "code":
            return {"contents": []}
        case "resources/directory/read", "skill://refunds":
            return {"resources": [] if FAULT == "directory" else [RESOURCE]}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = answer(request["method"], request.get("params", {}).get("uri"))
        error = {"code": -32601 if request["method"] == "server/discover" else -32602, "message": "unknown"}
        reply = {"result": result} if result else {"error": error}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
