import { isDeepStrictEqual } from 'node:util';

// "Done means done", as a function from an install and a fresh one of the same plan to a list of differences.

/** What Kubernetes notes, what says whose an object is, and the mark of a restart. */
const BOOKKEEPING =
  /^(installs\.slipway|(deployment|pv|volume(\.beta)?)\.kubernetes\.io|meta\.helm\.sh)\/|managed-by$|^slipway\/restarted-at$/;

/** `isOwn` says whether the install owns an object. `hasInput`: the run was given the password. */
export function unlikeFresh(snapshot, fresh, { namespace, isOwn, hasInput }) {
  const wanted = new Map<string, object>(
    fresh.map((one) => [`${one.kind}/${namespace}/${one.metadata.name}`, one]),
  );
  const unlike = [...wanted].flatMap(([label, made]) => {
    const live = snapshot.get(label);
    if (!live) return `${label} is missing`;
    const [is, should] = [live, made].map((one) => gistOf(one, live, { isOwn: isOwn(live), hasInput, made }));
    return isDeepStrictEqual(is, should)
      ? []
      : `${label} is ${JSON.stringify(is)}, and not ${JSON.stringify(should)}`;
  });
  const left = [...snapshot].filter(
    ([label, one]) => !wanted.has(label) && isOwn(one) && !isData(one, snapshot),
  );
  return [...unlike, ...left.map(([label]) => `${label} is left over`)];
}

function isData({ kind, metadata: { name, namespace } }, snapshot) {
  const hasClaim = [...snapshot.keys()].some((label) =>
    label.startsWith(`PersistentVolumeClaim/${namespace}/`),
  );
  return kind === 'PersistentVolumeClaim' || name === 'login' || (kind === 'Secret' && hasClaim);
}

function gistOf(object, live, { isOwn, hasInput, made }) {
  const { kind, metadata, data = {} } = object;
  if (kind === 'PersistentVolumeClaim') return {};
  const isGenerated =
    /^login$|-generated$/.test(metadata.name) || (metadata.name.endsWith('-given') && !hasInput);
  // A generated key is data, and someone else's object may have more than the plan asks for.
  const keys = Object.keys(isOwn && metadata.name !== 'login' ? data : (made.data ?? {}));
  const values = Object.fromEntries(keys.map((key) => [key, isGenerated ? key in data : data[key]]));

  const spec = structuredClone(object.spec);
  if (live.metadata.managedFields?.some(({ manager }) => manager === 'autoscaler')) delete spec.replicas;
  if (spec) spec.template.metadata.annotations = own(spec.template.metadata.annotations);
  const marks = isOwn &&
    metadata.name !== 'login' && { labels: own(metadata.labels), annotations: own(metadata.annotations) };
  return { values, spec, ...marks };
}

function own(map = {}) {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !BOOKKEEPING.test(key)));
}
