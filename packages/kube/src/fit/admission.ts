import { listSome } from '#core';
import { dependenciesOf, type Dependency } from '../diagnosis/case/relations.ts';
import { readRefusal } from '../diagnosis/rules/admission.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import { groupOf } from '../objects/object.ts';
import type { PodLike } from '../scheduling/neighbours.ts';
import type { Concern, Doubt, Scene } from './concern.ts';
import { passedBound, withDefaults } from './limit-ranges.ts';
import { allowedToWrite, around, describe, isCustom } from './menders.ts';
import { plannedMutation, unseenMutation } from './mutation.ts';
import { violationsOf } from './pod-security.ts';
import type { Tried } from './try-pod.ts';

const NAMESPACES = { group: '', resource: 'namespaces' };
const ONLY_GUESSED =
  'The dry run was not of the very pod, or not in its namespace, so the real one may pass.';

/** Whether the server will take the pod: by its dry run, and by the namespace's rules where those are still to come. */
export async function checkAdmission(tried: Tried, scene: Scene): Promise<Concern | undefined> {
  const { answer, fidelity, earlier } = tried;
  const isCurrent = fidelity !== 'elsewhere' && earlier.length === 0;
  const refused = typeof answer === 'string' ? await fromRefusal(answer, isCurrent, tried, scene) : undefined;
  return refused ?? (isCurrent && typeof answer === 'object' ? undefined : byOwnRules(tried));
}

async function fromRefusal(
  message: string,
  isCurrent: boolean,
  tried: Tried,
  scene: Scene,
): Promise<Concern | undefined> {
  const { entry, fidelity, racing, pod } = tried;
  const evidence = [scene.scrub(message)];
  const refusal = readRefusal(evidence[0] ?? '');
  if (!refusal) return undefined;
  const { cause, why } = refusal;
  const concern = (...doubts: Concern['doubts']): Concern => ({
    entry,
    cause,
    says: `cannot create its pods: ${why}`,
    key: why,
    evidence,
    doubts: [fidelity === 'elsewhere' ? unseenMutation(tried, () => true) : plannedMutation, ...doubts],
  });
  const { namespace } = pod.metadata;
  switch (cause) {
    case 'pod-security':
      // A security context constraint goes by who asks, and by the pod's account.
      if (!isCurrent || !message.includes('violates PodSecurity')) return undefined;
      return concern(describe(racing[0]), allowedToWrite(NAMESPACES, 'plan'));
    case 'limit-range':
      if (!isCurrent) return undefined;
      return concern(
        describe(racing[0]),
        allowedToWrite({ group: '', resource: 'limitranges', namespace }, 'plan'),
      );
    case 'invalid-pod':
      // Another namespace has other defaults.
      return isCurrent || !message.includes('.resources')
        ? concern(message.includes('.resources') && describe(racing[0]))
        : undefined;
    case 'admission-denied': {
      const policy = /ValidatingAdmissionPolicy '([^']*)' with binding '([^']*)'/.exec(message);
      const doubt = policy
        ? await doubtOfPolicy(policy, tried, scene)
        : await doubtOfWebhook(message, tried, scene);
      // That the stand-in namespace takes no pods says nothing of the real one.
      if (doubt === 'any-pod' && fidelity === 'elsewhere') return undefined;
      return concern(
        changesPolicy,
        doubt === 'any-pod' ? 'You may not create any pod there, and its controller may.' : doubt,
      );
    }
    default:
      return undefined;
  }
}

function byOwnRules(tried: Tried): Concern | undefined {
  const { entry, pod, expected, labels, ranges, racing } = tried;
  const violations = violationsOf(pod.spec, labels);
  if (violations.length > 0) {
    const level = labels['pod-security.kubernetes.io/enforce'];
    const mutation = unseenMutation(tried, (spec) => violationsOf(spec, labels).length > 0);
    return {
      entry,
      cause: 'pod-security',
      says: `cannot create its pods: they violate the PodSecurity level "${level}" of the namespace: ${listSome(violations, 4, '; ')}`,
      doubts: [describe(racing[0]), mutation, allowedToWrite(NAMESPACES, 'plan')],
    };
  }
  const bound = passedBound(expected.spec, ranges);
  if (!bound) return undefined;
  const mutation = unseenMutation(tried, (spec) => passedBound(withDefaults(spec, ranges), ranges) === bound);
  // Which of several gives its defaults, the server leaves to chance.
  const doubts = [
    describe(racing[0]),
    ranges.length > 1 && 'The namespace has several LimitRanges.',
    mutation,
  ];
  return { entry, cause: 'limit-range', says: `cannot create its pods: ${bound}`, doubts };
}

/** An exception, a changed policy, or a label that exempts the namespace. */
const changesPolicy: Doubt = (entry, scene) => {
  const isPolicy = ({ apiVersion }: { apiVersion: string }) =>
    groupOf(apiVersion) === 'admissionregistration.k8s.io';
  const changes = [...around(entry, scene), ...scene.planned.deleted].filter(({ isToChange }) => isToChange);
  return describe(changes.find(({ object }) => isPolicy(object) || isCustom(object)));
};

/** A policy's rules can be read, so it shows whether they look at what the dry run could not get right. */
async function doubtOfPolicy([, name = '', binding = '']: RegExpExecArray, tried: Tried, scene: Scene) {
  const parts = await Promise.all([
    scene.view.get({ ...kindRef('ValidatingAdmissionPolicy'), name }),
    scene.view.get({ ...kindRef('ValidatingAdmissionPolicyBinding'), name: binding }),
  ]);
  if (!parts.every(Boolean)) return doubtOfWebhook(tried.answer as string, tried, scene);
  const rules = JSON.stringify(parts.map((one) => one?.spec)).replaceAll('"namespaceSelector":{}', '');
  if (/userInfo|authorizer/.test(rules))
    return 'The policy goes by who asks, and may let the controller pass.';
  if (/paramKind|metadata\.(name|generateName)\b|ownerReferences/.test(rules)) return ONLY_GUESSED;
  if (tried.fidelity === 'exact') return undefined;
  const isAboutNamespace =
    /namespace/i.test(rules) && (tried.fidelity === 'elsewhere' || tried.earlier.length > 0);
  if (isAboutNamespace && tried.fidelity === 'elsewhere')
    return doubtOfWebhook(tried.answer as string, tried, scene);
  return isAboutNamespace || /serviceAccount|priority|runtimeClass/.test(rules) ? ONLY_GUESSED : undefined;
}

/** A webhook's rules are hidden. If it says the same of a plain pod, it may be refusing the user, and not this pod. */
async function doubtOfWebhook(message: string, { sent, pod, fidelity }: Tried, { view, planned }: Scene) {
  const { name, namespace, ownerReferences } = sent.metadata;
  const answer = await view.tryPod({ metadata: { name, namespace, ownerReferences }, spec: PLAIN_POD });
  if (answer === message) return 'any-pod';
  // Some read the Secrets and ConfigMaps of a pod, and deny one whose objects they do not find.
  const isToCome = ({ ref }: Dependency) => planned.find(ref).some(({ isToChange }) => isToChange);
  if (/not found|not exist/i.test(message) || dependenciesOf({ ...kindRef('Pod'), ...pod }).some(isToCome))
    return 'The webhook may only be missing an object that the plan makes.';
  return fidelity === 'exact' && answer !== undefined ? undefined : ONLY_GUESSED;
}

/** It meets the level "restricted", and is never made. */
const PLAIN_POD: PodLike['spec'] = {
  securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
  containers: [
    {
      name: 'plain',
      image: 'registry.invalid/plain:1',
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
      resources: { limits: { cpu: '100m', memory: '128Mi' } },
    },
  ],
};
