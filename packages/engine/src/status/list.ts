import pLimit from 'p-limit';
import { isSlipwayError, SlipwayError } from '#core';
import { ignoreStatus, kindRef, type BuiltIn } from '#kube';
import { findVisibleInstalls, installOf, leaseOf, readHistory, readRecord, type Install } from '#inventory';
import type { StepContext } from '../step/context.ts';
import { summariseInstalls, type InstallFacts, type ListedInstall } from './summarise.ts';

export type { ListedInstall } from './summarise.ts';

/** The installs that have a record in the step's cluster, as far as the user may read those. */
export async function listInstalls(context: StepContext): Promise<ListedInstall[]> {
  const places = [...new Set([installOf('any').stateNamespace, context.namespace])];
  const { installs, only } = await findVisibleInstalls(context.kube, places);
  const quoted = (names: readonly string[]) => names.map((name) => `"${name}"`).join(' and ');
  const wayOn = 'Pass --namespace with the "stateNamespace" of a plan to look there too';
  if (only?.length === 0)
    throw new SlipwayError(
      'FORBIDDEN',
      `The records of installs are Secrets, and this user may not list those in ${quoted(places)}. ${wayOn}.`,
    );
  if (only) context.warn(`this user sees only the records that it may read in ${quoted(only)}. ${wayOn}`);

  const facts = await pLimit(8).map(installs, ({ name, stateNamespace }) => {
    // The name may be a digest already, which must not be made fit again.
    const annotation = installOf('any', stateNamespace).annotation.replace(/any$/, name);
    return gather({ ...installOf(name, stateNamespace), name, annotation }, context);
  });
  return summariseInstalls(facts);
}

async function gather(install: Install, { kube, warn }: StepContext): Promise<InstallFacts> {
  // One install that cannot be read must not hide the others.
  const orWarn = (error: unknown): undefined => {
    if (!isSlipwayError(error) || !['RECORD_FORMAT', 'FORBIDDEN'].includes(error.code)) throw error;
    warn(`"${install.name}": ${error.message}`);
  };
  const [record, history = [], lease, home] = await Promise.all([
    readRecord(kube, install).catch(orWarn),
    readHistory(kube, install).catch(ignoreStatus(403)).catch(orWarn),
    kube.get(leaseOf(install)).catch(ignoreStatus(403)),
    kube.get({ ...kindRef('Namespace'), name: install.stateNamespace }).catch(ignoreStatus(403)),
  ]);
  const { renewTime, leaseDurationSeconds = 0 } = (lease as BuiltIn<'Lease'> | undefined)?.spec ?? {};
  return {
    install,
    entries: record?.entries,
    history,
    isLocked: Date.parse(String(renewTime)) + leaseDurationSeconds * 1000 > Date.now(),
    annotated: home?.metadata.annotations?.[install.annotation],
  };
}
