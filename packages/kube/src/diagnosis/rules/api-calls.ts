import { listSome } from '#core';
import { BUILT_IN_KINDS, findBuiltInKind, type BuiltInKind } from '../../objects/built-in-kinds.ts';
import { groupOf } from '../../objects/object.ts';
import { gist, type Case, type Finding } from '../case/case.ts';
import { commandOf } from '../case/containers.ts';
import { behindLine, type Subjects } from '../case/rule.ts';
import { isUnsynced, kindIn, soughtIn, unservedIn } from '../wiring/api-calls.ts';
import { scopeOf } from '../wiring/operators.ts';
import { accountOf, bindingsIn, binds, rulesOf, type Binding } from '../wiring/rbac.ts';
import { lackOfRights } from './rights.ts';

// These follow what a program has asked of the API server in vain.

type Line = Subjects['line'];

export function unservedKind(subject: Line): Finding | undefined {
  const { kind, version } = unservedIn(subject.line) ?? {};
  if (!kind) return undefined;
  const current = findBuiltInKind(kind)?.apiVersion;
  const isOfKubernetes = /^((extensions|apps|batch|policy|autoscaling|[\w.]+\.k8s\.io)\/)?v\d\w*$/.test(
    version ?? '',
  );
  const isOld = isOfKubernetes && /alpha|beta/.test(version ?? '');
  if (isOld && (current ?? kind === 'PodSecurityPolicy')) {
    const says = `asks for ${kind} in ${version}, which Kubernetes no longer serves${current ? `. It has ${current}` : ''}`;
    return behindLine('missing-api', subject, says, 'Upgrade the program to one that supports this cluster.');
  }
  const asks = `asks for ${kind}${version ? ` in ${version}` : ''}, which the cluster does not serve`;
  return current && isOfKubernetes
    ? behindLine('missing-api', subject, asks, 'Use a version of the program that supports this cluster.')
    : behindLine(
        'missing-api',
        subject,
        `${asks}: its CRD is not installed, or lacks that version`,
        'Install that CustomResourceDefinition first, or turn off the part of the program that watches it.',
      );
}

export function unsyncedCache(subject: Line, known: Case): Finding | undefined {
  const { pod, line } = subject;
  const account = accountOf(pod);
  const bindings = isUnsynced(line) ? bindingsIn(known)?.filter((one) => binds(one, account)) : undefined;
  if (!bindings) return undefined;
  const { kind = '' } = kindIn(line) ?? {};
  if (Object.hasOwn(BUILT_IN_KINDS, kind)) {
    const [apiVersion, scope, resource] = BUILT_IN_KINDS[kind as BuiltInKind];
    const namespace = scope === 'namespaced' ? account.namespace : undefined;
    const wish = { verb: 'list', group: groupOf(apiVersion), resource, namespace };
    return lackOfRights(pod, account, wish, `Its log: ${line}`, known);
  }
  const { apiGroups } = known.evidence;
  const absent = bindings
    .flatMap((binding) => rulesOf(binding, known) ?? [])
    .flatMap(({ verbs, apiGroups: named = [] }) =>
      verbs.some((one) => /^(watch|\*)$/.test(one)) ? named : [],
    )
    .filter((group) => group.includes('.') && apiGroups?.includes(group) === false);
  if (absent.length === 0) return unlistedInCluster(subject, known);
  const says = `probably watches a kind whose CRD is not installed: its role names ${listSome([...new Set(absent)], 3)}, which the cluster does not serve. Its log says: ${gist(line, 160)}`;
  const hint = 'Install the CRD first, or turn off the part of the program that watches it.';
  return behindLine('missing-api', subject, says, hint);
}

/** A program that names no kind probably watches what its role names, and in all namespaces unless it is told otherwise. */
function unlistedInCluster({ pod, line }: Line, known: Case): Finding | undefined {
  const account = accountOf(pod);
  const isNamed = ({ subjects = [] }: Binding) =>
    subjects.some(({ kind, name }) => kind === 'ServiceAccount' && name === account.name);
  const meant = (bindingsIn(known) ?? []).filter(isNamed);
  const isLimited =
    /namespace/i.test(pod.spec?.containers.map(commandOf).join() ?? '') || scopeOf(known.topOf(pod));
  if (
    isLimited ||
    account.name === 'default' ||
    meant.some((one) => one.kind === 'ClusterRoleBinding' && binds(one, account))
  )
    return undefined;
  const rule = meant.flatMap((one) => rulesOf(one, known) ?? []).find(({ verbs }) => verbs.includes('watch'));
  const [group, resource] = [rule?.apiGroups?.[0], rule?.resources?.[0]];
  if (group === undefined || !resource) return undefined;
  const found = lackOfRights(
    pod,
    account,
    { verb: 'list', group, resource, namespace: undefined },
    `Its log: ${line}`,
    known,
  );
  return found && { ...found, summary: `${found.summary} That is probably why its cache stays empty.` };
}

export function absentObject(subject: Line, known: Case): Finding | undefined {
  const { ref, setting } = soughtIn(subject) ?? {};
  if (!ref || !known.isMissing(ref)) return undefined;
  const where = setting ? ` in the namespace "${ref.namespace}", which its setting ${setting} names` : '';
  const says = `asks the API server for the ${ref.kind} "${ref.name}"${where}, and that does not exist`;
  const hint = setting
    ? `Correct ${setting}, or create the ${ref.kind} there.`
    : ref.kind === 'Job'
      ? 'If the Job is a Helm hook, it comes too late or is deleted once it has succeeded. Make it an ordinary object of the chart.'
      : `Create the missing ${ref.kind}, or correct the name that the program is given.`;
  return { ...behindLine('missing-object', subject, says, hint), missing: ref };
}
