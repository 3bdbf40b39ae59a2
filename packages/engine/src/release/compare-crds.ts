import { isPlainObject } from '#core';
import { childOf, type KubeObject } from '#kube';
import { isLower } from '#helm';

/** The cluster's CRD, measured against a chart's. */
export interface CrdComparison {
  /** `diverged`: each has something that the other has not. `level`: they have the same fields, and may differ in the rest. */
  readonly order: 'older' | 'newer' | 'level' | 'diverged';
  /** What the chart's resources may have, and the cluster's CRD would reject or drop. */
  readonly lacks: readonly string[];
}

/** Something that one CRD names, and another does not. */
interface Gap {
  readonly what: string;
  /** The other takes it all the same, as a schema does that keeps unknown fields. */
  readonly isTolerated?: boolean;
  /** Not even a later release of the CRD can stand in without it. */
  readonly isVital?: boolean;
}

type Fields = Readonly<Record<string, unknown>>;

const PRESERVES = 'x-kubernetes-preserve-unknown-fields';
const IDENTITY = new Set(['apiVersion', 'kind', 'metadata']);
/** Such as `operator.prometheus.io/version`. That of controller-gen is the version of a tool. */
const VERSION_KEY = /^(?!controller-gen\.).*\bversion$/;

/** A version that both state decides which is newer. Otherwise, the one with more fields is. */
export async function compareCrds(live: KubeObject, wanted: KubeObject): Promise<CrdComparison> {
  const missing = gapsIn(live, wanted);
  const stated = await orderByVersion(live, wanted);
  const lacking = missing.filter(({ isTolerated, isVital }) => (stated === 'newer' ? isVital : !isTolerated));
  const lacks = [...new Set(lacking.map(({ what }) => what))];
  if (stated) return { order: stated, lacks };
  const hasMore = gapsIn(wanted, live).some(({ what }) => !what.endsWith('*'));
  if (missing.length > 0) return { order: hasMore ? 'diverged' : 'older', lacks };
  return { order: hasMore ? 'newer' : 'level', lacks };
}

async function orderByVersion(live: KubeObject, wanted: KubeObject): Promise<'older' | 'newer' | undefined> {
  const marksOf = ({ metadata }: KubeObject) => ({ ...metadata.labels, ...metadata.annotations });
  const theirs = marksOf(live);
  const orders = new Set<'older' | 'newer'>();
  for (const [key, version] of Object.entries(marksOf(wanted))) {
    const [ours, other] = [String(version), theirs[key]];
    if (!VERSION_KEY.test(key) || other === undefined || ![ours, other].every(isVersion)) continue;
    if (await isLower(other, ours)) orders.add('older');
    else if (await isLower(ours, other)) orders.add('newer');
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

/** A commit's hash is none, although it may start with a digit. */
function isVersion(text: string): boolean {
  return /^v?\d+\.\d+/.test(text);
}

/** What `model` has, and `crd` has not. */
function gapsIn(crd: KubeObject, model: KubeObject): Gap[] {
  const [spec, wanted] = [fieldsIn(crd.spec), fieldsIn(model.spec)];
  const servedBy = ({ versions }: Fields) =>
    (Array.isArray(versions) ? versions : []).map(fieldsIn).filter(({ served }) => served);
  const identity = [
    ['scope', spec.scope, wanted.scope],
    ['kind', childOf(spec.names, 'kind'), childOf(wanted.names, 'kind')],
  ].flatMap(([name, has, needed]) =>
    has === needed ? [] : { what: `the ${String(name)} ${String(needed)}`, isVital: true },
  );

  const inVersions = servedBy(wanted).flatMap(({ name, storage, subresources, schema }): Gap[] => {
    const version = servedBy(spec).find((one) => one.name === name);
    if (!version) return [{ what: `the version ${String(name)}`, isVital: storage === true }];
    const [has, needed] = [version.schema, schema].map((one) => childOf(one, 'openAPIV3Schema'));
    return [
      ...Object.entries(fieldsIn(subresources)).flatMap(([key, value]) =>
        value && !childOf(version.subresources, key) ? { what: `the subresource ${key}` } : [],
      ),
      ...gapsInSchema(fieldsIn(has), fieldsIn(needed), ''),
    ];
  });
  return [...identity, ...inVersions];
}

function gapsInSchema(schema: Fields, model: Fields, path: string): Gap[] {
  const below = (key: string) => (path ? `${path}.${key}` : key);
  const isOpen = schema[PRESERVES] === true;
  const descend = (has: unknown, needed: unknown, what: string): Gap[] => {
    if (!needed) return [];
    return has ? gapsInSchema(fieldsIn(has), fieldsIn(needed), what) : [{ what, isTolerated: isOpen }];
  };
  if (schema.type && typeof model.type === 'string' && schema.type !== model.type)
    return [{ what: `${path} of the type ${model.type}` }];

  const [allowed, named] = [schema.enum, fieldsIn(schema.properties)];
  const values = Array.isArray(allowed) && Array.isArray(model.enum) ? model.enum : [];
  return [
    ...values
      .filter((value) => typeof value !== 'object' && !(allowed as unknown[]).includes(value))
      .map((value) => ({ what: `the value ${JSON.stringify(value)} of ${path}` })),
    ...Object.entries(fieldsIn(model.properties))
      .filter(([key]) => path !== '' || !IDENTITY.has(key))
      .flatMap(([key, child]) =>
        descend(Object.hasOwn(named, key) ? named[key] : schema.additionalProperties, child, below(key)),
      ),
    ...descend(schema.additionalProperties, model.additionalProperties, below('*')),
    ...descend(schema.items, model.items, `${path}[]`),
    ...(model[PRESERVES] === true && !isOpen && !schema.properties ? [{ what: below('*') }] : []),
  ];
}

/** The server says what is wrong with a CRD that has something else here. */
function fieldsIn(value: unknown): Fields {
  return isPlainObject(value) ? value : {};
}
