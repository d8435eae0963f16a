// A small MCP client, in the stateless protocol of 2026-07-28.

import { fetchJson } from "./http.js";

const VERSION = "2026-07-28";
const META = {
  "io.modelcontextprotocol/protocolVersion": VERSION,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": { name: "skilllint-playground", version: "1" },
};
let lastId = 0;

/** The request and its reply, as they went over the wire. */
export async function exchange(method, params = {}) {
  const request = { jsonrpc: "2.0", id: ++lastId, method, params: { ...params, _meta: META } };
  const headers = {
    "Content-Type": "application/json",
    Accept: "application/json, text/event-stream",
    "MCP-Protocol-Version": VERSION,
    "Mcp-Method": method,
  };
  if (method === "resources/read") headers["Mcp-Name"] = headerText(params.uri ?? "");
  const reply = await fetchJson("mcp", { method: "POST", headers, body: JSON.stringify(request) });
  return { request, reply };
}

function headerText(text) {
  return /^[!-~]*$/.test(text) ? text : `=?base64?${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}?=`;
}

export async function call(method, params) {
  const { reply } = await exchange(method, params);
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

export async function readDirectory(uri) {
  const children = [];
  let cursor;
  do {
    const page = await call("resources/directory/read", { uri, cursor });
    children.push(...page.resources);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return children;
}

/** A plain loop: Uint8Array.from with a callback takes seconds on a large file. */
function decodeBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** A file's bytes, and its digest where the browser will compute one: on loopback and over HTTPS. */
export async function readFile(uri) {
  const [{ text, blob, mimeType }] = (await call("resources/read", { uri })).contents;
  const bytes = blob === undefined ? new TextEncoder().encode(text) : decodeBase64(blob);
  const hash = await crypto.subtle?.digest("SHA-256", bytes);
  const digest = hash && `sha256:${Array.from(new Uint8Array(hash), (b) => b.toString(16).padStart(2, "0")).join("")}`;
  return { text, bytes, mimeType, digest };
}
