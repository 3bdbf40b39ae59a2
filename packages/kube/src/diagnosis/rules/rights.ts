import { isDeepStrictEqual } from 'node:util';
import type { KubeObject } from '../../objects/object.ts';
import { finding, type Case, type Finding } from '../case/case.ts';
import type { Subjects } from '../case/rule.ts';
import { OPERATOR_KINDS } from '../wiring/operators.ts';
import {
  accountOf,
  bindingsIn,
  binds,
  covers,
  grants,
  refusalIn,
  rulesOf,
  type Account,
  type Binding,
  type Wish,
} from '../wiring/rbac.ts';

export function forbiddenPod({ pod, line }: Subjects['line'], known: Case): Finding | undefined {
  return forbiddenAccount(pod, line, known);
}

/** Follows the API server's refusal in a log to the service account, and to the rule or the binding that it lacks. */
export function forbiddenAccount(subject: KubeObject, line: string, known: Case): Finding | undefined {
  const refusal = refusalIn(line);
  return refusal && lackOfRights(subject, refusal.account, refusal, `Its log: ${line}`, known);
}

/** Nothing, where the account has the right by now. */
export function lackOfRights(
  subject: KubeObject,
  account: Account,
  wish: Wish,
  evidence: string | undefined,
  known: Case,
): Finding | undefined {
  const bindings = bindingsIn(known) ?? [];
  if (bindings.some((binding) => binds(binding, account) && grants(binding, wish, known))) return undefined;
  const { verb, resource, group, namespace } = wish;
  const what = `${verb} ${resource}${group && `.${group}`} ${namespace ? `in "${namespace}"` : 'at the cluster scope'}`;
  const [why, hint] = explain(account, wish, bindings, known) ?? [];
  return finding('missing-permission', 'slow', subject, {
    says: `is forbidden to ${what}, as the service account "${account.name}"${why ? `: ${why}` : ''}`,
    hint:
      hint ??
      `Give it a ${namespace ? 'Role' : 'ClusterRole'} with the rule apiGroups: ["${group}"], resources: ["${resource}"], verbs: ["${verb}"].`,
    evidence: [evidence],
  });
}

function explain(
  account: Account,
  wish: Wish,
  bindings: readonly Binding[],
  known: Case,
): [string, string?] | undefined {
  const label = ({ kind, metadata }: Binding) => `the ${kind} "${metadata.name}"`;
  const role = ({ roleRef }: Binding) => `the ${roleRef.kind} "${roleRef.name}"`;
  const own = bindings.filter(
    (one) => binds(one, account) && one.subjects?.some(({ kind }) => kind === 'ServiceAccount'),
  );
  const narrow = own.find((one) => rulesOf(one, known)?.some((rule) => covers(rule, wish)));
  if (narrow)
    return [
      `${label(narrow)} grants that only in "${narrow.metadata.namespace}"`,
      `Grant it with a ClusterRole and a ClusterRoleBinding, or limit the program to that namespace.`,
    ];
  const dangling = own.find((one) => !rulesOf(one, known));
  if (dangling)
    return [
      `${label(dangling)} refers to ${role(dangling)}, which does not exist`,
      'Create that role, or correct roleRef.',
    ];

  for (const binding of bindings.filter(
    (one) => !one.metadata.name.startsWith('system:') && grants(one, wish, known),
  )) {
    const subjects = (binding.subjects ?? []).filter(({ kind }) => kind === 'ServiceAccount');
    const namesake = account.name !== 'default' && subjects.find(({ name }) => name === account.name);
    const isElsewhere =
      namesake &&
      !OPERATOR_KINDS.some((kind) =>
        known
          .named(kind)
          .some((one) =>
            isDeepStrictEqual(accountOf(one), { name: namesake.name, namespace: namesake.namespace }),
          ),
      );
    if (isElsewhere)
      return [
        `${label(binding)} names that account in the namespace "${namesake.namespace}", not in "${account.namespace}"`,
        "Correct the namespace of the binding's subject.",
      ];
    const neighbour =
      own.length === 0 &&
      subjects.find(({ namespace }) => (namespace || binding.metadata.namespace) === account.namespace);
    if (neighbour)
      return [
        `${label(binding)} grants that to "${neighbour.name}" instead`,
        "Make the pod's serviceAccountName and the binding's subject agree.",
      ];
  }
  const nearest =
    own.find((one) => rulesOf(one, known)?.some(({ apiGroups }) => apiGroups?.includes(wish.group))) ??
    own[0];
  if (nearest) return [`${role(nearest)} has no rule for that`];
  return bindings.length > 0 ? ['no role is bound to it'] : undefined;
}
