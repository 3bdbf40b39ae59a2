import { createHash } from 'node:crypto';
import { withAnnotations, type KubeObject } from '#kube';

const DEFAULT_STATE_NAMESPACE = 'slipway';

/** One install of a plan: the names by which its record, its lock and its objects are known. */
export interface Install {
  readonly instance: string;
  readonly stateNamespace: string;
  /** The instance, made fit for a label or an object's name. */
  readonly name: string;
  /** The ownership annotation, on what it owns. On a Helm release it is a label. */
  readonly annotation: string;
  /** Each install owns its fields under a name of its own, so that two cannot undo each other unseen. */
  readonly manager: string;
}

const OWNER_KEY = /^([a-z\d-]+\.)?installs\.slipway\//;

export function installOf(instance: string, stateNamespace = DEFAULT_STATE_NAMESPACE): Install {
  // A plain name has no dot, so it cannot be taken for one that was made fit.
  const name = /^[a-z\d]([-a-z\d]{0,38}[a-z\d])?$/.test(instance)
    ? instance
    : `${
        instance
          .toLowerCase()
          .replaceAll(/[^a-z\d]/g, '')
          .slice(0, 30) || 'x'
      }.${digest(instance, 4)}`;
  // Two tenants may each install a plan of one name.
  const home = stateNamespace === DEFAULT_STATE_NAMESPACE ? '' : `${stateNamespace}.`;
  const annotation = `${home}installs.slipway/${name}`;
  return {
    instance,
    stateNamespace,
    name,
    annotation,
    manager: `slipway/${home ? `${stateNamespace}/${name}` : instance}`,
  };
}

/** The install that an ownership annotation and its value name. */
export function installOfOwner(annotation: string, instance: string): Install {
  return installOf(instance, OWNER_KEY.exec(annotation)?.[1]?.slice(0, -1));
}

/** The installs other than this one that these annotations or labels name as owners. */
export function otherOwners(install: Install, keys: Readonly<Record<string, string>> = {}): string[] {
  const own = [install.annotation, orphanOf(install).annotation];
  return Object.entries(keys).flatMap(([key, instance]) =>
    !own.includes(key) && OWNER_KEY.test(key) ? [instance] : [],
  );
}

export function isOwner({ annotation }: Install, { metadata }: Pick<KubeObject, 'metadata'>): boolean {
  return metadata.annotations?.[annotation] !== undefined;
}

export function withOwner({ annotation, instance }: Install, object: KubeObject): KubeObject {
  return withAnnotations(object, { [annotation]: instance });
}

/**
 * What takes the place of an orphaned install, on what it shares with others or needs of them. To any release of
 * Slipway it looks like one more install, so none removes those things. `name` is for a label.
 */
export function orphanOf({ instance, name, stateNamespace }: Install) {
  const prefix = 'orphaned.installs.slipway/';
  const home = stateNamespace === DEFAULT_STATE_NAMESPACE ? '' : `_${digest(stateNamespace, 4)}`;
  return {
    prefix,
    annotation: prefix + name + home,
    instance: `${instance} (orphaned)`,
    name: `${name}..orphaned`,
  };
}

/** Whether the name of an owner or a user is one that `orphanOf` gives. */
export function isOrphaned(owner: string): boolean {
  return /( \(orphaned\)|\.\.orphaned)$/.test(owner);
}

/** The first bytes of a SHA-256, in hex. */
export function digest(content: string | Uint8Array, bytes = 32): string {
  return createHash('sha256')
    .update(content)
    .digest('hex')
    .slice(0, bytes * 2);
}
