import pLimit from 'p-limit';
import {
  findNoted,
  followTrace,
  inputsBehind,
  known,
  messageOf,
  Preview,
  readMemo,
  renderStep,
  TRACER,
  type InputSpec,
  type LeftOut,
  type Match,
  type Node,
  type ReadBack,
  type Session,
} from '#core';
import {
  isSecret,
  keyOf,
  PARALLEL_REQUESTS,
  readerOf,
  refOf,
  withEncodedData,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { handlerOf, isStep, type Entry } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { peekAt, type Peeked } from './peek.ts';
import { inRecordedStep } from './recorded-step.ts';
import { clusterOutputsOf, kubernetesOf } from './kubernetes.ts';

/** Looks for the values of secret inputs in what the install has put into its clusters. */
export async function readBackInputs(
  nodes: readonly Node[],
  wanted: readonly LeftOut[],
  session: Session,
): Promise<Map<InputSpec, ReadBack>> {
  const preview = new Preview(nodes, session, { isSilent: true });
  const matches = await search(
    wanted.filter(({ note }) => note),
    preview,
  );
  const found = new Map<InputSpec, ReadBack>();
  for (const { spec, note } of wanted)
    found.set(spec, note ? (matches.get(spec) ?? 'lost') : await trace(spec, preview));
  return found;
}

/** A value is known by its digest, so it is found wherever it has gone, even if the plan has changed since. */
async function search(wanted: readonly LeftOut[], preview: Preview): Promise<Map<InputSpec, Match>> {
  const { nodes, session } = preview;
  const matches = new Map<InputSpec, Match>();
  const open = () => wanted.filter(({ spec }) => matches.get(spec)?.age !== 0);
  const users = nodes.filter(({ step }) => wanted.some(({ spec }) => step.uses.inputs.includes(spec)));
  const isUser = ({ step }: Entry) => Number(users.some((node) => node.step.id === step));

  for (const output of new Set([...users.map((node) => node.cluster), ...clusterOutputsOf(nodes, session)])) {
    if (open().length === 0) break;
    const peeked = await peekAt(output, preview).catch(warnOf(session.plan.name, session));
    if (!peeked) continue;
    for (const entry of peeked.entries.all.filter(isStep).toSorted((a, b) => isUser(b) - isUser(a))) {
      if (open().length === 0) break;
      const stored = await storedBy(entry, peeked, preview).catch(warnOf(entry.step, session));
      for (const { spec, note = [] } of open()) {
        const match = findNoted(note, stored);
        if (match && match.age < (matches.get(spec)?.age ?? Infinity)) matches.set(spec, match);
      }
    }
  }
  return matches;
}

function storedBy(entry: Entry, peeked: Peeked, preview: Preview): Promise<unknown> {
  const { handlers } = kubernetesOf(preview.session);
  const objects = peeked.entries
    .resourcesOf(entry.step)
    .filter((one) => !handlerOf(handlers, one) && (isSecret(one) || one.secretLines));
  return inRecordedStep(preview, entry, known(peeked.connection.cluster), async (context) => [
    await storedOptions(entry, peeked, context, preview.session),
    (await readAll(objects, context)).map(contentOf),
  ]);
}

/** Without a note, the steps that use the input show where it would be, and the cluster shows what is there. */
async function trace(spec: InputSpec, preview: Preview): Promise<ReadBack> {
  let verdict: ReadBack = 'default';
  for (const node of preview.nodes) {
    if (!inputsBehind([node.step.own, node.conditions]).includes(spec)) continue;
    const peeked = await peekAt(node.cluster, preview).catch(() => undefined);
    if (!peeked?.entries.all.some(isStep)) continue;
    const found = await traceIn(node, spec, peeked, preview).catch(warnOf(node.step.id, preview.session));
    if (typeof found === 'object') return found;
    if (found !== 'default') verdict = 'lost';
  }
  return verdict;
}

async function traceIn(node: Node, spec: InputSpec, peeked: Peeked, preview: Preview): Promise<ReadBack> {
  const { nodes, session } = preview;
  const { id, definition, own } = node.step;
  const entry = peeked.entries.get(id) ?? { step: id, kind: definition.kind, namespace: '', after: [] };
  const inStep = <T>(work: (context: FullContext) => Promise<T>) =>
    inRecordedStep(preview, entry, known(peeked.connection.cluster), work);
  const views = async <T>(look: (view: Preview) => Promise<T>) => {
    const view = () => look(new Preview(nodes, session, { isSilent: true })).catch(() => undefined);
    return [await session.inputs.assuming(spec, TRACER, view), await view(), await view()] as const;
  };

  const [options] = entry.memo
    ? [readMemo(entry.memo, session.secrets).options]
    : await inStep((context) => storedOptions(entry, peeked, context, session));
  const others = Object.entries(own).filter(([name]) => !(name in (options ?? {})));
  if (options && !inputsBehind(others).includes(spec)) {
    const [withTracer, ...withDefault] = await views(
      async (view) => (await view.consider(node, { withCluster: false }))?.options.values,
    );
    return followTrace({ withTracer, withDefault, live: options });
  }

  const renderings = await views(async (view) => (await renderStep(node, view)).objects as KubeObject[]);
  const refs = new Map(renderings.flatMap((all = []) => all.map((one) => [keyOf(refOf(one)), refOf(one)])));
  const recorded = [...refs.values()].filter((ref) => peeked.entries.find(ref));
  const byKey = (objects: readonly KubeObject[] = []) =>
    Object.fromEntries(objects.map((object) => [keyOf(refOf(object)), contentOf(object)]));
  return followTrace({
    withTracer: byKey(renderings[0]),
    withDefault: [byKey(renderings[1]), byKey(renderings[2])],
    live: byKey(await inStep((context) => readAll(recorded, context))),
  });
}

async function storedOptions(entry: Entry, { entries }: Peeked, context: FullContext, session: Session) {
  const { handlers } = kubernetesOf(session);
  const options: object[] = [];
  for (const resource of entries.resourcesOf(entry.step))
    options.push(...((await handlerOf(handlers, resource)?.storedOptions?.(resource, context)) ?? []));
  return options;
}

async function readAll(refs: readonly ObjectRef[], { kube }: FullContext): Promise<KubeObject[]> {
  const read = readerOf(kube, refs);
  return (await pLimit(PARALLEL_REQUESTS).map(refs, (ref) => read(ref))).filter((live) => live !== undefined);
}

/** An input may stand in a Secret as text, or in base64 already. */
function contentOf({ status: _status, ...object }: KubeObject): object {
  const content = { ...object, metadata: { ...object.metadata, managedFields: undefined } };
  if (!isSecret(object)) return content;
  const { data } = withEncodedData(object) as { data?: Record<string, unknown> | null };
  const decoded = Object.entries(data ?? {}).map(([key, value]) => [
    key,
    Buffer.from(String(value), 'base64').toString(),
  ]);
  return { ...content, data, stringData: Object.fromEntries(decoded) };
}

/** The value may be elsewhere. If it is not, the run is refused, and this says why. */
function warnOf(id: string, { halted, emit }: Session): (error: unknown) => undefined {
  return (error) => {
    halted.throwIfAborted();
    emit({ type: 'warning', id, message: `could not be searched for secret inputs: ${messageOf(error)}` });
  };
}
