import { isDeepStrictEqual } from 'node:util';
import { leavesOf, optionsOf, withPreview, type Evaluated, type Preview } from '#core';
import { kubernetesOf, type NestedRun } from '../session/kubernetes.ts';
import { byRecord } from '../status/by-record.ts';
import type { Health } from '../status/health.ts';
import type { FullContext } from '../step/full-context.ts';
import { readOutputs } from '../up/outputs.ts';

const READ_LIMIT_MS = 30_000;

export type Yield = ReadonlyMap<string, Pick<Evaluated, 'value' | 'sensitive'>>;

/** Looks at the other install with the inputs of its record, where the options have none. */
export function lookInto<T>(
  { plan, options, platform }: NestedRun,
  look: (preview: Preview) => Promise<T>,
  { mayLack = true } = {},
): Promise<T> {
  return withPreview(plan, { ...options, readLimitMs: READ_LIMIT_MS, mayLack }, platform, look);
}

/** The first step that is not ready. It goes by the record, since the install may be of another version of the plan. */
export async function findUnready(preview: Preview): Promise<(Health & { id: string }) | undefined> {
  const { clusters, record } = kubernetesOf(preview.session);
  const connection = await clusters.connect(undefined);
  const entries = await record.store.peek(connection);
  const judged = preview.nodes.map(async (node) => {
    const entry = entries.get(node.step.id);
    if (!entry || entry.removed || !(await preview.holds(node))) return [];
    const health = await byRecord({ entry, entries, connection }, preview);
    return health.state === 'pending' || health.state === 'failed' ? [{ ...health, id: entry.step }] : [];
  });
  return (await Promise.all(judged)).flat()[0];
}

/** The install's outputs as `slipway output` reads them, and the names of those that cannot be read. */
export async function readYield(preview: Preview): Promise<{ outputs: Yield; missing: string[] }> {
  const names = Object.keys(optionsOf(preview.session.plan).outputs ?? {});
  const [real, shown] = [await readOutputs(preview, names, true), await readOutputs(preview, names, false)];
  const outputs = new Map(
    real.flatMap(({ id, found }, index) =>
      found ? [[id, { value: found.value, sensitive: !isDeepStrictEqual(found, shown[index]?.found) }]] : [],
    ),
  );
  return { outputs, missing: names.filter((name) => !outputs.has(name)) };
}

/** The step's result. A password among the outputs must not mask the address beside it. */
export function toResult(outputs: Yield, context: FullContext): Record<string, unknown> {
  for (const { value, sensitive } of outputs.values()) {
    if (sensitive) {
      context.markSensitive();
      context.conceal(value);
    } else for (const leaf of leavesOf(value)) if (typeof leaf === 'string') context.disclose(leaf);
  }
  return Object.fromEntries([...outputs].map(([name, { value }]) => [name, value]));
}
