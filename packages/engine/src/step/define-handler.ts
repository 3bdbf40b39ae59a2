import { hideTexts, SlipwayError, type Awaitable, type Change, type Tool } from '#core';
import {
  compareObjects,
  groupKind,
  isBuiltInGroup,
  keyOf,
  type KindRef,
  type Readiness,
  type Right,
} from '#kube';
import { refTo, type Handler, type RecordedResource } from '#inventory';
import type { StepContext } from './context.ts';
import { fullContext, type FullContext } from './full-context.ts';

/** It is unique among the install's resources of its kind. */
export interface ResourceName {
  readonly name: string;
  readonly namespace?: string | undefined;
}

/** A resource of a handler's kind. */
export interface HandledResource<Data> extends ResourceName {
  /** Any JSON: all that the handler needs to find and remove it, once its step is gone. */
  readonly data: Data;
}

/** `gone`: there is nothing to remove. `leave`: it is no longer ours, so the record forgets it, for this reason. */
export type HandlerDecision = 'delete' | 'gone' | { readonly leave: string };

/** How to look after a kind of resource that is no object, such as a DNS entry. */
export interface HandlerDefinition<Data> extends KindRef {
  /** How it is now, for `status`. `undefined` means that it is missing. */
  observe(resource: HandledResource<Data>, context: StepContext): Awaitable<Readiness | undefined>;
  /** For a step with `desire`: its `data` as it is now, or `undefined` if it is missing. */
  read?(resource: HandledResource<Data>, context: StepContext): Awaitable<Data | undefined>;
  /** For a step with `desire`: makes it so. It is called where `read` gives something else. */
  apply?(resource: HandledResource<Data>, context: StepContext): Awaitable<unknown>;
  /** Asked before `remove`, and by `diff`, so it changes nothing. Default: delete it, unless it is missing. */
  decide?(resource: HandledResource<Data>, context: StepContext): Awaitable<HandlerDecision>;
  /** Removes them, for pruning and `down`. It must be safe to repeat. */
  remove(
    resources: readonly [HandledResource<Data>, ...HandledResource<Data>[]],
    context: StepContext,
  ): Awaitable<unknown>;
  /** Resources with one key are removed by one call. Default: each has its own. */
  batchOf?(resource: HandledResource<Data>): string;
  /** What to store of `data`. `hide` puts a digest in place of each text that holds a secret, and `restoreHidden` compares it. */
  forRecord?(data: Data, hide: <Part>(part: Part) => Part): Data;
  /** For `role` and `job`: what it asks of the cluster for a resource of the record, whose step may have left the plan. */
  rights?(resource: HandledResource<Data>): readonly Right[];
  /** Programs that it needs. They are looked for, or fetched, before anything is removed. */
  readonly tools?: readonly Tool[];
}

/** A resource that a step desires, bound to its handler. */
export interface DesiredResource {
  readonly rights: readonly Right[] | undefined;
  compare(context: StepContext): Promise<Change>;
  record(context: StepContext): Promise<void>;
  apply(context: StepContext): Awaitable<unknown>;
}

/** List it in the `handlers` of the steps that use it. */
export interface ResourceHandler<Data = unknown> extends KindRef {
  /** One of the `resources` that a step desires. The handler needs `read` and `apply` for this. */
  desire(resource: HandledResource<Data>): DesiredResource;
  /** Records them as the step's. Call it on every run, before the change: one that a run leaves out is pruned. */
  record(resources: readonly HandledResource<Data>[], context: StepContext): Promise<void>;
  /** What the record says of one, whichever step's it is. */
  find(name: ResourceName, context: StepContext): Promise<Data | undefined>;
  /** The change from `live` to the resource, for the step's `diff`. One that a `diff` leaves out is shown as pruned. */
  compare(live: Data | undefined, resource: HandledResource<Data>): Change;
  /** Tells `diff` only that the step still wants it. */
  unchanged(name: ResourceName): Change;
}

// The command and a plan may import two copies of Slipway.
const HANDLER = Symbol.for('slipway.handler');

/** Makes a handler, with which what a step makes outside of objects gets `diff`, pruning, `status` and `down`. */
export function defineHandler<Data>(definition: HandlerDefinition<Data>): ResourceHandler<Data> {
  const { apiVersion, kind, tools = [] } = checked(definition);
  const refFor = ({ name, namespace }: ResourceName) => refTo({ apiVersion, kind, name, namespace });
  const view = ({ name, namespace }: ResourceName, data?: Data) => ({
    apiVersion,
    kind,
    metadata: { name, namespace },
    data,
  });
  const handler: ResourceHandler<Data> = {
    apiVersion,
    kind,
    desire(resource) {
      if (!definition.read || !definition.apply)
        throw new SlipwayError(
          'INVALID_PLAN',
          `the handler of ${kind} needs "read" and "apply" for a step that desires one.`,
        );
      return {
        rights: definition.rights?.(resource),
        compare: async (context) =>
          handler.compare(await definition.read?.(resource, await withTools(context, tools)), resource),
        record: (context) => handler.record([resource], context),
        apply: async (context) => definition.apply?.(resource, await withTools(context, tools)),
      };
    },
    async record(resources, context) {
      const { masking, record } = fullContext(context);
      const { salt } = (await record.open()).entries;
      const hide = <Part>(part: Part) => hideTexts(part, (text) => masking.scrub(text) !== text, salt);
      await record.add(
        resources.map((one) => ({
          ...refFor(one),
          origin: 'made',
          handled: true,
          data: definition.forRecord ? definition.forRecord(one.data, hide) : one.data,
          secretLines: masking.fingerprint(one.data),
        })),
      );
    },
    find: async (name, { record }) => (await record.find(refFor(name)))?.data as Data | undefined,
    compare: (live, resource) =>
      compareObjects(live === undefined ? undefined : view(resource, live), view(resource, resource.data)),
    unchanged: (name) => compareObjects(view(name), view(name)),
  };
  return Object.assign(handler, { [HANDLER]: toHandler(definition) });
}

export function isResourceHandler(value: unknown): value is ResourceHandler {
  return typeof value === 'object' && value !== null && HANDLER in value;
}

/** The handler as pruning and `down` use it. */
export function unwrapHandler(handler: ResourceHandler): Handler {
  return (handler as ResourceHandler & { readonly [HANDLER]: Handler })[HANDLER];
}

function toHandler<Data>(definition: HandlerDefinition<Data>): Handler {
  const { apiVersion, kind, tools = [] } = definition;
  const handled = ({ name, namespace, data }: RecordedResource) => ({ name, namespace, data: data as Data });
  const observe = async (resource: RecordedResource, context: FullContext) =>
    definition.observe(handled(resource), await withTools(context, tools));
  return {
    apiVersion,
    kind,
    tools,
    observe,
    rights: (resource) => definition.rights?.(handled(resource)) ?? [],
    batchOf: (resource) =>
      `${groupKind(resource)} ${definition.batchOf?.(handled(resource)) ?? keyOf(resource)}`,
    async decide(resource, context: FullContext) {
      const decision =
        (await definition.decide?.(handled(resource), await withTools(context, tools))) ??
        ((await observe(resource, context)) ? 'delete' : 'gone');
      return typeof decision === 'string'
        ? { verdict: decision }
        : { verdict: 'leave', reason: { code: 'other', text: decision.leave } };
    },
    async remove([first, ...more], decision, context: FullContext) {
      await definition.remove([handled(first), ...more.map(handled)], await withTools(context, tools));
      return decision;
    },
  };
}

async function withTools(context: StepContext, tools: readonly Tool[]): Promise<StepContext> {
  await fullContext(context).addTools(tools);
  return context;
}

function checked<Data>(definition: HandlerDefinition<Data>): HandlerDefinition<Data> {
  const { apiVersion, kind, observe, remove } = (definition ?? {}) as Partial<
    Record<keyof HandlerDefinition<Data>, unknown>
  >;
  const refuse = (need: string) => new SlipwayError('INVALID_PLAN', `defineHandler() needs ${need}.`);
  // A built-in group would make it the handler of real objects.
  if (typeof apiVersion !== 'string' || !apiVersion.includes('/') || isBuiltInGroup(apiVersion))
    throw refuse('an "apiVersion" with a group of your own, such as "dns.example.com/v1"');
  if (typeof kind !== 'string' || kind === '') throw refuse('a "kind"');
  if (typeof observe !== 'function' || typeof remove !== 'function')
    throw refuse('the functions "observe" and "remove"');
  return definition;
}
