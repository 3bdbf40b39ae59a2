import { didYouMean, listSome, withTimeLimit } from '#core';
import type { KindRef } from '../objects/object.ts';
import type { Kube } from './kube.ts';

const LOOK_LIMIT_MS = 5000;

export interface Missing {
  readonly kind: string | KindRef;
  readonly namespace: string;
  /** One of these two. */
  readonly name?: string;
  readonly selector?: string;
}

/** Says what never appeared, with the near names that there are. It is for after the deadline. */
export async function explainAbsence(
  client: Kube,
  { kind, namespace, name, selector }: Missing,
): Promise<string> {
  const word = typeof kind === 'string' ? kind : kind.kind;
  const subject =
    name === undefined ? `a ${word}${selector ? ` matching "${selector}"` : ''}` : `${word} "${name}"`;

  const look = async (signal: AbortSignal) => {
    const kube = client.withSignal(signal);
    const namesIn = async (of: string | KindRef, allNamespaces = false) =>
      (await kube.list(of, { namespace, allNamespaces }).catch(() => [])).map((object) => object.metadata);

    const { namespaced } = await kube.discover(kind);
    const namespaces = namespaced ? (await namesIn('namespaces')).map((one) => one.name) : [];
    if (namespaces.length > 0 && !namespaces.includes(namespace)) {
      return `${subject} never appeared, nor did its namespace "${namespace}".${didYouMean(namespace, namespaces)}`;
    }

    const absence = `${subject} never appeared${namespaced ? ` in namespace "${namespace}"` : ''}.`;
    const others = (await namesIn(kind)).map((one) => one.name);
    if (name === undefined)
      return others.length > 0 ? `${absence} There are: ${listSome(others, 5)}.` : absence;
    const elsewhere = namespaced ? (await namesIn(kind, true)).find((one) => one.name === name) : undefined;
    return (
      absence +
      didYouMean(name, others) +
      (elsewhere ? ` There is one in namespace "${elsewhere.namespace}".` : '')
    );
  };
  return withTimeLimit(LOOK_LIMIT_MS, look).catch(() => `${subject} never appeared.`);
}
