import { hasStatus, ignoreStatus, refOf, type Kube, type ObjectRef } from '#kube';
import type { Install } from '../ownership/install.ts';
import { findJobBindings } from './find.ts';
import { GRANT_ANNOTATION, jobNamesOf, jobSubjectsOf, type Binding } from './names.ts';

export interface Revocation {
  readonly object: ObjectRef;
  /** `unbound`: the binding stays for its other subjects. `forbidden`: it stays as it is. */
  readonly outcome: 'deleted' | 'unbound' | 'forbidden';
}

/** Takes every right from the accounts of an install's Jobs. The caller may be one of them. */
export async function revokeAll(kube: Kube, install: Install, jobNamespace?: string): Promise<Revocation[]> {
  const bindings = (await findJobBindings(kube, install, jobNamespace)) ?? [];
  const revokers = bindings.filter(({ metadata }) => metadata.name === jobNamesOf(install).revoker);
  const last = revokers.find(({ kind }) => kind === 'ClusterRoleBinding') ?? revokers[0];
  const others = bindings.filter((one) => one !== last);
  const shared = others.filter((one) => isShared(one, install));
  const done = await revokeEach(shared, kube, install);
  const whole = others.filter((one) => !shared.includes(one));
  if (!last) return [...done, ...(await revokeEach(whole, kube, install))];

  // An account that lost its rights one by one could be killed half-way, unable either to run again or to finish.
  // So all is first handed to the garbage collector, and one deletion then decides.
  const refs = [...whole.flatMap(withRole), ...withRole(last)];
  const { apiVersion, kind, metadata } = last;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  const collected = new Set<ObjectRef>();
  for (const ref of refs) {
    const isLast = ref.kind === kind && ref.name === metadata.name && ref.namespace === metadata.namespace;
    const mayOwn = metadata.namespace === undefined || metadata.namespace === ref.namespace;
    const own = () => kube.patch(ref, { metadata: { ownerReferences } }).catch(ignoreStatus(403, 404));
    if (isLast || (mayOwn && (await own()))) collected.add(ref);
  }
  // In the foreground the revoker lasts a little longer, so the rest need not wait for the garbage collector.
  if (!(await kube.delete(refOf(last), { foreground: true }).catch(ignoreStatus(403)))) collected.clear();
  for (const ref of refs) {
    const revocation = await remove(ref, kube);
    done.push(collected.has(ref) ? { object: ref, outcome: 'deleted' } : revocation);
  }
  return done;
}

/** After a Job's `up`: takes away what was granted to earlier Jobs, or only for pruning. */
export async function revokeEarlier(
  kube: Kube,
  install: Install,
  { namespace, grant }: { namespace: string; grant: string },
): Promise<Revocation[]> {
  const bindings = (await findJobBindings(kube, install, namespace)) ?? [];
  const isCurrent = ({ metadata }: Binding) => metadata.annotations?.[GRANT_ANNOTATION] === grant;
  // A later Job has been applied meanwhile, and will do this itself.
  if (!bindings.some((one) => one.metadata.name === jobNamesOf(install).revoker && isCurrent(one))) return [];
  return revokeEach(
    bindings.filter((one) => !isCurrent(one)),
    kube,
    install,
  );
}

async function revokeEach(bindings: readonly Binding[], kube: Kube, install: Install): Promise<Revocation[]> {
  const done: Revocation[] = [];
  for (const binding of bindings) {
    if (isShared(binding, install)) done.push(await unbind(binding, kube, install));
    // The role goes first, since only its binding leads to it.
    else for (const ref of withRole(binding).toReversed()) done.push(await remove(ref, kube));
  }
  return done;
}

function isShared(binding: Binding, install: Install): boolean {
  return jobSubjectsOf(binding, install).length < (binding.subjects?.length ?? 0);
}

/** A role of another name is the user's own. */
function withRole(binding: Binding): ObjectRef[] {
  const ref = refOf(binding);
  const { kind, name } = binding.roleRef;
  return name === ref.name && `${kind}Binding` === ref.kind ? [ref, { ...ref, kind }] : [ref];
}

async function unbind(binding: Binding, kube: Kube, install: Install): Promise<Revocation> {
  const ours = jobSubjectsOf(binding, install);
  const subjects = binding.subjects?.filter((one) => !ours.includes(one));
  const { resourceVersion } = binding.metadata;
  const object = refOf(binding);
  return attempt(object, 'unbound', kube.patch(object, { metadata: { resourceVersion }, subjects }));
}

function remove(object: ObjectRef, kube: Kube): Promise<Revocation> {
  return attempt(object, 'deleted', kube.delete(object));
}

async function attempt(
  object: ObjectRef,
  outcome: Revocation['outcome'],
  request: Promise<unknown>,
): Promise<Revocation> {
  try {
    await request;
    return { object, outcome };
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return { object, outcome: 'forbidden' };
  }
}
