/** Which parts of the cluster's answers a chart can tell apart. Helm asks for the version and the kinds in any case. */
export interface Interests {
  readonly version: boolean;
  /** What it asks `.Capabilities.APIVersions` for. */
  readonly apis: 'all' | readonly string[];
  /** Those of the restless fields of an object that it names. */
  readonly fields: readonly string[];
}

/** These change while an object says the same, so they count only for a chart that names them. */
export const RESTLESS = ['status', 'resourceVersion', 'managedFields'];

/** `texts` are all that may be a template: the files of the chart and its subcharts, and the values. */
export function interestsIn(texts: readonly string[]): Interests {
  const has = (pattern: RegExp) => texts.some((text) => pattern.test(text));
  const takesAll = has(/[."`]Capabilities\b(?!\.)/);
  const asked = texts.flatMap((text) =>
    [...text.matchAll(/\.APIVersions\b(?:\.Has\s+\\?["`]([\w./-]+)\\?["`])?/g)].map(([, name]) => name),
  );
  const named = asked.filter((name) => name !== undefined);
  return {
    version: takesAll || has(/\.KubeVersion\b/),
    apis: takesAll || named.length < asked.length ? 'all' : [...new Set(named)].toSorted(),
    fields: RESTLESS.filter((field) => has(new RegExp(`[."\`]${field}\\b`))),
  };
}
