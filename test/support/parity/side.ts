import { gunzipSync } from 'node:zlib';
import type { KubeObject } from 'slipway/kube';
import type { Sandbox } from 'slipway/testing';
import { actWithHelm, actWithSlipway, type Outcome } from './act.ts';
import { idOf, isHook, objectsOf } from './documents.ts';
import type { Scenario, Stage } from './scenario.ts';
import { currentVersion, timelineOf } from './timeline.ts';

export interface StoredRelease {
  readonly secret: KubeObject;
  readonly release: {
    readonly manifest?: string;
    readonly info: Record<string, unknown>;
    readonly hooks?: { kind: string; name: string; manifest: string; last_run?: Record<string, unknown> }[];
  };
}

/** The cluster after a stage, as it is. */
export interface Observation extends Outcome {
  readonly objects: readonly KubeObject[];
  readonly releases: readonly StoredRelease[];
  /** It is read while later stages run. */
  readonly timeline: Promise<string[]>;
}

/** One of the two clusters that a scenario is played on. */
export class Side {
  readonly observations: Observation[] = [];
  readonly #sandbox: Sandbox;
  readonly #scenario: Scenario;
  /** Each object that the chart has named so far. */
  readonly #named = new Map<string, KubeObject>();
  readonly #manifests = new Set<string>();

  constructor(sandbox: Sandbox, scenario: Scenario, rendered: readonly KubeObject[]) {
    this.#sandbox = sandbox;
    this.#scenario = scenario;
    this.#note(rendered);
  }

  async prepare(): Promise<void> {
    const { kube } = this.#sandbox;
    const { name } = this.#scenario;
    await kube.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    // A hook's pod is refused until then, and only Slipway would try again.
    await kube.watch('serviceaccounts', { namespace: name }, ({ objects }) => objects[0]);
  }

  async play(stage: Stage, by: Stage['by']): Promise<Observation> {
    const [sandbox, { name }] = [this.#sandbox, this.#scenario];
    const from = await currentVersion(sandbox);
    const outcome = await (by === 'helm' ? actWithHelm : actWithSlipway)(sandbox, this.#scenario, stage);
    const to = await currentVersion(sandbox);
    const releases = await this.#releases();
    const timeline = timelineOf(sandbox, name, [...this.#named.values()].filter(isHook), { from, to });
    // Whoever awaits it later gets the error.
    timeline.catch(() => {});
    const observation = { ...outcome, releases, timeline, objects: await this.#objects() };
    this.observations.push(observation);
    return observation;
  }

  /** Removes what could meet a later chart. The namespace stays, since deleting one is slow. */
  async cleanUp(): Promise<void> {
    const { kube } = this.#sandbox;
    const left = this.observations.at(-1)?.objects ?? [];
    const remove = async (object: KubeObject) => {
      const { name, namespace } = object.metadata;
      await kube.delete(`${kindOf(object)}/${name}`, { namespace });
      if (object.kind === 'CustomResourceDefinition')
        await kube.watch('crds', { names: [name] }, ({ objects }) => objects.length === 0 || undefined);
    };
    const isDefinition = ({ kind }: KubeObject) => kind === 'CustomResourceDefinition';
    await Promise.all(left.filter((object) => !isDefinition(object)).map(remove));
    await Promise.all(left.filter(isDefinition).map(remove));
  }

  #note(objects: readonly KubeObject[]): void {
    for (const object of objects) this.#named.set(`${object.metadata?.namespace} ${idOf(object)}`, object);
  }

  async #releases(): Promise<StoredRelease[]> {
    const options = { namespace: this.#scenario.name, selector: 'owner=helm' };
    const secrets: KubeObject[] = await this.#sandbox.kube.list('secrets', options);
    const releases = secrets.map((secret) => {
      const before = this.observations.at(-1)?.releases ?? [];
      const same = before.find(
        (one) => one.secret.metadata.resourceVersion === secret.metadata.resourceVersion,
      );
      return same ?? decode(secret);
    });
    for (const { release } of releases)
      for (const { manifest = '' } of [release, ...(release.hooks ?? [])]) {
        if (!this.#manifests.has(manifest)) this.#note(objectsOf(manifest));
        this.#manifests.add(manifest);
      }
    return releases;
  }

  /** What the chart has named, and whatever else of those kinds a tool has written in the namespace. */
  async #objects(): Promise<KubeObject[]> {
    const { kube } = this.#sandbox;
    const namespace = this.#scenario.name;
    const named = [...this.#named.values()];
    const ofKind = async (kind: string) => {
      const served = await kube.discover(kind).catch(() => undefined);
      if (!served) return [];
      const wanted = named.filter((one) => kindOf(one) === kind).map(({ metadata }) => metadata);
      const isHere = (one: KubeObject['metadata']) =>
        served.namespaced && (one.namespace || namespace) === namespace;
      const [listed, others] = await Promise.all([
        served.namespaced ? kube.list(kind, { namespace }) : [],
        Promise.all(
          wanted
            .filter((one) => !isHere(one))
            .map((one) =>
              kube.get(`${kind}/${one.name}`, { namespace: served.namespaced ? one.namespace : undefined }),
            ),
        ),
      ]);
      const isWanted = (one: KubeObject) => wanted.some(({ name }) => name === one.metadata.name);
      return [
        ...listed.filter((one) => isWanted(one) || isStray(one)),
        ...others.flatMap((one) => one ?? []),
      ];
    };
    const found = await Promise.all([...new Set(named.map(kindOf))].map(ofKind));
    return found.flat().filter(({ metadata }) => !metadata.deletionTimestamp);
  }
}

/** As kubectl spells it. */
function kindOf({ apiVersion, kind }: KubeObject): string {
  return apiVersion.includes('/') ? `${kind}.${apiVersion.split('/')[0]}` : kind;
}

function isStray({ metadata: { labels, managedFields = [] } }: KubeObject): boolean {
  return (
    labels?.owner !== 'helm' && managedFields.some(({ manager = '' }) => /^(helm|slipway)/.test(manager))
  );
}

function decode({ data, ...secret }: KubeObject): StoredRelease {
  const encoded = Buffer.from((data as { release: string }).release, 'base64').toString();
  return {
    secret,
    release: JSON.parse(gunzipSync(Buffer.from(encoded, 'base64')).toString()),
  };
}
