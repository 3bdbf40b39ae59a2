import pLimit from 'p-limit';
import { commandLine, SlipwayError } from '#core';
import { hasStatus, ignoreStatus, PARALLEL_REQUESTS, type BuiltIn, type Kube } from '#kube';
import type { Install } from '../ownership/install.ts';
import { historyOf } from './history.ts';
import { indexName } from './names.ts';

type Secret = BuiltIn<'Secret'>;

interface NamedRule {
  readonly resources?: readonly string[];
  readonly resourceNames?: readonly string[];
}

/** The Secrets of a record that this user's role names. Nothing, if it is no role for this install. */
export async function grantedNames(kube: Kube, install: Install): Promise<Set<string> | undefined> {
  const names = (await namedSecrets(kube, install.stateNamespace)).filter(
    (name) => name.startsWith(`slipway.${install.name}.`) && name !== historyOf(install).name,
  );
  return names.includes(indexName(install)) ? new Set(names) : undefined;
}

/** The Secrets that this user's roles name in a namespace. */
export async function namedSecrets(kube: Kube, namespace: string): Promise<string[]> {
  const review = await kube
    .create({
      apiVersion: 'authorization.k8s.io/v1',
      kind: 'SelfSubjectRulesReview',
      metadata: { name: '' },
      spec: { namespace },
    })
    .catch(ignoreStatus(403));
  return ((review?.status?.resourceRules ?? []) as readonly NamedRule[]).flatMap(
    ({ resources, resourceNames = [] }) => (resources?.includes('secrets') ? resourceNames : []),
  );
}

/** Reads the granted Secrets, and all that they lead to. So a record is read whole, or not at all. */
export async function readByName(
  kube: Kube,
  install: Install,
  granted: ReadonlySet<string>,
): Promise<Secret[]> {
  const { instance, stateNamespace: namespace } = install;
  const read = (name: string) =>
    kube.get(`secret/${name}`, { namespace }).catch((error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
      throw new SlipwayError(
        'FORBIDDEN',
        `the record of "${instance}" has the Secret ${namespace}/${name}, which this user's role does not name. Run "${commandLine('role')}" or "${commandLine('job')}" again, and apply what it prints.`,
      );
    });

  const secrets: Secret[] = [];
  const asked = new Set<string>();
  for (let names = [...granted]; names.length > 0;) {
    for (const name of names) asked.add(name);
    const found = (await pLimit(PARALLEL_REQUESTS).map(names, read)).filter((one) => one !== undefined);
    secrets.push(...found);
    const named = found.flatMap((one) => [...namesIn(one, 'heads'), ...namesIn(one, 'parts')]);
    names = [...new Set(named)].filter((name) => !asked.has(name));
  }
  return secrets;
}

/** Damage is reported where the Secret is decoded. */
export function namesIn({ data }: Secret, key: 'heads' | 'parts'): string[] {
  try {
    return [...(JSON.parse(Buffer.from(data?.[key] ?? '', 'base64').toString()) as string[])];
  } catch {
    return [];
  }
}
