import { listSome } from '#core';
import { BUILT_IN_KINDS, findBuiltInKind, type BuiltInKind } from '../../objects/built-in-kinds.ts';
import { groupOf } from '../../objects/object.ts';
import { gist, type Case, type Finding } from '../case/case.ts';
import { behindLine, type Subjects } from '../case/rule.ts';
import { isUnsynced, kindIn, soughtIn, unservedIn } from '../wiring/api-calls.ts';
import { accountOf, bindingsIn, binds, rulesOf } from '../wiring/rbac.ts';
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
  if (absent.length === 0) return undefined;
  const says = `probably watches a kind whose CRD is not installed: its role names ${listSome([...new Set(absent)], 3)}, which the cluster does not serve. Its log says: ${gist(line, 160)}`;
  const hint = 'Install the CRD first, or turn off the part of the program that watches it.';
  return behindLine('missing-api', subject, says, hint);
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
