import { parseYaml } from '#kube';
import type { Chart } from '../chart/chart.ts';
import { valueOf, type Flag } from '../program/args.ts';

/** Each values file, the values, and the keys that flags set. */
export function givenValues({ values, flags }: Chart): unknown[] {
  return [...values.flatMap((text) => parseYaml(text, 'the values')), ...keysSetBy(flags)];
}

/** The plain paths of `--set` and its kin, each as nested maps. */
function keysSetBy(flags: readonly Flag[]): unknown[] {
  return flags
    .filter(({ name }) => name.startsWith('--set'))
    .flatMap((flag) => {
      // The value of these two may have any commas.
      const path = /-(json|literal)$/.test(flag.name)
        ? /^([\w.-]+)=(null$)?/g
        : /(?:^|(?<!\\),)([\w.-]+)=(null\b)?/g;
      return [...valueOf(flag).matchAll(path)];
    })
    .map(([, path = '', isNull]) =>
      path.split('.').reduceRight<unknown>((value, key) => ({ [key]: value }), isNull ? null : true),
    );
}
