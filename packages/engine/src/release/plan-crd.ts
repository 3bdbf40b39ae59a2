import { adviceFor, forAuthor, listSome, SlipwayError } from '#core';
import type { CrdComparison } from './compare-crds.ts';

/** Who has a CRD of a chart's `crds/` that the cluster has already. */
export type Holder =
  | { readonly is: 'own' }
  /** The install owns it, and so does another install or another chart's `crds/`. */
  | { readonly is: 'shared'; readonly with: readonly string[] }
  /** Another step of the install has it in a manifest or a template, and would undo a change. */
  | { readonly is: 'applied'; readonly by: string }
  | { readonly is: 'foreign'; readonly owners: readonly string[] };

export interface CrdState extends CrdComparison {
  readonly holder: Holder;
  /** Who has last written its versions. `peer`: another install. `editor`: a person, with `kubectl edit` or `patch`. */
  readonly writer: 'us' | 'peer' | 'editor' | 'other';
  /** The chart's CRD is the `same` as in the last run, or the `successor` of the very one that the cluster has. */
  readonly since?: 'same' | 'successor' | undefined;
}

export interface CrdPolicy {
  /** The step has `adopt` or `force`. */
  readonly overrules?: boolean | undefined;
  readonly allowDowngrade?: boolean | undefined;
}

/** Whether the chart's CRD replaces the cluster's. The rules for data come after this, with those for any object. */
export function planCrd(state: CrdState, policy: CrdPolicy): 'apply' | 'leave' | 'refuse' {
  const { holder, order, lacks, writer, since } = state;
  const unlessLacking = lacks.length === 0 ? 'leave' : policy.overrules ? 'apply' : 'refuse';
  // Another owner has upgraded it since this chart last had its turn.
  const isOvertaken = since === 'same' && (order === 'level' || order === 'diverged');

  switch (holder.is) {
    case 'foreign':
    case 'applied':
      return unlessLacking;
    case 'own':
      if (writer === 'us' || writer === 'editor') return 'apply';
      return (order === 'newer' && lacks.length === 0) || (writer === 'peer' && isOvertaken)
        ? 'leave'
        : 'apply';
    case 'shared':
      if (order === 'newer') return unlessLacking;
      // An install that has put an older one back would do so again.
      if (order === 'older') return since === 'same' && writer === 'peer' ? unlessLacking : 'apply';
      if (writer === 'editor' || (since === 'successor' && !policy.allowDowngrade)) return 'apply';
      return isOvertaken ? 'leave' : unlessLacking;
  }
}

export function crdError({ holder, lacks }: Pick<CrdState, 'holder' | 'lacks'>): SlipwayError {
  const lack = `it lacks what the chart's has: ${listSome(lacks, 5)}`;
  const quoted = (names: readonly string[]) => `"${names.join('" and "')}"`;
  const skip = `To use it as it is, set "crds: 'skip'".`;
  switch (holder.is) {
    case 'applied':
      return new SlipwayError(
        'CONFLICT',
        `the step "${holder.by}" applies it, and ${lack}. ${forAuthor(`Upgrade it in that step, and put the chart after it. ${skip}`)}`,
      );
    case 'shared':
      return new SlipwayError(
        'CONFLICT',
        `it is shared with ${quoted(holder.with)}, who may need it as it is, and ${lack}. ${adviceFor(`Bring the charts to the same version, or set "force: true" to replace it. ${skip}`, { can: 'Upgrade the other install.', vendor: `Set "force: true" to replace it. ${skip}` })}`,
      );
    default: {
      const owners = holder.is === 'foreign' ? holder.owners : [];
      return new SlipwayError(
        'CONFLICT',
        `${owners.length > 0 ? `it is owned by ${quoted(owners)}` : 'this install did not make it'}, and ${lack}. Have its owner upgrade it. ${adviceFor(`To take it over, set "adopt: true" or pass --adopt. ${skip}`, { can: 'To take it over, pass --adopt.', vendor: skip })}`,
      );
    }
  }
}
