/** The warnings among what Helm logs as it renders, in the forms of Helm 3.14, 3.19 and 4. */
const WARNINGS: readonly RegExp[] = [
  /^(?:WARNING: |level=WARN msg=")(?<plain>[Tt]his chart is deprecated)/,
  // A value that does not fit the chart's. It may follow in brackets, and nothing says that it is no secret.
  /^coalesce\.go:\d+: warning: (?<plain>[^(]*)/,
  /^level=\w+ msg="warning: (?<quoted>(?:[^"\\(]|\\.)*)/,
];

/** The warning in one line of Helm's standard error, if it holds one. */
export function warningIn(line: string): string | undefined {
  const { plain, quoted } = WARNINGS.map((pattern) => pattern.exec(line)?.groups).find(Boolean) ?? {};
  return (plain ?? quoted?.replaceAll(/\\(.)/g, '$1'))?.trim();
}
