import type { Environment } from "../io/host.js";
import { isLoopback } from "../io/proxy.js";
import { InputError } from "../text/errors.js";
import type { EndpointSettings } from "./settings.js";

const OPENAI = "https://api.openai.com/v1";

export interface Endpoint {
  /** Without a query or a closing slash. It holds no secret, so messages may show it. */
  url: string;
  query: Record<string, string>;
  /** All that is sent beside the content type. */
  headers: Record<string, string>;
}

function baseUrl(settings: EndpointSettings, env: Environment, who: string): URL {
  const written = settings.base_url ?? (env.OPENAI_BASE_URL?.trim() || OPENAI);
  if (!/^https?:\/\//i.test(written) || !URL.canParse(written)) {
    throw new InputError("OPENAI_BASE_URL is not a URL.", "Start it with http:// or https://, or unset it.");
  }
  const url = new URL(written);
  if (url.username || url.password) {
    const fix = "Take them out, and send them as an Authorization header through header_env.";
    throw new InputError(`${who}'s base_url holds a user name or a password.`, fix);
  }
  return url;
}

/** The name of a variable that the endpoint needs, and that is not set. `who` starts an error's message. */
export function missingVariable(
  settings: EndpointSettings,
  env: Environment,
  who: string,
): string | undefined {
  const key = settings.api_key_env && !isLoopback(baseUrl(settings, env, who)) ? [settings.api_key_env] : [];
  return [...key, ...Object.values(settings.header_env)].find((name) => !env[name]?.trim());
}

/** The endpoint's key and secret headers, whatever their variables are called. */
export function endpointSecrets(settings: EndpointSettings, env: Environment): string[] {
  const names = [settings.api_key_env, ...Object.values(settings.header_env)];
  const values = names.flatMap((name) => (name && env[name]) || []);
  // A server that complains about "Bearer abc" quotes only "abc".
  return values.flatMap((value) => [value, value.replace(/^(Bearer|Basic) +/i, "")]);
}

export function resolveEndpoint(settings: EndpointSettings, env: Environment, who: string): Endpoint {
  const base = baseUrl(settings, env, who);
  const query = Object.fromEntries(base.searchParams);
  if (settings.api_version) query["api-version"] = settings.api_version;
  const azure = "api-version" in query;
  const path = base.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  const deployment = `/openai/deployments/${encodeURIComponent(settings.model)}`;
  const url = base.origin + (azure && ["", "/openai"].includes(path) ? deployment : path);
  const headers = requestHeaders(settings, env, { azure, openai: url === OPENAI });
  const broken = Object.entries(headers).find(([, value]) => !/^[\x20-\x7E]*$/.test(value));
  if (broken) {
    const problem = `${who}'s "${broken[0]}" header has a line break or a character outside ASCII.`;
    throw new InputError(problem, "Copy the key or the value again.");
  }
  return { url, query, headers };
}

function requestHeaders(
  settings: EndpointSettings,
  env: Environment,
  server: { azure: boolean; openai: boolean },
): Record<string, string> {
  const key = settings.api_key_env ? env[settings.api_key_env]?.trim() : undefined;
  const wanted: [string, string | undefined][] = [
    server.azure ? ["api-key", key] : ["authorization", key && `Bearer ${key}`],
    ["openai-organization", server.openai ? env.OPENAI_ORG_ID : undefined],
    ["openai-project", server.openai ? env.OPENAI_PROJECT_ID : undefined],
    ...Object.entries(settings.headers),
    ...Object.entries(settings.header_env).map(([name, variable]): [string, string | undefined] => [
      name,
      env[variable],
    ]),
  ];
  return Object.fromEntries(
    wanted.flatMap(([name, value]) => (value ? [[name.toLowerCase(), value.trim()]] : [])),
  );
}
