import { isSlipwayError, type Node, type Preview } from '#core';
import type { Connection } from '#kube';
import { predictChange } from '../prerequisite/changes.ts';
import { prerequisiteOf } from '../prerequisite/prerequisite.ts';
import { findCluster, kubernetesOf } from '../session/kubernetes.ts';
import { sharedInstance } from '../session/shared-installs.ts';
import type { Ahead } from './predict-leftovers.ts';
import type { Proposal } from './proposal.ts';

type Predicted = NonNullable<Awaited<ReturnType<typeof predictChange>>>;

/** A prerequisite that the plan has changed. It is also the question of what that leaves behind in its record. */
export interface ChangedPrerequisite extends Omit<Predicted, 'entries'>, Ahead {
  readonly claim: Node;
}

export async function changedPrerequisites(
  proposals: ReadonlyMap<Node, Proposal>,
  connection: Connection,
  preview: Preview,
): Promise<ChangedPrerequisite[]> {
  const { shared } = kubernetesOf(preview.session);
  const look = async (claim: Node): Promise<ChangedPrerequisite[]> => {
    const { id, definition, own } = claim.step;
    const name = definition.passive ? undefined : prerequisiteOf(definition, own);
    if (name === undefined || (await preview.holds(claim)) !== true) return [];
    if ((await findCluster(claim.cluster, preview)) !== connection) return [];
    const found = await predictChange(id, name, connection, shared).catch((error: unknown) => {
      // Such a user can only use what is there.
      if (!isSlipwayError(error) || error.code !== 'FORBIDDEN') throw error;
    });
    if (!found || found.change.action === 'keep' || found.change.action === 'accept') return [];
    const steps = new Set(found.installer.steps);
    // With some of its steps left out, nothing of it is pruned.
    const selected = new Map([...proposals].filter(([node]) => steps.has(node)));
    if (selected.size < steps.size && found.change.action === 'follow') return [];
    return [{ ...found, claim, connection, owner: sharedInstance(name), proposals: selected }];
  };
  const claims = [...proposals.keys()].filter(({ step }) => prerequisiteOf(step.definition, step.own));
  return (await Promise.all(claims.map(look))).flat();
}
