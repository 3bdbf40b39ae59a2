import { describeEvent, finding, quote, timeOf, type Case, type Finding } from '../case.ts';
import type { Container } from '../containers.ts';
import type { Pod } from '../evidence.ts';
import { dependenciesOf, PULLING } from '../relations.ts';
import { ABOUT_DEPENDENCY } from './before-start.ts';

// What keeps one container from starting.

/** The runtime's words for each way that a pull fails, and what they mean. The first cannot heal. */
const PULL_FAULTS: readonly (readonly [RegExp, string])[] = [
  [/^(?!.*platform).*(: not found|manifest unknown)/s, 'the registry has no such image or tag'],
  [/no match for platform|no matching manifest/, "it has no build for the node's platform"],
  [/toomanyrequests|429 Too Many/i, 'the registry limits the rate of pulls'],
  [
    /unauthorized|authorization failed|access denied|403 Forbidden|no basic auth/i,
    'the registry refuses access, or has no such image',
  ],
  [/x509|certificate|HTTP response to HTTPS/, "the node does not trust the registry's TLS"],
  [/no such host|lookup /, "the registry's name does not resolve"],
  [/connection refused|i\/o timeout|unreachable|deadline exceeded/, 'the registry cannot be reached'],
];

export function unpulledImage(pod: Pod, { name, spec, status }: Container, known: Case): Finding | undefined {
  const { reason, message = '' } = status.state?.waiting ?? {};
  const image = `the image "${spec.image}"`;
  const about = { key: spec.image, evidence: [`${reason}: ${message}`] };
  if (reason === 'InvalidImageName')
    return finding('invalid-image', 'hopeless', pod, {
      ...about,
      says: `names ${image}, which is not a valid name`,
    });
  if (reason === 'ErrImageNeverPull') {
    const hint = "Load the image onto the nodes, as with kindCluster's images, or change imagePullPolicy.";
    return finding('image-pull', 'hopeless', pod, {
      ...about,
      hint,
      says: `may never pull ${image}, and its node does not have it`,
    });
  }

  if (reason === 'ErrImagePull' || reason === 'ImagePullBackOff' || reason === 'RegistryUnavailable') {
    // The back-off's own message may have lost the cause.
    const failure =
      describeEvent(known.lastEvent(pod, /^Failed: Failed to pull/, name)) ?? `${reason}: ${message}`;
    const fault = PULL_FAULTS.findIndex(([pattern]) => pattern.test(failure));
    const secret = dependenciesOf(pod).find(({ ref, use }) => use === PULLING && known.isMissing(ref))?.ref
      .name;
    const why = secret
      ? `, probably because its pull secret "${secret}" does not exist`
      : fault >= 0
        ? `: ${PULL_FAULTS[fault]?.[1]}`
        : '';
    // The cause is at the end of a long chain of prefixes.
    const evidence = [
      failure.replace(
        /^(Failed: )?(Failed to pull image "[^"]*": )?(rpc error: code = \w+ desc = )?(failed to (pull and unpack image|resolve reference) "[^"]*": )*/,
        '',
      ),
    ];
    return finding('image-pull', fault === 0 && !secret ? 'hopeless' : 'may-heal', pod, {
      key: spec.image,
      says: `cannot pull ${image}${why}`,
      evidence,
    });
  }

  const last = known.eventsOf(pod, name).at(-1);
  if (!reason || last?.reason !== 'Pulling' || !(known.secondsSince(timeOf(last)) > 3)) return undefined;
  return finding('slow-pull', 'slow', pod, {
    key: spec.image,
    says: `is still pulling ${image}`,
    evidence: [describeEvent(last)],
  });
}

export function uncreatedContainer(pod: Pod, { name, status, ended }: Container): Finding | undefined {
  const { reason, message = '' } = status.state?.waiting ?? {};
  if (reason === 'CreateContainerConfigError' || reason === 'CreateContainerError') {
    if (ABOUT_DEPENDENCY.test(message)) return undefined;
    const why = quote(message.replace(/ \(pod: .*/s, ''));
    const about = {
      says: `cannot create its container "${name}": ${why}`,
      evidence: [`${reason}: ${message}`],
    };
    if (/runAsNonRoot|non-root policy/.test(message))
      return finding('security-context', 'hopeless', pod, about);
    if (/no command specified/.test(message)) return finding('bad-command', 'hopeless', pod, about);
    return finding(
      /couldn't find key/.test(message) ? 'missing-key' : 'container-config',
      'may-heal',
      pod,
      about,
    );
  }

  if (status.state?.running || (ended?.reason !== 'StartError' && ended?.reason !== 'ContainerCannotRun'))
    return undefined;
  const why = quote(
    ended.message
      ?.replace(/^.*(unable to start container process: (error during container init: )?)/s, '')
      .replace(/: unknown$/, ''),
  );
  const about = {
    says: `cannot start its container "${name}": ${why}`,
    evidence: [`${ended.reason}: ${ended.message}`],
  };
  if (/exec: "/.test(ended.message ?? '')) return finding('bad-command', 'hopeless', pod, about);
  return finding(
    /OOM-killed|memory limit too low/.test(ended.message ?? '') ? 'out-of-memory' : 'container-config',
    'may-heal',
    pod,
    about,
  );
}

export function stuckHook(
  pod: Pod,
  { name, spec, status, ended }: Container,
  known: Case,
): Finding | undefined {
  const hook = spec.lifecycle?.postStart;
  if (!hook) return undefined;
  const action =
    hook.exec?.command?.join(' ') ?? (hook.httpGet ? `GET ${hook.httpGet.path}` : JSON.stringify(hook));
  const command = `The hook runs: ${action}`;

  const failure = known.lastEvent(pod, /^FailedPostStartHook:/, name);
  if ((failure || status.state?.waiting?.reason === 'PostStartHookError') && !status.state?.running) {
    const says = `is restarted because the postStart hook of "${name}" fails: ${quote(action, 80)}`;
    return finding('lifecycle-hook', 'may-heal', pod, {
      says,
      attempts: status.restartCount,
      evidence: [describeEvent(failure), command],
    });
  }
  // The kubelet updates no status while a hook runs, so events know of a start that the status does not.
  const started = known.lastEvent(pod, /^Started:/, name);
  const isUnreported =
    (started?.count ?? 1) > (ended ? status.restartCount + 1 : 0) && !status.state?.running;
  if (!started || !isUnreported || !(known.secondsSince(timeOf(started)) > 3)) return undefined;
  const says = `is probably stuck in the postStart hook of "${name}": ${quote(action, 80)}`;
  return finding('hanging-hook', 'slow', pod, {
    says,
    evidence: [command, `${describeEvent(started)}, but the container is not reported as running`],
  });
}
