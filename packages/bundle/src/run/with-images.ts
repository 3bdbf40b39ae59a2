import * as v from 'valibot';
import {
  checkedGraph,
  input,
  inputsBehind,
  makePlan,
  optionsOf,
  runsOnNoCluster,
  type Output,
  type Plan,
} from '#core';
import { qualifiedImage, type Cluster } from '#kube';
import type { Bundled } from '#engine';
import { platformFor } from '#platform';
import { REGISTRY } from '../images/place.ts';
import { defineDelivery } from './delivery.ts';
import type { ImageFile } from './image-file.ts';
import { describeSplit, relocationTo } from './relocation.ts';

/** As an input, the registry is recorded, and later runs need not be told it. */
export const REGISTRY_INPUT = 'bundle.registry';

/** The plan with a step that delivers the images to each cluster that uses any, and the way to point pods at them. */
export async function withImages(
  plan: Plan,
  file: ImageFile,
): Promise<{ plan: Plan; relocation: Bundled['relocation'] }> {
  const schema = v.pipe(
    v.string(),
    v.regex(REGISTRY, 'write HOST[:PORT][/PATH] in lower case, with no scheme'),
  );
  const registry = input(REGISTRY_INPUT, v.optional(schema), {
    description: 'Where to push the images, as --registry sets it',
  });
  const said = new Set<string>();
  const isNew = (message: string) => !said.has(message) && Boolean(said.add(message));
  const deliver = defineDelivery(file, ({ warn }, to) => {
    for (const { id, reference } of file.split) {
      const image = file.images.find((one) => one.reference === qualifiedImage(reference));
      if (to && image && isNew(describeSplit(image, to))) warn(`in "${id}", ${describeSplit(image, to)}`);
    }
  });

  const options = optionsOf(plan);
  const nodes = await checkedGraph(plan, {}, platformFor({}));
  const users = nodes.filter(({ step }) => file.users.includes(step.id) && !runsOnNoCluster(step.definition));
  const clusters = new Set(users.map(({ cluster }) => cluster));
  if (clusters.size === 0 || file.users.includes(plan.name)) clusters.add(options.cluster);
  const deliveries = ([...clusters] as (Output<Cluster> | undefined)[]).map((cluster, index) =>
    deliver(`bundle.images${index === 0 ? '' : `-${index + 1}`}`, {
      registry,
      ...(cluster && { cluster, when: cluster.map((one) => one !== undefined) }),
      timeout: '2h',
    }),
  );

  const [spec] = inputsBehind(registry);
  return {
    plan: makePlan(plan.name, { ...options, steps: [deliveries, options.steps ?? []] }),
    relocation: async (id, { inputs, emit }) =>
      relocationTo(spec && (inputs.valueOf(spec).value as string | undefined), file.images, (message) => {
        if (isNew(message)) emit({ type: 'warning', id, message });
      }),
  };
}
