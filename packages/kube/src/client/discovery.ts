import { abandonOnAbort, didYouMean, groupBy, SlipwayError, withBackoff } from '#core';
import { hasStatus, ignoreStatus, notYet, type ApiError } from '../connection/api-error.ts';
import type { Caller, Transport } from '../connection/transport.ts';
import { BUILT_IN_KINDS, findBuiltInKind, isBuiltInGroup } from '../objects/built-in-kinds.ts';
import { groupKind, groupOf, type ApiResource, type KindRef } from '../objects/object.ts';
import { explainRemoval } from '../objects/removed-apis.ts';
import { apiPath } from './paths.ts';

interface Named extends ApiResource {
  /** Every name that kubectl takes for it, in lower case. */
  readonly names: readonly string[];
}

interface ResourceList {
  resources: {
    name: string;
    kind: string;
    namespaced: boolean;
    singularName?: string;
    shortNames?: string[];
  }[];
}

interface AggregatedList {
  items?: {
    /** The core group has no name. */
    metadata: { name?: string };
    versions: {
      version: string;
      freshness?: 'Current' | 'Stale';
      resources?: {
        resource: string;
        scope: string;
        responseKind?: { kind: string };
        shortNames?: string[];
        subresources?: { responseKind?: { kind: string } }[];
      }[];
    }[];
  }[];
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');
const EVERY_GROUP = { path: '/apis', accept: AGGREGATED };

/**
 * Finds kinds one API group at a time. A full discovery is throttled on large clusters, and fails when one
 * aggregated API is down. What is found is kept; an absence never is, since a CRD may come at any moment.
 */
export class Discovery {
  readonly #transport: Transport;
  readonly #lifetime: AbortSignal;
  readonly #found = new Map<string, readonly Named[]>();
  readonly #inFlight = new Map<string, Promise<readonly Named[]>>();

  constructor(transport: Transport, lifetime: AbortSignal) {
    this.#transport = transport;
    this.#lifetime = lifetime;
  }

  /** Throws an error that `isNotYet` knows where the kind may still appear. */
  async resolve(kind: KindRef | string, caller: Caller): Promise<ApiResource> {
    if (typeof kind === 'string') {
      const builtIn = findBuiltInKind(kind);
      return builtIn ? this.resolve(builtIn, caller) : this.#resolveSpelling(kind, caller);
    }
    const find = (resources: readonly Named[] = []) =>
      resources.find((resource) => resource.kind === kind.kind);
    const cached = find(this.#found.get(kind.apiVersion));
    if (cached) return cached;

    const served = await this.#groupVersion(kind.apiVersion, caller);
    const resource = find(served);
    if (resource) return resource;

    const removal = explainRemoval(kind);
    if (removal) throw new SlipwayError('REMOVED_API', removal);
    const near = didYouMean(
      kind.kind,
      served.map((other) => other.kind),
    );
    const absence = `the cluster has no kind ${kind.kind} in ${kind.apiVersion}`;
    const home = findBuiltInKind(kind.kind)?.apiVersion;
    const advice = home && home !== kind.apiVersion ? ` It is in ${home}.` : near;
    // No CRD can add to a built-in group.
    if (isBuiltInGroup(kind.apiVersion)) throw new SlipwayError('INVALID_OBJECT', `${absence}.${advice}`);
    const servedIn = await this.#versionsOf(kind, caller);
    const [preferred, ...others] = servedIn;
    // A CRD that has come between the two requests is found at the next try.
    if (!preferred || servedIn.includes(kind.apiVersion))
      throw missingKind(`${kind.kind} in ${kind.apiVersion}`, near || ' Is its CRD installed?');
    throw notYet(`${absence}. It serves that kind only in ${servedIn.join(' and ')}.`, 'NOT_FOUND', {
      unserved: { apiVersion: kind.apiVersion, kind: kind.kind, servedIn: [preferred, ...others] },
    });
  }

  async all(caller: Caller): Promise<ApiResource[]> {
    return [...groupBy(await this.#allGroups(caller), groupKind).values()].map(([preferred]) => preferred);
  }

  /** The kinds of each API version that is served, with those of subresources, as client-go finds them. */
  async kindsByVersion(caller: Caller): Promise<Map<string, string[]>> {
    const ask = (path: string) => this.#transport.send<AggregatedList>({ ...EVERY_GROUP, path }, caller);
    const groups = (await Promise.all([ask('/api'), ask('/apis')])).flatMap(({ items = [] }) => items);
    const served = new Map<string, string[]>();
    for (const { metadata, versions } of groups) {
      for (const { version, resources = [] } of versions.filter(({ freshness }) => freshness !== 'Stale')) {
        const parts = resources.flatMap((resource) => [resource, ...(resource.subresources ?? [])]);
        const kinds = new Set(parts.flatMap(({ responseKind }) => responseKind?.kind || []));
        served.set(metadata.name ? `${metadata.name}/${version}` : version, [...kinds]);
      }
    }
    return served;
  }

  async #resolveSpelling(spelling: string, caller: Caller): Promise<ApiResource> {
    const [name = '', ...rest] = spelling.toLowerCase().split('.');
    const served =
      rest.length > 0 ? await this.#group(rest.join('.'), caller) : await this.#allGroups(caller);
    const matches = served.filter((resource) => resource.names.includes(name));
    const qualified = new Set(matches.map((match) => `${match.plural}.${groupOf(match.apiVersion)}`));
    if (qualified.size > 1) {
      throw new SlipwayError(
        'INVALID_OPTION',
        `"${spelling}" is ambiguous. Write ${[...qualified].join(' or ')}.`,
      );
    }
    if (matches[0]) return matches[0];
    const known = [...Object.keys(BUILT_IN_KINDS), ...served.map(({ kind }) => kind)].map((kind) =>
      kind.toLowerCase(),
    );
    throw missingKind(`"${spelling}"`, didYouMean(name, known));
  }

  async #versionsOf({ apiVersion, kind }: KindRef, caller: Caller): Promise<string[]> {
    // Another version may be an aggregated API that is down.
    const served = await this.#group(groupOf(apiVersion), caller).catch(() => []);
    return served.flatMap((resource) => (resource.kind === kind ? resource.apiVersion : []));
  }

  /** The kinds of every version of a group, the preferred version first. */
  async #group(group: string, caller: Caller): Promise<Named[]> {
    const answer = await this.#transport
      .send<{ versions: { groupVersion: string }[] }>({ path: `/apis/${encodeURIComponent(group)}` }, caller)
      .catch(ignoreStatus(404));
    const lists = (answer?.versions ?? []).map(({ groupVersion }) =>
      this.#groupVersion(groupVersion, caller),
    );
    return (await Promise.all(lists)).flat();
  }

  /** One request, which the server answers from memory even while an aggregated API is down. */
  async #allGroups(caller: Caller): Promise<Named[]> {
    const { items = [] } = await this.#transport.send<AggregatedList>(EVERY_GROUP, caller);
    return items.flatMap(({ metadata, versions }) =>
      versions.flatMap(({ version, resources = [] }) =>
        resources.map(({ resource, scope, responseKind, shortNames }) =>
          named(`${metadata.name}/${version}`, {
            name: resource,
            kind: responseKind?.kind ?? '',
            namespaced: scope === 'Namespaced',
            shortNames,
          }),
        ),
      ),
    );
  }

  async #groupVersion(apiVersion: string, caller: Caller): Promise<readonly Named[]> {
    let request = this.#inFlight.get(apiVersion);
    if (!request) {
      request = this.#fetch(apiVersion, caller).finally(() => this.#inFlight.delete(apiVersion));
      this.#inFlight.set(apiVersion, request);
    }
    return abandonOnAbort(request, caller.signal).catch((error: unknown) => {
      throw this.#transport.health.explain(error);
    });
  }

  async #fetch(apiVersion: string, { onFault }: Caller): Promise<readonly Named[]> {
    // Shared between steps, so one step's deadline must not end it.
    const signal = this.#lifetime;
    const mayBeDown = (error: unknown) => hasStatus(error, 503) && !isBuiltInGroup(apiVersion);
    const tell = (error: ApiError) => {
      onFault?.(error);
      return !mayBeDown(error);
    };
    const ask = () =>
      this.#transport.send<ResourceList>({ path: apiPath(apiVersion) }, { signal, onFault: tell });
    // Waiting for an aggregated server to start is the step's job. Any other 503 is a fault to ride out.
    const retryIf = async (error: unknown) => {
      if (!hasStatus(error, 503) || !mayBeDown(error)) return false;
      if (await this.#isDown(apiVersion, signal))
        throw notYet(`the API ${apiVersion} is not available`, 'NOT_READY');
      return error.retryAfterMs;
    };
    const list = await withBackoff(ask, { signal, retryIf }).catch(ignoreStatus(404));
    if (!list) return [];
    const found = list.resources
      .filter(({ name }) => !name.includes('/'))
      .map((item) => named(apiVersion, item));
    this.#found.set(apiVersion, found);
    return found;
  }

  async #isDown(apiVersion: string, signal: AbortSignal): Promise<boolean> {
    const { items } = await this.#transport.send<AggregatedList>(EVERY_GROUP, { signal });
    const isStale = items?.some(({ metadata, versions }) =>
      versions.some(
        ({ version, freshness }) => `${metadata.name}/${version}` === apiVersion && freshness === 'Stale',
      ),
    );
    return isStale ?? true;
  }
}

function named(apiVersion: string, item: ResourceList['resources'][number]): Named {
  const { name, kind, namespaced, singularName, shortNames = [] } = item;
  const names = [name, kind.toLowerCase(), ...(singularName ? [singularName] : []), ...shortNames];
  return { apiVersion, kind, plural: name, namespaced, names };
}

function missingKind(kind: string, advice: string): ApiError {
  const atDeadline = `the kind ${kind} never appeared.${advice}`;
  return notYet(`the cluster has no kind ${kind}.${advice}`, 'NOT_FOUND', {
    atDeadline,
    absent: `kind ${kind.split(' ')[0]}`,
  });
}
