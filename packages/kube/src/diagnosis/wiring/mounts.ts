import { kindRef } from '../../objects/built-in-kinds.ts';
import type { Case } from '../case/case.ts';
import type { Pod } from '../case/evidence.ts';
import { dataKeysOf } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';
import { withoutPlaces } from './addresses.ts';

type Volume = NonNullable<NonNullable<Pod['spec']>['volumes']>[number];

/** The file that a line is about, and the volume that it is on. Nothing, where the line names no path. */
export function placeIn({ pod, container, line }: Subjects['line']) {
  const { workingDir } = container.spec;
  const text = withoutPlaces(line).replaceAll(
    /(?<![\w./])\.(?=\/)/g,
    (dot) => workingDir?.replace(/\/$/, '') ?? dot,
  );
  const paths = [...text.matchAll(/(?<![\w:/.])\/[\w.@+-]+(?:\/[\w.@+-]+)*/g)].map(([path]) =>
    path.replace(/\.$/, ''),
  );
  const mounts = (container.spec.volumeMounts ?? []).toSorted(
    (a, b) => b.mountPath.length - a.mountPath.length,
  );
  const mountOf = (path: string) =>
    mounts.find(({ mountPath }) => `${path}/`.startsWith(`${mountPath.replace(/\/$/, '')}/`));
  const path = paths.findLast(mountOf) ?? paths.at(-1);
  if (path === undefined) return undefined;
  const mount = mountOf(path);
  const volume = volumeOf(pod, mount?.name);
  return {
    path,
    paths,
    mount,
    volume,
    on: volume && `the volume "${volume.name}" (${describeVolume(volume)})`,
  };
}

/** Who a container runs as. */
export function userOf({ pod, container }: Subjects['container']) {
  const security = { ...pod.spec?.securityContext, ...container.spec.securityContext };
  const uid = security.runAsUser ?? container.status.user?.linux?.uid;
  return { security, uid, user: uid === undefined ? "the image's user" : `user ${uid}` };
}

export function volumeOf({ spec }: Pod, name: string | undefined): Volume | undefined {
  return spec?.volumes?.find((one) => one.name === name);
}

/** The files at the top of a volume. Nothing, unless it is a ConfigMap or a Secret that has been seen. */
export function filesOf(
  { configMap, secret }: Volume,
  { metadata: { namespace } }: Pod,
  known: Case,
): string[] | undefined {
  const name = configMap?.name ?? secret?.secretName;
  const source = name && known.find({ ...kindRef(configMap ? 'ConfigMap' : 'Secret'), name, namespace });
  return (
    (configMap ?? secret)?.items?.map(({ path }) => path.split('/')[0] ?? '') ??
    (source ? dataKeysOf(source) : undefined)
  );
}

function describeVolume({ name: _name, ...source }: Volume): string {
  const { persistentVolumeClaim: claim, configMap, secret } = source;
  if (claim) return `the claim "${claim.claimName}"`;
  if (configMap) return `the ConfigMap "${configMap.name}"`;
  return secret ? `the Secret "${secret.secretName}"` : Object.keys(source).join();
}
