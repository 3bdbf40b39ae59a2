import { isDeepStrictEqual } from 'node:util';
import { labelOf } from './world.ts';

// What Slipway promises of one command, as functions from the cluster before and after it to a list of breaches.

const isClaim = ({ kind }) => kind === 'PersistentVolumeClaim';
const isSame = (one, other) => one?.metadata.uid === other?.metadata.uid;
const entries = (snapshot) => [...snapshot.values()];

export function losses(before, after, { purge }) {
  const uids = new Set(entries(after).map(({ metadata }) => metadata.uid));
  const isOrphan = ({ metadata }) => metadata.ownerReferences?.some(({ uid }) => !uids.has(uid));
  const isInUse = ({ metadata: { name, namespace } }) =>
    entries(after).some(
      (one) =>
        one.metadata.namespace === namespace &&
        isSame(one, before.get(labelOf(one))) &&
        (JSON.stringify(one.spec?.template ?? '').includes(`"claimName":"${name}"`) ||
          (one.kind === 'StatefulSet' && name === `data-${one.metadata.name}-0`)),
    );

  return entries(before).flatMap((old) => {
    const [label, { name, labels }] = [labelOf(old), old.metadata];
    const now = isSame(old, after.get(label)) ? after.get(label) : undefined;
    const changed = (keys) =>
      keys.filter((key) => now?.data?.[key] !== old.data[key]).map((key) => `${label}: ${key} is lost`);
    if (isClaim(old)) return (now && !isOrphan(now)) || (purge && !isInUse(old)) ? [] : `${label} is lost`;
    if (name === 'login')
      return changed(
        Object.keys(old.data ?? {}).filter((key) => !purge || (labels?.foreign && key === 'theirs')),
      );
    if (labels?.foreign)
      return now && isDeepStrictEqual([now.data, now.spec], [old.data, old.spec])
        ? []
        : `${label} is not ours`;
    // A Secret goes with its release or its step, unless a claim has its password.
    return name.endsWith('-generated') && now ? changed(['password']) : [];
  });
}

/** Notes, for each claim that is new, the password that its database has started with. */
export function notePasswords(snapshot, born) {
  for (const claim of entries(snapshot).filter((one) => isClaim(one) && one.metadata.name === 'data-db-0')) {
    const { namespace, uid } = claim.metadata;
    const [reader] = snapshot.get(`StatefulSet/${namespace}/db`)?.spec.template.spec.containers ?? [];
    const label = `Secret/${namespace}/${reader?.env[0].valueFrom.secretKeyRef.name}`;
    const secret = snapshot.get(label);
    if (!born.has(uid) && secret) born.set(uid, { label, password: secret.data.password });
  }
}

/** A claim that is still there has the password that it was made with, unless the user has given another. */
export function lockedOut(snapshot, born, given) {
  return entries(snapshot).flatMap(({ metadata: { uid } }) => {
    const { label, password } = born.get(uid) ?? {};
    const now = snapshot.get(label)?.data.password;
    if (label && given !== undefined && now === btoa(given)) born.set(uid, { label, password: now });
    else if (label && now !== password) return `${label} has lost the password of a claim`;
    return [];
  });
}

/** What a step left behind, which a plain `up` must not delete. */
export function casualties(before, after, { namespace, release }) {
  const isLeftBehind = ({ metadata }) =>
    metadata.namespace !== namespace ||
    (metadata.annotations?.['meta.helm.sh/release-name'] ?? release) !== release;
  const matters = (label) =>
    label.endsWith('-generated') || before.get(label).metadata.namespace !== namespace;
  return deleted(before, after).filter((label) => matters(label) && isLeftBehind(before.get(label)));
}

export function deleted(before, after) {
  return [...before].flatMap(([label, old]) => (isSame(old, after.get(label)) ? [] : label));
}

/** What has happened to each object, in the words of a diff. */
export function done(before, after) {
  const labels = new Set([...before.keys(), ...after.keys()]);
  return [...labels].flatMap((label) => {
    const [old, now] = [before.get(label), after.get(label)];
    // A StatefulSet's controller makes its claims.
    if (!old) return label.endsWith('/data-db-0') ? [] : `create ${label}`;
    if (!now) return `delete ${label}`;
    if (!isSame(old, now)) return `recreate ${label}`;
    return isDeepStrictEqual(gistOf(old), gistOf(now)) ? [] : `update ${label}`;
  });
}

/** What a run has written. A server-side apply that changes nothing is sent, and the server stores nothing for it. */
export function stored({ writes, before, after }) {
  // Controllers write a status all the time.
  const versionOf = ({ metadata, spec, status }) =>
    status
      ? [spec.replicas, metadata.generation, metadata.labels, ownersOf(metadata)]
      : metadata.resourceVersion;
  const ownersOf = ({ annotations = {} }) =>
    Object.keys(annotations).filter((key) => /slipway|helm/.test(key));
  return [
    ...writes.filter((write) => !/^PATCH \S+-[ab]\/\S+fieldValidation/.test(write)),
    ...[...after].flatMap(([label, now]) =>
      before.has(label) && isDeepStrictEqual(versionOf(before.get(label)), versionOf(now)) ? [] : label,
    ),
  ];
}

export function foretold(changes) {
  const matters = ({ action, object, before, after }) =>
    action !== 'keep' &&
    !/^(Release|Namespace)\//.test(object) &&
    !(action === 'update' && isDeepStrictEqual(gistOf(before), gistOf(after)));
  return [...new Set(changes.filter(matters).map(({ action, object }) => `${action} ${object}`))];
}

/** Labels and annotations only say whose an object is, and Kubernetes binds a claim in its own time. */
function gistOf(object) {
  return isClaim(object) ? {} : { data: object.data ?? {}, spec: object.spec };
}
