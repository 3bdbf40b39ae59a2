import { holdsSecret, isSlipwayError, type Node, type Preview } from '#core';
import { noteAsked } from '../prerequisite/changes.ts';
import { neededInstall, needOf, type Need } from '../prerequisite/need.ts';
import { decideNeed } from '../prerequisite/plan-need.ts';
import { findCluster, kubernetesOf } from '../session/kubernetes.ts';
import { peekAtInstall, withLockOf } from '../session/needed-install.ts';

/** Tells the session which of these steps cannot have the plans that they need, before any step has written. */
export async function refuseNeeds(nodes: readonly Node[], preview: Preview): Promise<void> {
  const { session } = preview;
  const { shared, options } = kubernetesOf(session);
  const check = async (node: Node) => {
    const resolved = await preview.consider(node);
    const connection = await findCluster(node.cluster, preview);
    if (resolved?.holds !== true || resolved.options.unknown || typeof connection === 'string') return;
    const need = resolved.options.values as unknown as Need;
    const install = neededInstall(need);
    const { change, recipe, refusal } = await decideNeed(
      need,
      await peekAtInstall(install, connection, session),
      {
        shared,
        upgrade: options.upgrade === true,
        isSecret: (value) => holdsSecret(value, resolved.options.secrets),
      },
    );
    if (change.action !== 'refuse' || !refusal) return;
    session.refusals.set(node, refusal);
    if (change.code !== 'not-accepted')
      await withLockOf(install, connection, session, (locked) => noteAsked(locked, { recipe }, shared));
  };
  // The step itself says what is wrong with the cluster.
  const checks = nodes.filter(({ step }) => needOf(step)).map((node) => check(node).catch(unlessOurs));
  await Promise.all(checks);
}

function unlessOurs(error: unknown): void {
  if (!isSlipwayError(error)) throw error;
}
