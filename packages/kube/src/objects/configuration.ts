import { isDeepStrictEqual } from 'node:util';
import { isPlainObject } from '#core';
import { containersOf, mapsIn } from './containers.ts';
import { groupKind, type KindRef, type KubeObject } from './object.ts';
import { withEncodedData } from './secret-data.ts';

/** How a pod or a workload reads a ConfigMap or a Secret. */
export interface ConfigurationUse {
  readonly kind: 'ConfigMap' | 'Secret';
  readonly name: string;
  /** Without them, it reads every key. */
  readonly keys: readonly string[] | undefined;
  /** The kubelet replaces the file when it changes. Variables and a `subPath` stay as they were at the start. */
  readonly isRefreshed: boolean;
  /** The pod also starts without it. */
  readonly isOptional: boolean;
}

type Fields = Record<string, unknown>;

/** Whether an object is a ConfigMap or a Secret. */
export function isConfiguration(object: KindRef): boolean {
  return /^(ConfigMap|Secret)$/.test(groupKind(object));
}

/** What a pod can read of a ConfigMap or a Secret, by key and in the order of the keys. */
export function dataOf(object: KubeObject): Fields {
  const { data, binaryData } = withEncodedData(object);
  const entries = Object.entries({ ...fieldsOf(data), ...fieldsOf(binaryData) });
  return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/** The keys that `after` gives another value, or a first one. */
export function changedKeys(before: KubeObject, after: KubeObject): string[] {
  const [old, next] = [dataOf(before), dataOf(after)];
  return Object.keys(next).filter((key) => !isDeepStrictEqual(old[key], next[key]));
}

export function usesOf(object: KubeObject): ConfigurationUse[] {
  const containers = containersOf(object).map(({ fields }) => fields);
  const inVariables = containers.flatMap(({ env, envFrom }) => [
    ...mapsIn(envFrom).flatMap((source) => useIn(source.configMapRef, source.secretRef, false)),
    ...mapsIn(env)
      .map(({ valueFrom }) => fieldsOf(valueFrom))
      .flatMap((source) => useIn(source.configMapKeyRef, source.secretKeyRef, false)),
  ]);
  const mounts = containers.flatMap(({ volumeMounts }) => mapsIn(volumeMounts));
  const { volumes } = fieldsOf(fieldsOf(object.spec?.template).spec ?? object.spec);
  const inVolumes = mapsIn(volumes).flatMap((volume) => {
    const own = mounts.filter(({ name }) => name === volume.name);
    const isRefreshed = own.every(({ subPath, subPathExpr }) => !(subPath ?? subPathExpr));
    const sources = own.length > 0 ? [volume, ...mapsIn(fieldsOf(volume.projected).sources)] : [];
    return sources.flatMap((source) => useIn(source.configMap, source.secret, isRefreshed));
  });
  return [...inVariables, ...inVolumes];
}

function useIn(configMap: unknown, secret: unknown, isRefreshed: boolean): ConfigurationUse[] {
  const { secretName, name = secretName, key, items, optional } = fieldsOf(configMap ?? secret);
  const keys = key === undefined ? mapsIn(items).map((item) => item.key) : [key];
  const kind = configMap ? 'ConfigMap' : 'Secret';
  return typeof name === 'string'
    ? [
        {
          kind,
          name,
          keys: keys.length > 0 ? keys.map(String) : undefined,
          isRefreshed,
          isOptional: optional === true,
        },
      ]
    : [];
}

function fieldsOf(value: unknown): Fields {
  return isPlainObject(value) ? value : {};
}
