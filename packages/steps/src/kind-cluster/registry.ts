import { SlipwayError, type Change, type StepContext } from 'slipway/define';
import { isNotYet, type Kube } from 'slipway/kube';
import { CreationLock } from './creation-lock.ts';
import { engineTool } from './engine.ts';
import type { NodeContainer } from './nodes.ts';
import type { KindRegistry } from './options.ts';
import {
  choosePort,
  ensureImage,
  findRegistry,
  REGISTRY_LABEL,
  removeContainer,
  runRegistry,
  volumesOf,
} from './registry-container.ts';
import { awaitRegistry, surveyNodes, tellNodes, untellNodes } from './registry-nodes.ts';
import { addressesOf, planRegistry, registryName } from './registry-rules.ts';

/** A cluster whose nodes run. */
export interface RunningCluster {
  readonly kube: Kube;
  readonly nodes: readonly NodeContainer[];
}

/** Tools such as Tilt look for a local registry here. */
const HOSTING = { name: 'local-registry-hosting', namespace: 'kube-public' };
const HOSTING_KEY = 'localRegistryHosting.v1';

/** The registry of one kind cluster: a container, a volume, a file on each node, and a ConfigMap. */
export class Registry {
  readonly #cluster: string;
  readonly #context: StepContext;

  constructor(cluster: string, context: StepContext) {
    this.#cluster = cluster;
    this.#context = context;
  }

  /** The port that it has or would get, and what a run would have to mend. */
  async read(wanted: KindRegistry): Promise<{ port?: number; lack?: string }> {
    const plan = planRegistry(this.#cluster, wanted, await findRegistry(this.#cluster, this.#context));
    if (!('ports' in plan)) return plan;
    const port = await choosePort(this.#cluster, plan.ports, this.#context).catch(() => plan.ports[0]);
    return { ...(port && { port }), lack: plan.lack };
  }

  /** What `ensure` would change. It throws what that would refuse. */
  async diff(wanted: KindRegistry, running: RunningCluster | undefined): Promise<Change[]> {
    const { plan, port, hosting } = await this.#survey(wanted, running);
    const object = `Registry/${registryName(this.#cluster)}`;
    const { host } = addressesOf(this.#cluster, port);
    if (plan.action === 'create') return [{ action: 'create', object, note: `it would listen on ${host}` }];
    if (plan.action !== 'unchanged') return [{ action: 'update', object, note: plan.lack }];
    return hosting === this.#hostingText(port)
      ? []
      : [{ action: 'update', object, note: 'the cluster would be told of it' }];
  }

  /** Before a cluster is made for it: throws if it could not start. */
  async prepare(wanted: KindRegistry): Promise<void> {
    const { plan } = await this.#survey(wanted, undefined);
    if ('image' in plan) await ensureImage(plan.image, this.#context);
  }

  /** Resolves to its port, once the nodes can pull from it. */
  async ensure(wanted: KindRegistry, running: RunningCluster): Promise<number> {
    const [cluster, context] = [this.#cluster, this.#context];
    const { plan, setUps, hosting, ...found } = await this.#survey(wanted, running);
    const port = plan.action === 'unchanged' ? found.port : await this.#start(wanted, running);
    if (setUps[0]) await awaitRegistry(cluster, setUps[0].node, context);
    await tellNodes(cluster, port, setUps, context);
    const data = { [HOSTING_KEY]: this.#hostingText(port) };
    if (hosting !== data[HOSTING_KEY]) {
      const metadata = { ...HOSTING, labels: { [REGISTRY_LABEL]: cluster } };
      await running.kube.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data }, { force: true });
    }
    return port;
  }

  /** Who made it, if Slipway did. Of a volume that has lost its container, that is not known. */
  async findOwn(): Promise<{ madeBy?: string | undefined } | undefined> {
    const found = await findRegistry(this.#cluster, this.#context);
    if (found?.cluster === this.#cluster) return found;
    return (await volumesOf(this.#cluster, this.#context)).length > 0 ? {} : undefined;
  }

  /** With its images. A cluster that stays forgets it. */
  async remove(running: RunningCluster | undefined): Promise<void> {
    const [cluster, context] = [this.#cluster, this.#context];
    if (running) {
      if ((await this.#hosting(running.kube))?.isOurs)
        await running.kube.delete(`configmap/${HOSTING.name}`, HOSTING);
      await untellNodes(await surveyNodes(running.nodes, context), context);
    }
    await removeContainer(cluster, context);
    for (const volume of await volumesOf(cluster, context))
      await context.exec(engineTool(), ['volume', 'rm', volume]);
  }

  async #survey(wanted: KindRegistry, running: RunningCluster | undefined) {
    const [{ plan }, hosting, setUps] = await Promise.all([
      this.#plan(wanted),
      running && this.#hosting(running.kube),
      surveyNodes(running?.nodes ?? [], this.#context),
    ]);
    if (hosting && !hosting.isOurs)
      throw new SlipwayError(
        'CONFLICT',
        `the cluster has a registry that Slipway did not set up: see the ConfigMap ${HOSTING.namespace}/${HOSTING.name}. To push there, leave out "registry" here, and give its address to the image steps.`,
      );
    const port = 'port' in plan ? plan.port : await choosePort(this.#cluster, plan.ports, this.#context);
    return { plan, port, setUps, hosting: hosting?.text };
  }

  async #plan(wanted: KindRegistry) {
    const found = await findRegistry(this.#cluster, this.#context);
    const [plan, name] = [planRegistry(this.#cluster, wanted, found), registryName(this.#cluster)];
    if (plan.action !== 'refuse') return { plan, found };
    throw new SlipwayError(
      'CONFLICT',
      `${plan.lack}. Give the cluster another name, or run: ${engineTool().name} rename ${name} ${name}-old`,
    );
  }

  async #start(wanted: KindRegistry, { nodes }: RunningCluster): Promise<number> {
    const [cluster, context] = [this.#cluster, this.#context];
    const lock = new CreationLock(cluster, 'registry');
    await context.retry(async () => lock.take(await lock.inspect()), { if: isNotYet });
    try {
      // Another run may have started it meanwhile.
      const { plan, found } = await this.#plan(wanted);
      if (plan.action === 'unchanged') return plan.port;
      await ensureImage(plan.image, context);
      context.progress('starting the registry');
      const madeBy = found?.madeBy ?? context.record.install.annotation;
      return await runRegistry(cluster, { ...plan, madeBy, network: nodes[0]?.network ?? 'kind' }, context);
    } finally {
      await lock.release({ isFinished: true });
    }
  }

  async #hosting(kube: Kube) {
    const found = await kube.get(`configmap/${HOSTING.name}`, HOSTING);
    const isOurs = found?.metadata.labels?.[REGISTRY_LABEL] === this.#cluster;
    return found && { isOurs, text: found.data?.[HOSTING_KEY] };
  }

  #hostingText(port: number): string {
    const { host, internalHost } = addressesOf(this.#cluster, port);
    const help = 'https://kind.sigs.k8s.io/docs/user/local-registry/';
    return `host: "${host}"\nhostFromClusterNetwork: "${internalHost}"\nhelp: "${help}"\n`;
  }
}
