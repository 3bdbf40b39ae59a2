import { hasCredentialShape, isCredentialAt, isCredentialName, Secrets } from '#core';
import { REFERENCE } from './layers.ts';
import type { Path } from './set-values.ts';

const ASSIGNED = /(password|passwd|secret|token|api_?key)["']?\s*[=:]\s*["']?[^\s"'${<]{4}/i;

/** The secrets that are known by their text: to begin with, the variables whose names say so. */
export function knownSecrets(): Secrets {
  const secrets = new Secrets();
  for (const [name, value] of Object.entries(process.env))
    if (!/^(OLD)?PWD$/.test(name) && isCredentialName(name)) secrets.add(value);
  return secrets;
}

/** Nothing in a helmfile says which of its own values are credentials. `path` leads to the value. */
export function isCredential(path: Path, value: unknown, secrets: Secrets): boolean {
  if ((typeof value !== 'string' && typeof value !== 'number') || /^(|true|false)$/.test(String(value)))
    return false;
  const text = String(value);
  const hasShape = REFERENCE.test(text) || ASSIGNED.test(text) || hasCredentialShape(text);
  return secrets.occurIn(text) || hasShape || isCredentialAt(path);
}
