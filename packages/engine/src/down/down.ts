import {
  abandonOnAbort,
  isSlipwayError,
  isVendorTool,
  knownAfter,
  Preview,
  SlipwayError,
  stepsBehind,
  toolsOf,
  type Awaitable,
  type Node,
  type Run,
} from '#core';
import type { Connection } from '#kube';
import {
  LOST_CLUSTER,
  mayStandFor,
  otherClustersIn,
  standsFor,
  unlistCluster,
  writeInstallEntry,
  type Entries,
} from '#inventory';
import { hasCluster } from '../session/step-cluster.ts';
import { clusterOutputsOf, findCluster, kubernetesOf } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';
import type { Teardown } from '../teardown/scope.ts';
import { closeRecord, findTraces } from '../teardown/close-record.ts';
import type { Stop } from '../teardown/in-reverse.ts';
import { revokeAfterDown } from '../teardown/job-rights.ts';
import { assertNotNeeded } from '../teardown/needed-by.ts';
import { stepsOf, tearDown } from '../teardown/teardown.ts';
import { reportForeign } from './foreign.ts';
import { closesLast, forgetInputs } from './lasting-inputs.ts';
import { checkForLostRecord } from './lost-record.ts';

/** What `down` is about to remove. */
export interface Removal {
  readonly instance: string;
  readonly clusters: readonly { readonly name: string; readonly server: string }[];
  /** The ids of the steps, whether the plan still has them or not. */
  readonly steps: readonly string[];
}

interface ClusterRecord {
  readonly output: unknown;
  readonly connection: Connection;
  readonly entries: Entries;
}

/** Removes an install by its record. The plan only leads to the clusters, and supplies each `undo`. */
export async function uninstall(run: Run, confirm?: (removal: Removal) => Awaitable<boolean>): Promise<void> {
  const { session, nodes } = run;
  const { record, clusters, options } = kubernetesOf(session);
  const { store } = record;
  const preview = new Preview(nodes, session, { recallResults: true, readLimitMs: 30_000 });
  const { records, hasCaller } = await findClusterRecords(run, preview);
  const others = await unrecordedStops(
    nodes.filter((node) => !hasCluster(node) || (node.cluster === undefined && !hasCaller)),
    preview,
  );

  const traced: (ClusterRecord & { traces: Awaited<ReturnType<typeof findTraces>> })[] = [];
  for (const one of records) {
    const traces = await findTraces(one.connection, one.entries, store.install, session);
    if (traces !== 'none') traced.push({ ...one, traces });
  }
  const going = others.filter(({ like }) => options.purge || like?.step.definition.cluster !== 'provides');
  const deletesCluster = going.some(({ like }) => like?.step.definition.cluster === 'provides');
  for (const one of records) await checkForLostRecord(one, preview, { mayStop: !deletesCluster });
  // It is asked again under the lock. Here it comes before the question, and leaves no failure in the history.
  for (const one of records) await assertNotNeeded({ ...one, install: store.install }, session);
  for (const one of records) await reportForeign(one, preview);
  const steps = [
    ...new Set([...records.flatMap(stepsOf).map(({ step }) => step), ...going.map(({ id }) => id)]),
  ];
  if (confirm && steps.length > 0) {
    const where = records.map(({ connection: { cluster } }) => ({
      name: cluster.name,
      server: cluster.server,
    }));
    const isWanted = await abandonOnAbort(
      confirm({ instance: store.install.instance, clusters: where, steps }),
      session.halted,
    );
    if (!isWanted) throw new SlipwayError('ABORTED', 'Nothing was removed.');
  }

  const listsOthers = records.some(({ entries }) => otherClustersIn(entries).length > 0);
  const reached = listsOthers
    ? await Promise.all(records.map(({ connection }) => clusters.identityOf(connection)))
    : [];
  const teardowns: Teardown[] = [];
  for (const { output, connection, traces } of traced) {
    if (traces === 'going') {
      const { cluster } = connection;
      others.push({
        id: clusters.labelOf(connection),
        kind: 'record',
        cluster,
        namespace: undefined,
        like: undefined,
        work: (context) => closeRecord(undefined, context),
      });
      continue;
    }
    const locked = await store.open(connection);
    if (teardowns.some((other) => other.locked === locked)) continue;
    const close = async (context: FullContext) => {
      for (const entry of otherClustersIn(locked.entries)) {
        const isReached = reached.some((identity) => standsFor(entry, identity));
        if (!isReached)
          context.kept(`what was installed at ${entry.server}`, `${LOST_CLUSTER}, or it is gone`);
        if (isReached || context.purge) unlistCluster(locked.entries, entry);
      }
      writeInstallEntry(locked.entries, 'outputs', {}, session);
      writeInstallEntry(locked.entries, 'unfinished', {}, session);
      await forgetInputs(locked, store.locked, run, context);
      await closeRecord(locked, context, locked === record.home ? record.history : undefined);
    };
    teardowns.push({
      locked,
      output,
      leaving: new Set(stepsOf(locked).map(({ step }) => step)),
      isDue: () => true,
      isUninstall: true,
      closesLast: closesLast(locked, output, run),
      close,
    });
  }
  const inhabitants = records.map(({ output, connection, entries }) => ({
    output,
    ids: [clusters.labelOf(connection), ...stepsOf({ entries }).map(({ step }) => step)],
  }));
  record.history.action = 'down';
  record.home = teardowns[0]?.locked;
  if (steps.length > 0 && teardowns.some(({ locked }) => stepsOf(locked).some(({ removed }) => !removed)))
    record.history.begin();
  await tearDown(run, teardowns, { others });
  await revokeAfterDown(run, records);
  for (const { output, ids } of inhabitants) {
    // An object that was spared in a cluster has gone all the same if the cluster has.
    const maker = stepsBehind(output).find(({ definition }) => definition.cluster === 'provides');
    if (run.journal.removed.some(({ id }) => id === maker?.id))
      run.journal.retractKept(({ id, object }) => ids.includes(id) && /^\w+\//.test(object));
  }
}

export async function findClusterRecords(
  run: Run,
  preview: Preview,
): Promise<{ records: ClusterRecord[]; hasCaller: boolean }> {
  const { session, nodes } = run;
  const { clusters, record, options } = kubernetesOf(session);
  const regardless = new Preview(nodes, session, { recallResults: true, ignoreConditions: true });
  const records: ClusterRecord[] = [];
  let hasCaller = true;

  const locate = async (output: unknown) => {
    const found = await findCluster(output, preview);
    if (typeof found !== 'string' || found === 'absent') return found;
    // A cluster that "when" has turned off is entered only if the record says that this install is there.
    const listed = records.flatMap(({ entries }) => otherClustersIn(entries));
    const hidden = listed.length > 0 ? await findCluster(output, regardless) : 'absent';
    if (typeof hidden !== 'string' && listed.some((entry) => mayStandFor(entry, hidden.cluster))) {
      await clusters.reach(hidden, session.halted);
      const identity = await clusters.identityOf(hidden);
      if (listed.some((entry) => standsFor(entry, identity))) return hidden;
    }
    if (found === 'skipped') return 'absent';
    throw new SlipwayError(
      'NO_CLUSTER',
      `A cluster cannot be found without running the plan: it is ${knownAfter(output)}.`,
    );
  };

  for (const output of clusterOutputsOf(nodes, session)) {
    try {
      const connection = await locate(output);
      if (connection === 'absent' || records.some((one) => one.connection === connection)) continue;
      await clusters.reach(connection, session.halted);
      records.push({
        output,
        connection,
        entries: await abandonOnAbort(record.store.peek(connection), session.halted),
      });
    } catch (error) {
      const isOptional =
        !options.cluster || Object.values(options.cluster).every((value) => value === undefined);
      const hasTasksAlone =
        nodes.length > 0 &&
        !nodes.some((node) => node.cluster === undefined && node.step.definition.cluster === 'required');
      if (
        output === undefined &&
        isOptional &&
        hasTasksAlone &&
        isSlipwayError(error) &&
        error.code === 'NO_CLUSTER'
      )
        hasCaller = false;
      else if (session.settings.keepGoing) run.errors.push(error);
      else throw error;
    }
  }
  return { records, hasCaller };
}

/** A cluster step, or a task with no cluster, has no record to go by. It is undone as the plan has it today. */
async function unrecordedStops(nodes: readonly Node[], preview: Preview): Promise<Omit<Stop, 'after'>[]> {
  const stops: Omit<Stop, 'after'>[] = [];
  for (const node of nodes) {
    const { id, own } = node.step;
    const definition = preview.session.substitute(node.step.definition);
    const resolved = definition.destroy && (await preview.consider(node, { withCluster: false }));
    if (!resolved) continue;
    const tools = resolved.options.unknown ? [] : toolsOf(node.step, resolved.options, preview.session);
    for (const tool of tools.filter(isVendorTool)) await preview.session.platform.fetchTool(tool, id);
    const work = async (context: FullContext) => {
      await context.addTools(tools);
      if (!resolved.options.unknown) return definition.destroy?.(resolved.options.values, context, undefined);
      return context.kept(`what "${id}" did`, `it has no record, and its options are ${knownAfter(own)}`);
    };
    stops.push({
      id,
      kind: definition.kind,
      cluster: undefined,
      namespace: resolved.namespace,
      like: node,
      work,
    });
  }
  return stops;
}
