import { clip, MASK, SlipwayError, type CommandError, type ErrorCode } from '#core';
import { ApiError, classifyMessage, explainRemoval, inPlainWords, RECREATE_HINT } from '#kube';

const NETWORK =
  /connection refused|connection reset|i\/o timeout|TLS handshake timeout|\bEOF$|http2: client connection lost|etcdserver: |currently unable to handle the request|too many requests|\b(429|50[0234]) [A-Z]/im;

/** What only Helm says. The API server's own errors are classed in the cluster layer. */
const HELM_ERRORS: readonly (readonly [RegExp, ErrorCode])[] = [
  [
    /values don't meet the specifications|(execution|parse) error|template: |YAML parse error|\.(yaml|tpl):\d+/,
    'INVALID_MANIFEST',
  ],
  [/Kubernetes cluster unreachable.*(x509|certificate)/i, 'UNREACHABLE'],
  [/error validating data/, 'INVALID_OBJECT'],
];

/** Turns a failure of Helm into one of ours, which says whether trying again can help. */
export function fromHelm({ stderr, message: fallback }: CommandError): SlipwayError {
  const message = tidy(stderr) || fallback;

  const [, kind, apiVersion] = /no matches for kind "([^"]+)" in version "([^"]+)"/.exec(message) ?? [];
  const removal = kind && apiVersion && explainRemoval({ apiVersion, kind });
  if (removal) return new SlipwayError('REMOVED_API', removal);

  const code = HELM_ERRORS.find(([pattern]) => pattern.test(message))?.[1];
  if (code) return new SlipwayError(code, message + hintFor(message));
  const errorClass =
    classifyMessage(message) ?? (NETWORK.test(message) ? { code: 'UNREACHABLE', retry: 'step' } : undefined);
  if (!errorClass) return new SlipwayError('COMMAND_FAILED', message + hintFor(message));
  return new ApiError(inPlainWords(message) + hintFor(message), {
    code: errorClass.code,
    retry: errorClass.retry === 'never' ? 'never' : 'step',
  });
}

function tidy(stderr: string): string {
  const message = stderr
    .slice(Math.max(stderr.search(/^Error: /m), 0))
    .replace(/^Error: ((INSTALLATION|UPGRADE) FAILED: )?/, '')
    .replace(/\s*Use --debug flag to render out invalid YAML/, '')
    // A refused patch is quoted whole, and may be a Secret whose values we have never seen.
    .replaceAll(/Invalid value: "(?:\{|map\[)(?:[^"\\]|\\.)*"/g, `Invalid value: ${MASK}`);
  return clip(message.trim(), 4000);
}

function hintFor(message: string): string {
  if (/\de\+\d\d/.test(message)) return '\nHelm renders a large number as 1e+06. Give it as a string.';
  if (/Apply failed with \d+ conflict/.test(message)) {
    return '\nSet "force: true" to take the field over, or list it in "ignoreFields" to leave it.';
  }
  if (/invalid ownership metadata/.test(message))
    return '\nSet "adopt: true" to make it part of the release.';
  return classifyMessage(message)?.code === 'IMMUTABLE_FIELD' ? `\n${RECREATE_HINT}` : '';
}
