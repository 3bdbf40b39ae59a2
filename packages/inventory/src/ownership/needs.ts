import { refOf, type Kube, type KubeObject } from '#kube';
import { orphanOf, type Install } from './install.ts';

// An install that finds its prerequisite in another install says so on the object, where that one's `down` sees it
// with no right to anyone's record.

const NEED_KEY = /^([a-z\d-]+\.)?needs\.slipway\//;

export function isNeedKey(key: string): boolean {
  return NEED_KEY.test(key);
}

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
  await writeNeed(kube, live, install, isNeeded ? install.instance : null);
}

/** The need outlasts an install that is orphaned, and says so. */
export function orphanNeed(kube: Kube, live: KubeObject, install: Install): Promise<void> {
  return writeNeed(kube, live, install, orphanOf(install).instance);
}

async function writeNeed(
  kube: Kube,
  live: KubeObject,
  install: Install,
  value: string | null,
): Promise<void> {
  const { uid, annotations = {} } = live.metadata;
  if ((annotations[needOf(install)] ?? null) === value) return;
  await kube.patch(refOf(live), { metadata: { uid, annotations: { [needOf(install)]: value } } });
}
