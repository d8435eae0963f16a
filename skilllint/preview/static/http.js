// Requests to the preview. Every failure becomes an error with a readable message.

const MESSAGES = {
  401: "The preview refuses this browser's token. Open this page with ?token=TOKEN.",
  403: "The preview refuses this page's origin. See --allow-host.",
  421: "The preview refuses this host name. See --allow-host.",
};

export class RequestError extends Error {
  /** `status` is undefined if there was no response. */
  constructor(status) {
    const fallback = status ? `The preview gave no usable answer (HTTP ${status}).` : "The preview does not answer.";
    super(MESSAGES[status] ?? fallback);
    this.status = status;
  }
}

/** The JSON body of the response, or undefined for 204. An MCP error is a result, whatever its HTTP status. */
export async function fetchJson(url, options) {
  const response = await fetch(url, options).catch(() => undefined);
  if (!response) throw new RequestError();
  if (response.status === 204) return undefined;
  const body = await response.json().catch(() => undefined);
  if (!body || !(response.ok || body.jsonrpc)) throw new RequestError(response.status);
  return body;
}
