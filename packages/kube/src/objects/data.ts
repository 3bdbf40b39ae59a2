import { isBuiltInGroup } from './built-in-kinds.ts';
import { groupKind, isCrd, type KindRef, type KubeObject } from './object.ts';

/** With `"true"`, an object is deleted only by a purge. With `"false"`, it holds no data, whatever it looks like. */
export const KEEP = 'slipway/keep';

/** Custom resources whose finalizers only tidy up what the next install makes again. */
const WITHOUT_DATA = [
  /\.cert-manager\.io$/,
  /\.gateway\.networking\.k8s\.io$/,
  /\.(source|image|notification)\.toolkit\.fluxcd\.io$/,
  /\.keda\.sh$/,
  /^(Cluster)?(ExternalSecret|SecretStore)\.external-secrets\.io$/,
  /^(ServiceMonitor|PodMonitor|PrometheusRule)\.monitoring\.coreos\.com$/,
  /^Grafana(Dashboard|Datasource|Folder)\.grafana\.integreatly\.org$/,
  /^TargetGroupBinding\.elbv2\.k8s\.aws$/,
  /\.(serving\.knative\.dev|networking\.istio\.io|traefik\.io)$/,
];

/** The garbage collector's own, which say nothing of the object. */
const COLLECTOR_FINALIZERS = new Set(['foregroundDeletion', 'orphan']);

/** Deleting it loses data, or someone has asked for it to be kept. */
export function isPrecious(object: KubeObject): boolean {
  return holdsData(object) || (isKeptByHelm(object) && object.metadata.annotations?.[KEEP] !== 'false');
}

export function holdsData(object: KubeObject): boolean {
  if (asksToBeKept(object)) return true;
  if (isKnownToHoldNone(object)) return false;
  return isContainer(object) || isClaim(object) || isVolume(object) || hasOperatorFinalizer(object);
}

export function isKnownToHoldNone(object: KubeObject): boolean {
  const kind = groupKind(object);
  return object.metadata.annotations?.[KEEP] === 'false' || WITHOUT_DATA.some((one) => one.test(kind));
}

/** Nothing shows what an operator does in a finalizer, and that of a database deletes it. */
function hasOperatorFinalizer({ apiVersion, metadata: { finalizers = [] } }: KubeObject): boolean {
  return !isBuiltInGroup(apiVersion) && finalizers.some((one) => !COLLECTOR_FINALIZERS.has(one));
}

export function asksToBeKept({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[KEEP] === 'true';
}

function isKeptByHelm({ metadata }: KubeObject): boolean {
  return metadata.annotations?.['helm.sh/resource-policy']?.trim().toLowerCase() === 'keep';
}

/** Deleting it deletes other objects. */
export function isContainer(kind: KindRef): boolean {
  return isCrd(kind) || groupKind(kind) === 'Namespace';
}

export function isClaim(kind: KindRef): boolean {
  return groupKind(kind) === 'PersistentVolumeClaim';
}

export function isVolume(kind: KindRef): boolean {
  return groupKind(kind) === 'PersistentVolume';
}
