import { SlipwayError, type Right, type StepContext } from 'slipway/define';
import { ignoreStatus, notYet, type BuiltIn } from 'slipway/kube';
import { isInRange } from '../shared/versions.ts';

/** The cert-manager that the cluster has. */
export interface CertManagerInfo {
  readonly namespace: string;
  /** Such as `1.19.4`. */
  readonly version: string;
}

/** It looks for the controller in every namespace, and tries an Issuer as a dry run. */
export const CERT_MANAGER_RIGHTS: readonly Right[] = [
  { resource: 'deployments', namespace: '*', verbs: ['list'] },
  { resource: 'validatingwebhookconfigurations', verbs: ['list'] },
  { resource: 'crds/certificates.cert-manager.io', verbs: ['get'] },
  { resource: 'issuers.cert-manager.io/slipway-dry-run', namespace: 'default', verbs: ['create', 'patch'] },
];

/** An installer applies the CRDs first, and the controller within this. Older ones are what an uninstall has left. */
const UNDER_WAY_MS = 30_000;

export async function detectCertManager(
  context: StepContext,
  { accept }: { accept: string },
): Promise<CertManagerInfo | undefined> {
  const { kube } = context;
  const selector = 'app.kubernetes.io/name=cert-manager,app.kubernetes.io/component=controller';
  const [controller] = (await kube.list('deployments', { allNamespaces: true, selector })).filter(
    ({ metadata }) => !metadata.deletionTimestamp,
  );
  if (!controller) {
    await assertNoneIsComing(context);
    return undefined;
  }

  const { namespace = '', labels } = controller.metadata;
  const version =
    /\d+\.\d+\.\d+/.exec(`${labels?.['app.kubernetes.io/version']} ${tagOf(controller)}`)?.[0] ?? 'unknown';
  if (accept === '*' || (await isInRange(version, accept))) return { namespace, version };
  throw new SlipwayError(
    'WRONG_VERSION',
    `cert-manager ${version} is installed in "${namespace}", but ${accept} is needed. Upgrade it, which --upgrade does if Slipway has installed it, or widen the option "accept".`,
  );
}

/** A second copy would collide with one that someone has begun to install. Slipway's own has its lock for that. */
async function assertNoneIsComing({ kube }: StepContext): Promise<void> {
  const crd = await kube.get('crd/certificates.cert-manager.io').catch(ignoreStatus(403));
  const isSlipways = Object.keys(crd?.metadata.annotations ?? {}).some((key) =>
    key.includes('installs.slipway/'),
  );
  if (crd && !isSlipways && Date.now() - Date.parse(crd.metadata.creationTimestamp ?? '') < UNDER_WAY_MS)
    throw notYet('its CRDs have just appeared, so someone is probably installing it', 'NOT_READY');
}

function tagOf({ spec }: BuiltIn<'Deployment'>): string {
  return /:([^:@/]+)(@|$)/.exec(spec?.template.spec?.containers[0]?.image ?? '')?.[1] ?? '';
}

/** Whether its controller runs, and a resource of its own passes through its webhook. It throws what is in the way. */
export async function certManagerWorks(
  { namespace }: CertManagerInfo,
  { kube, readiness, progress }: StepContext,
): Promise<boolean> {
  const parts = await kube.list('deployments', {
    namespace,
    selector: 'app.kubernetes.io/name in (cert-manager,webhook,cainjector)',
  });
  const unready = parts.find((part) => readiness(part).state !== 'ready');
  // With no webhook registered, a dry run would pass and prove nothing.
  const configurations = await kube.list('validatingwebhookconfigurations').catch(ignoreStatus(403));
  const isRegistered = configurations?.some(({ webhooks = [] }) =>
    webhooks.some(({ rules = [] }) => rules.some(({ apiGroups }) => apiGroups?.includes('cert-manager.io'))),
  );
  if (unready || isRegistered === false) {
    progress(
      unready
        ? `Deployment/${namespace}/${unready.metadata.name}: ${readiness(unready).message}`
        : 'its webhook is not registered yet',
    );
    return false;
  }
  // Not in its own namespace, which older installs exempt from the webhook.
  const metadata = { name: 'slipway-dry-run', namespace: 'default' };
  await kube.apply(
    { apiVersion: 'cert-manager.io/v1', kind: 'Issuer', metadata, spec: { selfSigned: {} } },
    { dryRun: true },
  );
  return true;
}
