import { count, listSome, SlipwayError } from '#core';
import { ignoreStatus } from '#kube';
import { defineStep, fullContext, type StepContext } from '#engine';
import type { ImageFile } from '../file/image-file.ts';
import type { PackedImage } from '../file/manifest.ts';
import type { Destination } from '../registry/destination.ts';
import { Registry } from '../registry/push.ts';
import { load, missingFromNodes } from './load.ts';
import { assertRunnable, readArchitecture } from './nodes.ts';
import type { BundleRelocation } from './relocation.ts';

/** It holds the password, so that a run needs that input only while the pods do. */
export const loginStep = defineStep<{ password: string | undefined }, undefined>({
  kind: 'login',
  cluster: 'none',
  passive: true,
  publicResult: true,
  validate: (options) => assertHasPassword('password' in options && options.password === undefined),
  apply: () => undefined,
  read: () => ({ output: undefined }),
});

export function assertHasPassword(isMissing: boolean): void {
  if (isMissing)
    throw new SlipwayError(
      'INVALID_INPUT',
      '--registry-username needs the password in SLIPWAY_REGISTRY_PASSWORD.',
    );
}

/**
 * The step that brings a bundle's images to a cluster. As a gate it comes before every write there, and it keeps no
 * record, so the install is the same as the plan's. `namespaces` are those known to have the user's own pull secret.
 */
export function defineDelivery(file: ImageFile, namespaces: () => readonly string[]) {
  const registryOf = async (context: StepContext) => {
    const { destination } = (await fullContext(context).relocation()) as BundleRelocation;
    if (!destination.registry) return undefined;
    return Registry.open(file, destination, await loginsOf(destination, namespaces(), context), context);
  };
  const findMissing = async (context: StepContext): Promise<readonly PackedImage[]> => {
    const registry = await registryOf(context);
    if (registry) return (await registry.survey()).missing;
    if (context.sandbox) return [];
    if (!context.hasCluster) return file.images;
    return [...new Set([...(await missingFromNodes(file, context)).values()].flat())];
  };

  return defineStep<{ registry: string | undefined; settings: readonly unknown[] }, undefined>({
    kind: 'images',
    cluster: 'required',
    passive: true,
    gate: true,
    rights: () => [],

    async apply(_options, context) {
      assertRunnable(await readArchitecture(file.platforms, context), file.platforms);
      const registry = await registryOf(context);
      if (registry) await registry.fill();
      else if (!context.sandbox) {
        const nodes = [...(await missingFromNodes(file, context)).keys()];
        await load(nodes, file, context);
        context.progress(nodes.length > 0 ? `loaded into ${count(nodes.length, 'node')}` : 'on every node');
      }
      return undefined;
    },

    async read(_options, context) {
      const missing = (await findMissing(context)).map(({ reference }) => reference);
      return {
        output: undefined,
        missing: missing.length > 0 ? `it lacks ${listSome(missing, 3)}` : undefined,
      };
    },

    async diff({ registry }, context) {
      if (context.hasCluster) assertRunnable(await readArchitecture(file.platforms, context), file.platforms);
      const note = `it would be ${registry ? 'pushed' : 'loaded into kind'}`;
      const missing = await findMissing(context);
      return missing.map(({ reference }) => ({ action: 'create', object: `Image/${reference}`, note }));
    },
  });
}

/** The user's own pull secret may also serve to ask the registry, and to push. Its credential helpers are not run. */
async function loginsOf({ pullSecret }: Destination, namespaces: readonly string[], context: StepContext) {
  if (pullSecret === undefined || !context.hasCluster) return [];
  const recorded = (await fullContext(context).record.peek()).all.map(({ namespace }) => namespace);
  for (const namespace of new Set([...namespaces, context.namespace, ...recorded].filter(Boolean))) {
    const secret = await context.kube.get(`secret/${pullSecret}`, { namespace }).catch(ignoreStatus(403));
    const config = secret?.type === 'kubernetes.io/dockerconfigjson' && secret.data?.['.dockerconfigjson'];
    if (!config) continue;
    // The server has checked that it is JSON.
    const { auths } = JSON.parse(Buffer.from(config, 'base64').toString()) as { auths?: unknown };
    if (auths) return [JSON.stringify({ auths })];
  }
  return [];
}
