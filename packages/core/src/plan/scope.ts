/** A group, as the steps made inside it remember it. */
export interface Scope {
  readonly name: string;
  readonly options: Readonly<Record<string, unknown>>;
}

// Shared through the global object, so that a group also holds steps made by another copy of Slipway.
const KEY = Symbol.for('slipway.scopes');
const shared = globalThis as { [KEY]?: readonly Scope[] };

export function currentScopes(): readonly Scope[] {
  return shared[KEY] ?? [];
}

export function withinScope<T>(scope: Scope, build: () => T): T {
  const outer = currentScopes();
  shared[KEY] = [...outer, scope];
  try {
    return build();
  } finally {
    shared[KEY] = outer;
  }
}
