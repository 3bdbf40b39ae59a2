import {
  describeEvent,
  finding,
  quote,
  timeOf,
  type Case,
  type Finding,
  type Outlook,
} from '../case/case.ts';
import type { KnownCause } from '../case/causes.ts';
import { dependenciesOf, PULLING } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';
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

/** The cause is at the end of a long chain of these. */
const PULL_PREFIXES =
  /^(Failed: )?(Failed to pull image "[^"]*": )?(rpc error: code = \w+ desc = )?(failed to (pull and unpack image|resolve reference) "[^"]*": )*/;

/** The runtime's words for a container that it cannot create or start. Any others mean a fault in its configuration. */
const START_FAULTS: readonly (readonly [RegExp, KnownCause, Outlook])[] = [
  [/runAsNonRoot|non-root policy/, 'security-context', 'hopeless'],
  [/no command specified|exec: "/, 'bad-command', 'hopeless'],
  [/couldn't find key/, 'missing-key', 'may-heal'],
  [/OOM-killed|memory limit too low/, 'out-of-memory', 'may-heal'],
];

export function unpulledImage({ pod, container }: Subjects['container'], known: Case): Finding | undefined {
  const { name, spec, status } = container;
  const { reason, message = '' } = status.state?.waiting ?? {};
  const [image, waiting] = [`the image "${spec.image}"`, `${reason}: ${message}`];
  const found = (cause: KnownCause, outlook: Outlook, says: string, evidence = waiting) =>
    finding(cause, outlook, pod, { says, key: spec.image, evidence: [evidence] });

  if (reason === 'InvalidImageName')
    return found('invalid-image', 'hopeless', `names ${image}, which is not a valid name`);
  if (
    /short[- ]name/.test(message) &&
    /^(ImageInspectError|ErrImagePull|ImagePullBackOff)$/.test(reason ?? '')
  ) {
    const hint = 'Give the registry in the name, as in REGISTRY/PATH:TAG.';
    const says = `names ${image} without a registry, and its node's runtime does not guess one`;
    return finding('invalid-image', 'hopeless', pod, {
      key: spec.image,
      evidence: [`${reason}: ${message}`],
      hint,
      says,
    });
  }
  if (reason === 'ErrImageNeverPull') {
    const says = `may never pull ${image}, and its node does not have it`;
    const hint = "Load the image onto the nodes, as with kindCluster's images, or change imagePullPolicy.";
    return { ...found('image-pull', 'hopeless', says), hint };
  }

  if (reason === 'ErrImagePull' || reason === 'ImagePullBackOff' || reason === 'RegistryUnavailable') {
    // The back-off's own message may have lost the cause.
    const failure = describeEvent(known.lastEvent(pod, /^Failed: Failed to pull/, name)) ?? waiting;
    const fault = PULL_FAULTS.find(([pattern]) => pattern.test(failure));
    const secret = dependenciesOf(pod).find(({ ref, use }) => use === PULLING && known.isMissing(ref));
    const meaning = fault ? `: ${fault[1]}` : '';
    const why = secret ? `, probably because its pull secret "${secret.ref.name}" does not exist` : meaning;
    const outlook = fault === PULL_FAULTS[0] && !secret ? 'hopeless' : 'may-heal';
    return found('image-pull', outlook, `cannot pull ${image}${why}`, failure.replace(PULL_PREFIXES, ''));
  }
  return undefined;
}

export function slowPull({ pod, container }: Subjects['container'], known: Case): Finding | undefined {
  const { name, spec, status } = container;
  const last = known.eventsOf(pod, name).at(-1);
  if (!status.state?.waiting?.reason || last?.reason !== 'Pulling' || !(known.secondsSince(timeOf(last)) > 3))
    return undefined;
  const says = `is still pulling the image "${spec.image}"`;
  return finding('slow-pull', 'slow', pod, { says, key: spec.image, evidence: [describeEvent(last)] });
}

export function uncreatedContainer({ pod, container }: Subjects['container']): Finding | undefined {
  const { name, spec, status, ended } = container;
  const found = (verb: string, why: string | undefined, words: string) => {
    const [, cause = 'container-config', outlook = 'may-heal'] =
      START_FAULTS.find(([pattern]) => pattern.test(words)) ?? [];
    const says = `cannot ${verb} its container "${name}": ${quote(why)}`;
    return finding(cause, outlook, pod, { says, evidence: [words] });
  };

  const { reason, message = '' } = status.state?.waiting ?? {};
  if (reason === 'CreateContainerConfigError' || reason === 'CreateContainerError') {
    if (ABOUT_DEPENDENCY.test(message)) return undefined;
    const folder = /^stat (\S+): no such file/.exec(message)?.[1];
    const volume = pod.spec?.volumes?.find(({ hostPath }) => folder && hostPath?.path === folder);
    if (volume)
      return finding('volume-mount', 'may-heal', pod, {
        says: `cannot mount a subPath of its volume "${volume.name}": the hostPath ${folder} does not exist on the node`,
        hint: 'Create that folder on the node, or give the hostPath the type DirectoryOrCreate.',
        evidence: [`${reason}: ${message}`],
      });
    return found('create', message.replace(/ \(pod: .*/s, ''), `${reason}: ${message}`);
  }

  if (status.state?.running || (ended?.reason !== 'StartError' && ended?.reason !== 'ContainerCannotRun'))
    return undefined;
  const why = ended.message
    ?.replace(/^.*(unable to start container process: (error during container init: )?)/s, '')
    .replace(/: unknown$/, '');
  const onRoot = spec.volumeMounts?.find(({ mountPath }) => mountPath === '/');
  const covered = onRoot && `its volume "${onRoot.name}" is mounted at /, over the root file system`;
  return found('start', covered ?? why, `${ended.reason}: ${ended.message}`);
}

export function stuckHook({ pod, container }: Subjects['container'], known: Case): Finding | undefined {
  const { name, spec, status, ended } = container;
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
