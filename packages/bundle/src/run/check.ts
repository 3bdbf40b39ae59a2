import {
  describeStep,
  hasPlaceholder,
  Preview,
  renderStep,
  SlipwayError,
  withPrefix,
  type Node,
  type Session,
} from '#core';
import { ignoreStatus, imagesIn, isSecret, type KubeObject } from '#kube';
import { fullContext } from '#engine';
import type { PackedImages } from '../file/manifest.ts';
import type { Destination } from '../registry/destination.ts';
import { isServed, namespacesPulling, notServed } from './relocation.ts';

/**
 * Refuses a run, before any push, whose pods could not get their images. Resolves to the namespaces that have the
 * user's own pull secret. What only a cluster's answers bring into a chart is refused by that step's dry run.
 */
export async function checkImages(
  nodes: readonly Node[],
  destination: Destination,
  packed: PackedImages,
  session: Session,
): Promise<string[]> {
  const offline = new Preview(nodes, session, { withoutClusters: true, isSilent: true });
  const render = async (node: Node) => {
    // The step itself says what keeps it from rendering.
    const isSure = node.step.definition.render && (await offline.holds(node).catch(() => false)) === true;
    const rendered = isSure ? await renderStep(node, offline).catch(() => undefined) : undefined;
    return { node, objects: (rendered?.objects ?? []) as KubeObject[] };
  };
  const steps = await Promise.all(nodes.map((node) => session.limit(render, node)));
  for (const { node, objects } of steps) {
    const use = objects.flatMap(imagesIn).find((one) => !isServed(one, destination, packed));
    if (use) throw withPrefix(describeStep(node.step), notServed(use.reference, destination));
  }

  const { pullSecret: name } = destination;
  if (name === undefined) return [];
  const own = steps.flatMap(({ objects }) =>
    objects.filter((one) => isSecret(one) && one.metadata.name === name),
  );
  const [preview, found] = [new Preview(nodes, session, { isSilent: true }), new Set<string>()];
  for (const { node, objects } of steps)
    for (const namespace of namespacesPulling(objects, name)) {
      if (hasPlaceholder(namespace) || own.some(({ metadata }) => metadata.namespace === namespace)) continue;
      if (await lacksSecret(node, { name, namespace }, preview))
        throw new SlipwayError(
          'INVALID_OPTION',
          `--pull-secret names "${name}", but the namespace "${namespace}" has no such Secret. Create it there, or pass --registry-username to have one made.`,
        );
      found.add(namespace);
    }
  return [...found];
}

async function lacksSecret(
  node: Node,
  { name, namespace }: { name: string; namespace: string },
  preview: Preview,
) {
  const resolved = await preview.consider(node).catch(() => undefined);
  if (!resolved || resolved.target?.unknown) return false;
  const { value } = await preview.withContext(node.step, resolved, async (context) => {
    const reading = fullContext(context).kube.get(`secret/${name}`, { namespace });
    return reading.then((secret) => secret === undefined).catch(ignoreStatus(403));
  });
  return value === true;
}
