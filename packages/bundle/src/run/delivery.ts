import { count, listSome } from '#core';
import { defineStep, option, type StepContext } from '#engine';
import type { PackedImage } from '../file/manifest.ts';
import type { ImageFile } from './image-file.ts';
import { load, missingFromNodes } from './load.ts';
import { missingFromRegistry, push } from './push.ts';

interface Delivery {
  registry: string | undefined;
}

/**
 * The step that brings a bundle's images to a cluster. As a gate it comes before every write there, and it keeps no
 * record, so the install is the same as the plan's. `announce` is called before it changes anything.
 */
export function defineDelivery(file: ImageFile, announce: (context: StepContext, registry?: string) => void) {
  const findMissing = async (
    { registry }: Delivery,
    context: StepContext,
  ): Promise<readonly PackedImage[]> => {
    if (registry) return missingFromRegistry(file, registry, context);
    if (context.sandbox) return [];
    if (!context.hasCluster) return file.images;
    return [...new Set([...(await missingFromNodes(file, context)).values()].flat())];
  };

  return defineStep<Delivery, undefined>({
    kind: 'images',
    options: { registry: option.string },
    cluster: 'required',
    passive: true,
    gate: true,
    rights: () => [],

    async apply({ registry }, context) {
      announce(context, registry);
      if (registry) {
        const missing = await missingFromRegistry(file, registry, context);
        if (missing.length > 0) await push(missing, file, registry, context);
        context.progress(`${count(missing.length, 'image')} of ${file.images.length} pushed to ${registry}`);
      } else if (!context.sandbox) {
        const nodes = [...(await missingFromNodes(file, context)).keys()];
        await load(nodes, file, context);
        context.progress(nodes.length > 0 ? `loaded into ${count(nodes.length, 'node')}` : 'on every node');
      }
      return undefined;
    },

    async read(delivery, context) {
      const missing = (await findMissing(delivery, context)).map(({ reference }) => reference);
      return {
        output: undefined,
        missing: missing.length > 0 ? `it lacks ${listSome(missing, 3)}` : undefined,
      };
    },

    async diff(delivery, context) {
      announce(context, delivery.registry);
      const note = `it would be ${delivery.registry ? 'pushed' : 'loaded into kind'}`;
      const missing = await findMissing(delivery, context);
      return missing.map(({ reference }) => ({ action: 'create', object: `Image/${reference}`, note }));
    },
  });
}
