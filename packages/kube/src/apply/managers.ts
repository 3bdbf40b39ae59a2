import { groupKind, type KubeObject } from '../objects/object.ts';

/** The owner of a field, as `managedFields` or a conflict names it. */
export interface FieldOwner {
  readonly field: string;
  readonly manager: string;
  readonly subresource?: string | undefined;
}

/**
 * `patch`: a `patch` step. `peer`: another step, install or release. `controller`: one that is known to own this
 * field. The plan wins over a `person` and over an `unknown` client.
 */
export type ManagerRole = 'patch' | 'peer' | 'controller' | 'person' | 'unknown';

/** Field managers for a patch. An apply leaves the fields of `patching` alone, and takes back those of `undoing`. */
export const PATCH_MANAGERS = { patching: 'slipway-patch', undoing: 'slipway-unpatch' };

export const CLIENT_SIDE = 'kubectl-client-side-apply';

const BY_HAND = /^(kubectl|oc$|k9s|lens|headlamp|dashboard|Mozilla|curl)/i;

/** A row holds where all that it names matches. */
const CONTROLLERS: readonly { kind?: RegExp; field?: RegExp; manager?: RegExp; subresource?: RegExp }[] = [
  { field: /^spec\.replicas$/, subresource: /^scale$/ },
  { field: /^spec\.replicas$/, manager: /scaler|keda|hpa/i },
  { field: /\.caBundle$/ },
  { kind: /^(Secret|ConfigMap)$/, field: /^data\..*\.(crt|key|pem)$/ },
  // Many webhooks set their own rules and policy once they serve, and AKS adds to every selector.
  { kind: /WebhookConfiguration\.admissionregistration\.k8s\.io$/, field: /^webhooks\[/ },
  { kind: /^CustomResourceDefinition\./, field: /^spec\.conversion\./ },
  { manager: /^(kube-scheduler|kubelet|k3s|rke2|clusterrole-aggregation-controller)$|controller-manager$/ },
  { manager: /^(rollouts-controller|flagger|reloader|kueue|cert-manager|external-secrets|service-ca)/i },
];

export function roleOf({ field, manager, subresource = '' }: FieldOwner, live: KubeObject): ManagerRole {
  if (manager === PATCH_MANAGERS.patching) return 'patch';
  if (/^(helm[\d.]*$|helm\.exe$|slipway\/)/.test(manager)) return 'peer';
  const kind = groupKind(live);
  // A volume that has grown cannot shrink, whoever asked for that.
  if (kind === 'PersistentVolumeClaim' && field === 'spec.resources.requests.storage') return 'controller';
  if (BY_HAND.test(manager) || manager === PATCH_MANAGERS.undoing) return 'person';
  const facts = { kind, field, manager, subresource };
  const isListed = CONTROLLERS.some((row) =>
    Object.entries(row).every(([fact, pattern]) => pattern.test(facts[fact as keyof typeof facts])),
  );
  // Whoever reports on an object is its operator.
  const reports = live.metadata.managedFields?.some(
    (entry) => entry.manager === manager && 'f:status' in (entry.fieldsV1 ?? {}),
  );
  return isListed || reports ? 'controller' : 'unknown';
}
