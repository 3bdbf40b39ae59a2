import { kindRef } from '../../objects/built-in-kinds.ts';
import { describeRef } from '../../objects/object.ts';
import { readiness } from '../../readiness/readiness.ts';
import type { Case, Finding } from '../case/case.ts';
import { CAUSES } from '../case/causes.ts';
import { webhookServiceIn } from '../case/relations.ts';
import type { Inquiry, Subjects } from '../case/rule.ts';
import { crdOf } from '../wiring/operators.ts';
import { bindingsIn, grants, type Binding } from '../wiring/rbac.ts';
import { behindWebhook, callFaultOf } from './webhooks.ts';

// What is behind the refusal that keeps a step from applying.

/** The namespace or the kind that a refusal says is not there. */
export function absenceIn(obstacle = ''): string | undefined {
  const absence = /namespaces "[^"]*"(?= not found)|(?<=no matches for )kind "\w+"/.exec(obstacle);
  return absence?.[0].replace(/^namespaces/, 'namespace');
}

export function brokenWebhook(obstacle: string, inquiry: Inquiry): Finding[] | undefined {
  const call = unansweredWebhook(obstacle, inquiry);
  return (
    call &&
    behindWebhook(obstacle, inquiry).map((root) => ({ ...root, evidence: [...root.evidence, call.summary] }))
  );
}

export function unansweredWebhook(obstacle: string, known: Case): Finding | undefined {
  if (!obstacle.includes('webhook')) return undefined;
  const ref = webhookServiceIn(obstacle);
  const service = ref && known.find(ref);
  const name = /webhook (?:for )?("[^"]*"|\S+, Kind=\w+|\S+)/.exec(obstacle)?.[1];
  const isStarting = service && known.partsOf(service).some((part) => readiness(part).state === 'pending');
  const { why, hint, missing } = callFaultOf(obstacle, known);
  return {
    cause: 'webhook-unavailable',
    outlook: isStarting ? 'slow' : 'may-heal',
    key: `webhook-unavailable ${name}`,
    object: ref ? describeRef(ref) : `webhook ${name}`,
    summary: `The ${obstacle.includes('conversion webhook') ? 'conversion webhook for' : 'webhook'} ${name} does not answer: ${why}.`,
    evidence: [obstacle],
    hint,
    missing,
  };
}

/** A pod of the step's own is refused for it, where a controller's would be diagnosed through its events. */
export function missingAccount(obstacle: string): Finding | undefined {
  const account = /looking up service account (\S+):/.exec(obstacle)?.[1];
  if (!account) return undefined;
  const [cause, object] = ['missing-service-account', `ServiceAccount/${account}`] as const;
  const summary = `${object} does not exist, and a pod needs it.`;
  // The cluster makes that one by itself.
  const outlook = account.endsWith('/default') ? 'slow' : 'may-heal';
  const [namespace, name = ''] = account.split('/');
  const missing = { ...kindRef('ServiceAccount'), name, namespace };
  return { cause, outlook, key: cause, object, summary, missing, evidence: [obstacle], hint: CAUSES[cause] };
}

/** A kind that the cluster has in other versions. It may heal while something could still upgrade the CRD. */
export function unservedVersion(obstacle: string, known: Case): Finding | undefined {
  const { suspects, toCome } = known.evidence;
  if (!suspects.unserved) return undefined;
  const { apiVersion, kind, servedIn } = suspects.unserved;
  const crd = crdOf(suspects.unserved, known);
  // The server takes a moment to serve a version that has just been added.
  if (crd?.spec.versions.some(({ name, served }) => served && apiVersion.endsWith(`/${name}`)))
    return undefined;
  const mayBeUpgraded =
    !crd || toCome?.every(({ isAfter }) => isAfter) !== true || mayOperatorsWriteCrds(known);
  return {
    cause: 'unserved-version',
    outlook: mayBeUpgraded ? 'may-heal' : 'hopeless',
    key: `unserved-version ${kind}`,
    object: `kind ${kind}`,
    summary: `The CRD of ${kind} is installed, but does not serve the version ${apiVersion}. It serves only ${servedIn.join(' and ')}.`,
    evidence: [obstacle],
    hint: `Use apiVersion: ${servedIn[0]}, or install a version of the CRD and its operator that serves ${apiVersion}.`,
  };
}

export function neverAppeared({ what: object, refusal: obstacle }: Subjects['absence']): Finding {
  const cause = 'never-appeared';
  return {
    cause,
    outlook: 'slow',
    key: cause,
    object,
    summary: `There is no ${object}${object.startsWith('kind ') ? ': no CRD for it is installed' : ''}.`,
    evidence: obstacle ? [obstacle] : [],
    hint: CAUSES[cause],
  };
}

/** Some operators bring their own CRDs. Kubernetes' controllers may write any object, and do not. */
function mayOperatorsWriteCrds(known: Case): boolean {
  const wish = { group: 'apiextensions.k8s.io', resource: 'customresourcedefinitions', namespace: undefined };
  const isOfOperator = ({ metadata, subjects = [] }: Binding) =>
    !metadata.name.startsWith('system:') &&
    subjects.some(({ kind, name }) => kind === 'ServiceAccount' || name.startsWith('system:serviceaccount'));
  const mayWrite = (binding: Binding) =>
    ['update', 'patch'].some((verb) => grants(binding, { ...wish, verb }, known));
  return bindingsIn(known)?.filter(isOfOperator).some(mayWrite) ?? true;
}
