import { isPlainObject } from '#core';
import { groupKind, isCrd, type KubeObject } from './object.ts';

type Fields = Record<string, unknown>;

/** A copy of an object in which each pod's spec is what `change` answers: its own, or that of a template at any depth. */
export function mapPodSpecs(object: KubeObject, change: (spec: Fields) => Fields): KubeObject {
  if (groupKind(object) === 'Pod' && isPlainObject(object.spec))
    return { ...object, spec: change(object.spec) };
  const visit = (value: unknown, key: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (!isPlainObject(value) || key === 'metadata') return value;
    const { spec } = value;
    if (/template/i.test(key) && isPlainObject(spec) && Array.isArray(spec.containers))
      return { ...value, spec: change(spec) };
    return Object.fromEntries(Object.entries(value).map(([field, part]) => [field, visit(part, field)]));
  };
  return isCrd(object) ? object : (visit(object, '') as KubeObject);
}

export function podSpecsOf(object: KubeObject): Fields[] {
  const specs: Fields[] = [];
  mapPodSpecs(object, (spec) => specs[specs.push(spec) - 1] as Fields);
  return specs;
}
