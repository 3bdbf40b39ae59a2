import { clip, forAuthor, SlipwayError, type CommandError } from '#core';
import { notYet } from '#kube';

/** A template's own words may sound like the network's, so this is asked first. */
const TEMPLATE =
  /values don't meet the specifications|(execution|parse) error|template: |YAML parse error|\.(yaml|tpl):\d+/;

/** How Go words a fault on the way to a repository or a registry. */
const NETWORK =
  /connection (refused|reset)|broken pipe|use of closed network connection|server closed idle connection|i\/o timeout|TLS handshake timeout|no route to host|network is unreachable|http2: |stream error: |": (unexpected )?EOF|\bEOF$|too many requests|\b(429|50[0234]) [A-Z]/im;

const TOO_OLD = /invalid argument "server" for "--dry-run"/;

const HINTS: readonly (readonly [RegExp, string])[] = [
  [/is larger than the maximum/, "List the files that no template needs in the chart's .helmignore."],
  [TOO_OLD, 'Helm 3.13 or later is needed.'],
  [/YAML parse error/, '"helm template --debug" shows what the chart renders.'],
  [
    /missing in charts\/ directory/,
    `Run "helm dependency build" on the chart, or set args: ['--dependency-update'].`,
  ],
];

/** Classifies a failure of Helm to fetch or to render. Nothing else reads its text. */
export function fromHelm({ stderr, message: fallback }: CommandError): SlipwayError {
  const message = tidy(stderr) || fallback;
  const code = TEMPLATE.test(message) ? 'INVALID_MANIFEST' : TOO_OLD.test(message) && 'MISSING_TOOL';
  if (!code && NETWORK.test(message)) return notYet(message, 'UNREACHABLE');
  const hint = HINTS.find(([pattern]) => pattern.test(message))?.[1];
  return new SlipwayError(code || 'COMMAND_FAILED', hint ? `${message}\n${forAuthor(hint)}` : message);
}

function tidy(stderr: string): string {
  const message = stderr
    .slice(Math.max(stderr.search(/^Error: /m), 0))
    .replace(/^Error: ((INSTALLATION|UPGRADE) FAILED: )?/, '')
    .replace(/\s*Use --debug flag to render out invalid YAML/, '');
  return clip(message.trim(), 4000);
}
