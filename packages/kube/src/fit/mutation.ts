import { selects } from '../client/selectors.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import { describeObject, groupOf } from '../objects/object.ts';
import type { PodSpec } from '../scheduling/requests.ts';
import type { Doubt } from './concern.ts';
import { around, describe } from './menders.ts';
import type { Entry } from './planned.ts';
import { STAND_IN_NAMESPACE, type Tried } from './try-pod.ts';

type Webhook = NonNullable<BuiltIn<'MutatingWebhookConfiguration'>['webhooks']>[number];

/** A mutating webhook or policy that the plan brings or changes. */
export const plannedMutation: Doubt = (entry, scene) => {
  const mutates = ({ object: { apiVersion, kind }, isToChange }: Entry) =>
    isToChange && groupOf(apiVersion) === 'admissionregistration.k8s.io' && kind.startsWith('Mutating');
  return describe(around(entry, scene).find(mutates));
};

/** Admission may change a pod in a way that no dry run has shown. `isAlike`: the fault is the same in this pod. */
export function unseenMutation(
  { pod, answer, fidelity, labels }: Tried,
  isAlike: (spec: PodSpec) => boolean,
): Doubt {
  return async (entry, scene) => {
    const planned = await plannedMutation(entry, scene);
    if (planned) return planned;
    const hasPassed = typeof answer === 'object';
    if (hasPassed && fidelity === 'exact') return undefined;
    if (hasPassed && !isAlike(answer.spec)) return 'The cluster changes such a pod, which may mend that.';

    const { view } = scene;
    const [configurations, other] = await Promise.all([
      view.list('MutatingWebhookConfiguration'),
      view.get({
        ...kindRef('Namespace'),
        name: fidelity === 'elsewhere' ? STAND_IN_NAMESPACE : (pod.metadata.namespace ?? ''),
      }),
    ]);
    if (!configurations)
      return hasPassed ? undefined : 'A webhook that you may not look at may still change the pod.';
    const isUnseen = (webhook: Webhook) =>
      takesPods(webhook) &&
      selects(webhook.objectSelector ?? {}, pod.metadata.labels) &&
      selects(webhook.namespaceSelector ?? {}, labels) &&
      !(hasPassed && selects(webhook.namespaceSelector ?? {}, other?.metadata.labels));
    const found = configurations.find(({ webhooks }) => webhooks?.some(isUnseen));
    return found && `${describeObject(found)} may still change the pod.`;
  };
}

function takesPods({ rules = [] }: Webhook): boolean {
  return rules.some(
    ({ apiGroups = [], resources = [], operations = [] }) =>
      apiGroups.some((one) => one === '' || one === '*') &&
      resources.some((one) => /^(pods|\*|\*\/\*)$/.test(one)) &&
      operations.some((one) => one === 'CREATE' || one === '*'),
  );
}
