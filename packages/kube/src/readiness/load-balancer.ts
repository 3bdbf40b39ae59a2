import type { BuiltIn } from '../objects/built-in-types.ts';
import { groupKind, type KubeObject } from '../objects/object.ts';
import { conditionsOf, describeCondition } from './status/conditions.ts';
import { pending, ready, readyBut, type Judgement } from './status/verdict.ts';

type Service = BuiltIn<'Service'>;

/** One of a Service's events. */
export interface Report {
  readonly reason?: string | undefined;
  readonly message?: string | undefined;
  readonly time: number;
}

/** A provider marks a Service within moments of a change. This allows for times that are rounded down. */
const GRACE_MS = 3000;
/** An event does not wake a watch of Services. */
const LOOK_EVERY_MS = 2000;
/** A provider tries again at least every five minutes, so a refusal that is much older has been overcome. */
const REFUSAL_LIFE_MS = 15 * 60_000;

// The words of Kubernetes' service controller, of GKE's, of the AWS Load Balancer Controller and of MetalLB.
const REFUSED = /^(Sync\w*LoadBalancerFailed|Failed(Build|Deploy)Model|AllocationFailed)$/;
const DONE = /^(EnsuredLoadBalancer|SyncLoadBalancerSuccessful|SuccessfullyReconciled|IPAllocated)$/;
const FINALIZER = /load-?balancer|^service\.(k8s\.aws|eks\.amazonaws\.com)\/|^gke\.networking\.io\/l4/;

export function isLoadBalancer(object: KubeObject): boolean {
  return groupKind(object) === 'Service' && object.spec?.type === 'LoadBalancer';
}

/** The provider's last refusal, unless it has succeeded since. `reports` are oldest first. */
export function standingRefusal<One extends Report>(reports: readonly One[]): One | undefined {
  const refusal = reports.findLast(({ reason = '' }) => REFUSED.test(reason));
  const isOvercome =
    refusal && reports.some(({ reason = '', time }) => DONE.test(reason) && time >= refusal.time);
  return isOvercome ? undefined : refusal;
}

/** Waits for the address where some provider has taken the Service on. `reports` are oldest first. It is pure. */
export function loadBalancerReadiness(service: Service, reports: readonly Report[], now: number): Judgement {
  const waiting = (message: string, againInMs = LOOK_EVERY_MS) => ({ ...pending(message), againInMs });
  const ingress = service.status?.loadBalancer?.ingress ?? [];
  const refusal = standingRefusal(reports);
  if (refusal && (ingress.length === 0 || now - refusal.time < REFUSAL_LIFE_MS))
    return waiting(`its load balancer was refused: ${refusal.message ?? refusal.reason}`);
  const port = ingress.flatMap(({ ports = [] }) => ports).find(({ error }) => error);
  if (port) return waiting(`its load balancer does not serve port ${port.port}: ${port.error}`);

  const conditions = conditionsOf(service.status);
  const hasProvider =
    hasProviderFinalizer(service) ||
    conditions.length > 0 ||
    reports.some(({ reason = '' }) => reason.includes('LoadBalancer') || DONE.test(reason));
  const graceMs = lastChangeOf(service) + GRACE_MS - now;
  if (ingress.length > 0)
    return hasProvider && graceMs > 0
      ? waiting('its load balancer may not have seen the latest change', graceMs)
      : ready('it has an address');
  const unmet = conditions.find(({ status }) => status === 'False');
  const message = `its load balancer has no address yet${unmet ? `: ${describeCondition(unmet)}` : ''}`;
  if (hasProvider) return waiting(message);
  return graceMs > 0
    ? waiting(message, graceMs)
    : readyBut('its load balancer has no address, since no controller in the cluster provides one');
}

/** One that came with the manifest says nothing of the cluster. */
function hasProviderFinalizer({ metadata: { finalizers = [], managedFields = [] } }: Service): boolean {
  const given = JSON.stringify(managedFields.filter(isOfSpec).map(({ fieldsV1 }) => fieldsV1));
  return finalizers.some((name) => FINALIZER.test(name) && !given.includes(name));
}

function lastChangeOf({ metadata: { creationTimestamp, managedFields = [] } }: Service): number {
  const times = [creationTimestamp, ...managedFields.filter(isOfSpec).map(({ time }) => time)];
  return Math.max(...times.map((time) => Date.parse(time ?? '') || 0));
}

function isOfSpec({ fieldsV1 = {} }: { fieldsV1?: object }): boolean {
  return 'f:spec' in fieldsV1;
}
