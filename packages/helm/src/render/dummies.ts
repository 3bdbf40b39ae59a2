import { mapLeaves, Secrets } from '#core';
import type { KubeObject, Masking } from '#kube';
import type { HelmChartOptions } from '../chart/options.ts';
import type { ValuesOptions } from '../chart/values.ts';

/** The options with a dummy in place of each secret. */
export function withDummies(options: HelmChartOptions, masking: Masking, keepsSigns: boolean): ValuesOptions {
  const secrets = new Set(masking.given.map(String));
  const known = new Secrets();
  known.add([...secrets]);
  // `known` passes over these. A secret of a letter or two would turn up in every other value.
  const unlisted = [...secrets].filter((one) => one.length > 2 && !known.within([one]).includes(one));
  const replace = (leaf: unknown) => {
    if (typeof leaf === 'number') return secrets.has(`${leaf}`) ? Number(dummyFor(`${leaf}`, true)) : leaf;
    if (typeof leaf !== 'string') return leaf;
    const within = [...new Set([leaf, ...known.within([leaf]), ...unlisted])]
      .filter((text) => secrets.has(text))
      .toSorted((a, b) => b.length - a.length);
    return within.reduce((text, secret) => text.replaceAll(secret, () => dummyFor(secret, keepsSigns)), leaf);
  };
  const [values, variables] = mapLeaves([options.values, options.variables], replace) as [
    object,
    HelmChartOptions['variables'],
  ];
  return { ...options, values, variables, dummy: replace };
}

const CYCLES = ['abcdef', 'ghijklmnopqrstuvwxyz', 'ABCDEF', 'GHIJKLMNOPQRSTUVWXYZ', '123456789'];

/** As long as the secret, and different in every place. Digits stay digits, and hex stays hex. */
export function dummyFor(secret: string, keepsSigns: boolean): string {
  return secret.replaceAll(/[^\n]/gu, (sign) => {
    const cycle = CYCLES.find((one) => one.includes(sign));
    if (cycle) return cycle.charAt((cycle.indexOf(sign) + 1) % cycle.length);
    return sign === '0' ? '5' : keepsSigns && sign < '\u0080' ? sign : 'x';
  });
}

export function dummySecret(secret: KubeObject, keepsSigns: boolean): KubeObject {
  const replace = (value: unknown) =>
    Buffer.from(dummyFor(Buffer.from(String(value), 'base64').toString(), keepsSigns)).toString('base64');
  const data = Object.entries(secret.data ?? {}).map(([key, value]) => [key, replace(value)]);
  return { ...secret, data: Object.fromEntries(data) };
}
