import { kindRef } from '../../objects/built-in-kinds.ts';
import { describeRef } from '../../objects/object.ts';
import { readiness } from '../../readiness/readiness.ts';
import type { Case, Finding } from '../case/case.ts';
import { CAUSES } from '../case/causes.ts';
import { webhookServiceIn } from '../case/relations.ts';
import type { Inquiry, Subjects } from '../case/rule.ts';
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
