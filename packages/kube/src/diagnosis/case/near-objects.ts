import { nearNames } from '#core';

/** Those of Helm, of Slipway and of the cluster are never what a pod means. */
const BOOKKEEPING = /^(sh\.helm\.|slipway\.|kube-root-ca)/;

/** A sentence with the objects that a missing one may stand for. Names mostly differ by a release's prefix, or by a slip. */
export function insteadOf(missing: string, present: readonly string[]): string {
  const names = present.filter((one) => !BOOKKEEPING.test(one));
  const sharesEnd = (one: string) => one.split('-').at(-1) === missing.split('-').at(-1);
  const near = [...new Set([...nearNames(missing, names), ...names.filter(sharesEnd)])].slice(0, 2);
  return near.length > 0 ? `. There is "${near.join('" and "')}"` : '';
}
