import {
  formatDuration,
  isHealthy,
  known,
  productOf,
  redactData,
  redactText,
  renderSnapshot,
  safePath,
  toPlannedStep,
  type Preview,
  type SavedFile,
  type Session,
} from '#core';
import {
  describeObject,
  LAST_APPLIED,
  maskSecretData,
  toYaml,
  withMetadata,
  type Connection,
  type KubeObject,
} from '#kube';
import { installOf, type Entries, type PastRun } from '#inventory';
import { kubernetesOf, reachClusters } from '../session/kubernetes.ts';
import { findRecords, inRecordedStep } from '../session/recorded-step.ts';
import { INSTALL_KIND, installAt, peekAtInstall } from '../session/needed-install.ts';
import { isPrerequisite, sharedInstance } from '../session/shared-installs.ts';
import { historyOfInstall } from '../status/history.ts';
import { statusOfSteps } from '../status/status.ts';
import { peekAtVersion } from '../session/peek.ts';
import { EvidenceReader, orGap, type ClusterEvidence } from './evidence.ts';

/** The files of a support report, by their paths. */
export interface SupportFiles {
  readonly files: ReadonlyMap<string, string>;
  readonly healthy: boolean;
  readonly gaps: readonly string[];
}

export const REPORT_FORMAT = 1;
export const REPORT_SUMMARY = 'report.json';

/** Gathers an install as it is now. What cannot be read is listed, and keeps nothing else out. */
export async function supportFiles(
  preview: Preview,
  about: { readonly slipway: string; readonly bundle: string | undefined },
): Promise<SupportFiles> {
  const { session, nodes } = preview;
  const { plan, settings, secrets } = session;
  const gaps: string[] = [];
  const attempt = <T>(what: string, reading: Promise<T>) => orGap(what, reading, gaps, session.halted);

  await reachClusters(preview);
  const clusters: (ClusterEvidence & { name: string })[] = [];
  for (const [connection, entries] of await findRecords(preview)) {
    const { cluster } = connection;
    const shared = await attempt('The prerequisites', recordsOfPrerequisites(entries, connection, session));
    const entry = { step: '(report)', kind: 'report', namespace: '', after: [] };
    const gathering = inRecordedStep(preview, entry, known(cluster), (context) =>
      new EvidenceReader([entries, ...(shared ?? [])], context, gaps).read(),
    );
    const evidence = await attempt(`The cluster "${cluster.name}"`, gathering);
    if (evidence) clusters.push({ ...evidence, name: cluster.name });
  }
  const steps = (await attempt("The steps' status", statusOfSteps(preview))) ?? [];
  const history = (await attempt('The history', historyOfInstall(preview))) ?? [];
  const { version } = kubernetesOf(session).record;
  await version.see((await peekAtVersion(preview))?.entries);

  // Every Secret has been read by now. YAML, JSON and HTML each escape a text, so it is masked before that.
  const safe = <T>(value: T) => redactData(secrets.scrubData(JSON.parse(JSON.stringify(value)))) as T;
  const safeText = (text: string) => redactText(secrets.scrub(text));
  const asYaml = (object: KubeObject) => toYaml(safe(maskSecretData(withoutBulk(object))));
  const [files, links] = [new Map<string, string>(), [] as SavedFile[]];
  const add = (step: string, name: string, content: string) => {
    let path = safePath(name);
    for (let twin = 2; files.has(path); twin++) path = safePath(name).replace(/(\.\w+)$/, `-${twin}$1`);
    files.set(path, content);
    links.push({ step, name: path, path });
  };
  for (const [index, { objects, logs, events, nodes: machines }] of clusters.entries()) {
    const folder = index === 0 ? '' : `cluster-${index + 1}/`;
    for (const { step, object } of objects)
      add(step, `${folder}objects/${describeObject(object).replaceAll('/', '_')}.yaml`, asYaml(object));
    for (const { step, name, text } of logs) add(step, `${folder}logs/${name}.log`, safeText(text));
    add('', `${folder}events.txt`, safeText(events));
    add('', `${folder}nodes.yaml`, machines.map((node) => `---\n${asYaml(node)}`).join(''));
  }

  const summary = {
    format: REPORT_FORMAT,
    time: new Date().toISOString(),
    instance: settings.instance,
    plan: plan.name,
    version: productOf(plan).version,
    installed: version.stored.version,
    begun: version.stored.begun,
    bundle: about.bundle && `sha256:${about.bundle}`,
    slipway: about.slipway,
    clusters: clusters.map(({ name, version: kubernetes }) => ({ name, version: kubernetes })),
    healthy: isHealthy({ steps }),
    gaps: gaps.map(safeText),
  };
  const shown = { steps: steps.map((step) => ({ ...safe(step), id: step.id })), history: safe(history) };
  add('', REPORT_SUMMARY, asJson(summary));
  add('', 'status.json', asJson(shown.steps));
  add('', 'history.json', asJson(shown.history));
  const facts = {
    Taken: summary.time,
    Installed: summary.installed,
    Begun: summary.begun?.version,
    'This plan': [plan.name, summary.version ?? []].flat().join(' '),
    Bundle: summary.bundle,
    Slipway: about.slipway,
    Kubernetes:
      clusters.map(({ name, version: own }) => `${own ?? 'unknown'} (${name})`).join(', ') || undefined,
  };
  const graph = nodes.map(toPlannedStep);
  const page = {
    name: settings.instance,
    facts,
    graph,
    steps: shown.steps,
    gaps: summary.gaps,
    files: links,
  };
  files.set('index.html', renderSnapshot({ ...page, history: shown.history.map(rowOf) }));
  return { files, healthy: summary.healthy, gaps: summary.gaps };
}

/** Of those that Slipway has installed for this install, alone or with others. */
function recordsOfPrerequisites(
  entries: Entries,
  connection: Connection,
  session: Session,
): Promise<Entries[]> {
  const made = entries.all
    .flatMap(({ step }) => entries.resourcesOf(step))
    .filter((one) => isPrerequisite(one) && one.origin === 'made');
  const installs = made.map((one) =>
    one.kind === INSTALL_KIND.kind ? installAt(one) : installOf(sharedInstance(one.name)),
  );
  return Promise.all(installs.map((install) => peekAtInstall(install, connection, session)));
}

function withoutBulk(object: KubeObject): KubeObject {
  // That annotation has a copy of all that the object holds, also of a Secret's data.
  const { [LAST_APPLIED]: _copy, ...annotations } = object.metadata.annotations ?? {};
  const slim = withMetadata(object, { managedFields: undefined, annotations });
  // A node lists the images of everyone's pods, and a definition's schema is the vendor's own.
  if (object.kind === 'Node') return { ...slim, status: { ...object.status, images: undefined } };
  if (object.kind === 'CustomResourceDefinition') return { ...slim, spec: undefined };
  // Nothing can be recognised in base64.
  return object.kind === 'ConfigMap' ? { ...slim, binaryData: undefined } : slim;
}

function rowOf({ time, action, version = '', ok, durationMs, error }: PastRun): string[] {
  return [
    time,
    action,
    version,
    ok ? 'ok' : 'failed',
    formatDuration(durationMs),
    error?.message.split('\n', 1)[0] ?? '',
  ];
}

function asJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}
