import type { RbacKind } from './kinds.ts';
import type { Use } from './uses.ts';

interface RouteSpec {
  readonly host?: unknown;
  readonly subdomain?: unknown;
  readonly tls?: Readonly<Record<string, unknown>> | null;
}

const CERTIFICATES = ['certificate', 'key', 'caCertificate', 'destinationCACertificate'];

/**
 * The verbs that OpenShift asks for on `routes/custom-host`: `create` to make a Route with a host or a certificate, or
 * to change the certificate, and `update` to change its host or its subdomain. Some releases ask for both on any change
 * to a Route with an external certificate.
 */
export function customHostVerbs({ object, verbs, subresource }: Use, { group, plural }: RbacKind): string[] {
  if (group !== 'route.openshift.io' || plural !== 'routes' || subresource) return [];
  // What a patch changes, and in which sort of Route, is not known here.
  if (!object) return verbs.includes('patch') ? ['create', 'update'] : [];
  const { host, subdomain, tls } = (object.spec ?? {}) as RouteSpec;
  if (host || tls?.externalCertificate) return ['create', 'update'];
  return [
    ...(CERTIFICATES.some((field) => tls?.[field]) ? ['create'] : []),
    ...(subdomain ? ['update'] : []),
  ];
}
