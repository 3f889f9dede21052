// Requests to the service. Addresses are relative, so the console works behind a path prefix.

import { query } from "./route.js";

const TIMEOUT = 30_000;

export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

// A header is a string of bytes.
const utf8 = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/** Resolves to the answer's JSON, or with `asFile` to its bytes. */
export async function request(path, options = {}) {
  const { token, tenant, params = {}, method, body, prefer, asFile } = options;
  const headers = {
    ...(token && { Authorization: `Bearer ${utf8(token)}` }),
    ...(tenant && { "X-Tenant": utf8(tenant) }),
    ...(body && { "Content-Type": "application/json" }),
    ...(prefer && { Prefer: prefer }),
  };
  const search = query(params);
  const response = await fetch(search ? `${path}?${search}` : path, {
    method,
    headers,
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(() => {
    throw new Problem(0, "The service does not answer.");
  });
  if (response.ok && asFile) return response.blob();
  // A proxy in between may answer with a page of its own.
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Problem(response.status, answer?.detail ?? `Unexpected answer (${response.status}).`);
}

/** Calls routes under /api with one token, in one tenant. `tenant: null` means all of them. */
export function client(token, tenant, onRefused) {
  return (path, options) =>
    request(`api/${path}`, { token, tenant, ...options }).catch((error) => {
      if (error.status === 401) onRefused();
      throw error;
    });
}

// A browser resolves "." and ".." in a path however they are escaped. A name loses leading spaces.
export const agentPath = (agent, ...rest) =>
  ["agents", agent.replace(/^\.\.?$/, " $&"), ...rest].map(encodeURIComponent).join("/");

export const lessonPath = (agent, id) => agentPath(agent, "lessons", id);
