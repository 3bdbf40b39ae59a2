import { clip, SlipwayError, type CommandError, type ErrorCode } from '#core';
import { ApiError, classifyMessage, explainRemoval, inPlainWords, notYet, withoutQuotedObject } from '#kube';
import { RECREATE_HINT } from '#engine';

/** How Go and client-go word a fault of the connection, or of the server. */
const NETWORK = anyOf([
  /connection (refused|reset)|broken pipe|use of closed network connection|server closed idle connection/,
  /i\/o timeout|TLS handshake timeout|no route to host|network is unreachable|http2: |stream error: /,
  /": (unexpected )?EOF|\bEOF$|unexpected error when reading response body/,
  /etcdserver: (?!request is too large)|currently unable to handle the request|unable to return a response in the time allotted/,
  /an error on the server \(|too many requests|\b(429|50[0234]) [A-Z]/,
]);

/** Helm drops the cause of these, or has gone on after a read that failed. The next attempt finds the truth. */
const CAUSE_HIDDEN =
  /failed to delete release|release: (already exists|not found)|has no deployed releases|not ready\. status: Unknown, message: ?$/m;

/** A template's own words may sound like the network's. Only its `lookup` uses that. */
const TEMPLATE =
  /values don't meet the specifications|(execution|parse) error|template: |YAML parse error|\.(yaml|tpl):\d+/;

/** The deployed revision, and not the chart, has a kind that the cluster does not serve. */
export const OUTDATED_RELEASE = /current release manifest.*no matches for kind/s;

/** What only Helm says. The API server's own errors are classed in the cluster layer. */
const HELM_ERRORS: readonly (readonly [RegExp, ErrorCode])[] = [
  [TEMPLATE, 'INVALID_MANIFEST'],
  [/Kubernetes cluster unreachable.*(x509|certificate)/i, 'UNREACHABLE'],
  [/error validating data/, 'INVALID_OBJECT'],
  [/unknown flag: --(labels|take-ownership)\b|invalid argument "server" for "--dry-run"/, 'MISSING_TOOL'],
];

/** Turns a failure of Helm into one of ours, which says whether trying again can help. */
export function fromHelm({ stderr, message: fallback }: CommandError): SlipwayError {
  const message = tidy(stderr) || fallback;

  const [, kind, apiVersion] = /no matches for kind "([^"]+)" in version "([^"]+)"/.exec(message) ?? [];
  const removal = kind && apiVersion && explainRemoval({ apiVersion, kind });
  if (removal && !OUTDATED_RELEASE.test(message)) return new SlipwayError('REMOVED_API', removal);

  if (isPassing(message)) return notYet(message, 'UNREACHABLE');
  const code = HELM_ERRORS.find(([pattern]) => pattern.test(message))?.[1];
  if (code) return new SlipwayError(code, message + hintFor(message));
  const errorClass = classifyMessage(message);
  if (!errorClass) return new SlipwayError('COMMAND_FAILED', message + hintFor(message));
  const named = errorClass.retry === 'never' ? withObjectsNamed(message) : message;
  return new ApiError(inPlainWords(named) + hintFor(message), {
    code: errorClass.code,
    retry: errorClass.retry === 'never' ? 'never' : 'step',
  });
}

function isPassing(message: string): boolean {
  if (TEMPLATE.test(message) && !message.includes('error calling lookup')) return false;
  return !classifyMessage(message) && (NETWORK.test(message) || CAUSE_HIDDEN.test(message));
}

function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'im');
}

function tidy(stderr: string): string {
  const message = stderr
    .slice(Math.max(stderr.search(/^Error: /m), 0))
    .replace(/^Error: ((INSTALLATION|UPGRADE) FAILED: )?/, '')
    .replace(/\s*Use --debug flag to render out invalid YAML/, '');
  return clip(withoutQuotedObject(message).trim(), 4000);
}

/** Helm wraps the server's refusal in Go's names for the object, and in a list even where it is the only one. */
function withObjectsNamed(message: string): string {
  return message
    .replaceAll(/failed to create resource: |1 error occurred:\s*\* /g, '')
    .replaceAll(/server-side apply failed for object \/?(\S+) \S*, Kind=(\w+): /g, '$2/$1: ')
    .replaceAll(/cannot patch "([^"]*)" with kind (\w+): /g, '$2/$1: ');
}

function hintFor(message: string): string {
  if (message.includes('is larger than the maximum'))
    return "\nList the files that no template needs in the chart's .helmignore.";
  if (message.includes('unknown flag: --take-ownership')) return '\n"adopt" needs Helm 3.17 or later.';
  if (/unknown flag: --labels|for "--dry-run"/.test(message)) return '\nHelm 3.13 or later is needed.';
  if (message.includes('YAML parse error')) return '\n"helm template --debug" shows what the chart renders.';
  if (message.includes('missing in charts/ directory'))
    return `\nRun "helm dependency build" on the chart, or set args: ['--dependency-update'].`;
  if (/\de\+\d\d/.test(message)) return '\nHelm renders a large number as 1e+06. Give it as a string.';
  if (/Apply failed with \d+ conflict/.test(message)) {
    return '\nSet "force: true" to take the field over, or list it in "ignoreFields" to leave it.';
  }
  if (/invalid ownership metadata/.test(message))
    return '\nSet "adopt: true" to make it part of the release.';
  return classifyMessage(message)?.code === 'IMMUTABLE_FIELD' ? `\n${RECREATE_HINT}` : '';
}
