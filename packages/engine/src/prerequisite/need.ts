import { isDeepStrictEqual } from 'node:util';
import {
  buildGraph,
  describeStep,
  hasPlaceholder,
  holdsSecret,
  inputsOf,
  leavesOf,
  optionsOf,
  sensitive,
  SlipwayError,
  type Duration,
  type InputSpec,
  type Node,
  type Plan,
  type Preview,
  type StepSpec,
} from '#core';
import type { Cluster } from '#kube';
import { installOf, type Install } from '#inventory';
import { kubernetesOf, type NestedRun } from '../session/kubernetes.ts';

/** The options of a step that needs another plan installed. */
export interface Need {
  /** A function, since options are copied as plain data. */
  readonly plan: () => Plan<unknown>;
  readonly instance: string;
  readonly preset?: string | undefined;
  readonly inputs?: Readonly<Record<string, unknown>> | undefined;
  readonly accept?: string | undefined;
  /** The step's `timeout`, if it has one. */
  readonly limit?: Duration | undefined;
}

// The command and a plan may import two copies of Slipway.
export const NEEDS_PLAN = Symbol.for('slipway.needsPlan');

/** The parts of a step's need that are no outputs, if it has one. */
export function needOf({ definition, own }: StepSpec): Pick<Need, 'plan' | 'instance'> | undefined {
  return NEEDS_PLAN in definition ? (own as unknown as Need) : undefined;
}

export function neededInstall({ plan, instance }: Pick<Need, 'plan' | 'instance'>): Install {
  return installOf(instance, optionsOf(plan()).stateNamespace as string | undefined);
}

/** An install has one record of what each user asks of it. */
export function checkNeeds(nodes: readonly Node[], own: Install): void {
  const needing = nodes.flatMap((node) => {
    const need = needOf(node.step);
    const { preset, inputs, accept } = node.step.own;
    return need ? { ...node, install: neededInstall(need), asks: [need.plan(), preset, inputs, accept] } : [];
  });
  for (const { step, cluster, install, asks } of needing) {
    const refuse = (fault: string) => new SlipwayError('INVALID_PLAN', `${describeStep(step)}: ${fault}.`);
    if (install.annotation === own.annotation)
      throw refuse(`the install "${own.instance}" cannot need itself`);
    const first = needing.find(
      (one) => one.install.annotation === install.annotation && one.cluster === cluster,
    );
    if (first && !isDeepStrictEqual(first.asks, asks))
      throw refuse(
        `"${first.step.id}" needs "${install.instance}" too, with other options. Make the step once, or give one of them another "instance"`,
      );
  }
}

export function inputsOfPlan(plan: Plan<unknown>): InputSpec[] {
  return inputsOf(plan, buildGraph(plan));
}

export function isKnown(value: unknown): boolean {
  return !leavesOf(value).some((leaf) => typeof leaf === 'string' && hasPlaceholder(leaf));
}

/** The preset and the inputs, as the options of a run. What is not known yet is left out. */
export function choicesOf({ preset, inputs = {} }: Need, isSecret: (value: unknown) => boolean) {
  const known = Object.entries(inputs).filter(([, value]) => value !== undefined && isKnown(value));
  return {
    preset: isKnown(preset) ? preset : undefined,
    inputs: Object.fromEntries(
      known.map(([name, value]) => [name, leavesOf(value).some(isSecret) ? sensitive(value) : value]),
    ),
  };
}

/** A plan that a step needs, as a first install would have it. */
export interface NeededPlan extends NestedRun {
  /** The step's id. */
  readonly id: string;
  readonly install: Install;
  /** Its cluster is known. Otherwise its options name the caller's, which is not to be asked. */
  readonly isPlaced: boolean;
}

/** Of the steps that may run. It does not list what those plans need in turn. */
export async function neededPlans(preview: Preview, { withCluster = true } = {}): Promise<NeededPlan[]> {
  const resolve = async (node: Node): Promise<NeededPlan[]> => {
    const resolved = needOf(node.step) && (await preview.consider(node, { withCluster }));
    if (!resolved) return [];
    const { options, target } = resolved;
    const need = options.values as unknown as Need;
    const nested = await kubernetesOf(preview.session).nest(need.plan(), {
      ...choicesOf(need, (value) => holdsSecret(value, options.secrets)),
      instance: need.instance,
      ...(target && !target.unknown && target.value !== undefined && { cluster: target.value as Cluster }),
    });
    return [
      {
        ...nested,
        id: node.step.id,
        install: neededInstall(need),
        isPlaced: withCluster && !target?.unknown,
      },
    ];
  };
  return (await Promise.all(preview.nodes.map(resolve))).flat();
}
