import { listSome } from '#core';
import { finding, type Case, type Finding } from '../case/case.ts';
import { commandOf, type Container } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import type { Subjects } from '../case/rule.ts';
import { tellingOf } from '../wiring/runs.ts';

/** The label by which a script looks for pods, in its log or its command. */
export function awaitedLabel(
  pod: Pod,
  container: Container,
  known: Case,
): readonly [string, string] | undefined {
  const logged = tellingOf(pod, container, known).map(({ text }) =>
    /\bpods?\b.*?([\w./-]+)=([\w.-]*\w)/.exec(text),
  );
  const inCommand = /\bpods?\b.*(?:-l|--selector)[ =]["']?([\w./-]+)=([\w.-]+)/.exec(
    commandOf(container.spec),
  );
  const [, key, value] = [...logged, inCommand].find(Boolean) ?? [];
  const onlyWaits = container.isInit || pod.spec?.restartPolicy !== 'Always';
  return onlyWaits && key && value && /app|name|component|release|role|job/.test(key)
    ? [key, value]
    : undefined;
}

/** A script waits for a label that no pod has, while others have that key with another value. */
export function unmatchedLabel({ pod, container }: Subjects['container'], known: Case): Finding | undefined {
  const [key = '', value] = awaitedLabel(pod, container, known) ?? [];
  const others = (known.allOf('Pod', pod.metadata.namespace) ?? []).filter(
    ({ metadata }) => metadata.uid !== pod.metadata.uid,
  );
  const values = [...new Set(others.flatMap(({ metadata }) => metadata.labels?.[key] ?? []))];
  if (
    !value ||
    values.length === 0 ||
    values.includes(value) ||
    !(known.secondsSince(pod.metadata.creationTimestamp) > 10)
  )
    return undefined;
  return finding('never-appeared', 'slow', pod, {
    says: `probably waits for a pod with the label ${key}=${value}, and no pod has it. They have ${key}=${listSome(values, 4)}`,
    hint: 'Correct the label that it looks for.',
    evidence: [],
  });
}
