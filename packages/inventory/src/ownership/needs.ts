import { refOf, type Kube, type KubeObject } from '#kube';
import type { Install } from './install.ts';

// An install that finds its prerequisite in another install says so on the object, where that one's `down` sees it
// with no right to anyone's record.

const NEED_KEY = /^([a-z\d-]+\.)?needs\.slipway\//;

function needOf({ annotation }: Install): string {
  return annotation.replace('installs.slipway/', 'needs.slipway/');
}

/** The installs other than this one that have the object as a prerequisite. */
export function installsNeeding({ metadata: { annotations = {} } }: KubeObject, install: Install): string[] {
  return Object.entries(annotations).flatMap(([key, instance]) =>
    key !== needOf(install) && NEED_KEY.test(key) ? instance : [],
  );
}

export async function setNeed(
  kube: Kube,
  live: KubeObject,
  install: Install,
  isNeeded: boolean,
): Promise<void> {
  const { uid, annotations = {} } = live.metadata;
  if (needOf(install) in annotations === isNeeded) return;
  await kube.patch(refOf(live), {
    metadata: { uid, annotations: { [needOf(install)]: isNeeded ? install.instance : null } },
  });
}
