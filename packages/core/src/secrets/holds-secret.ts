/** Shorter text turns up within other text by chance. */
const SHORTEST_PART = 4;

/** Whether one value among a step's options is, or has in it, one of the `secrets` that those options hold. */
export function holdsSecret(value: unknown, secrets: readonly unknown[]): boolean {
  const text = String(value);
  return secrets
    .filter((secret) => secret !== undefined && secret !== '')
    .map(String)
    .some((secret) => secret === text || (secret.length >= SHORTEST_PART && text.includes(secret)));
}
