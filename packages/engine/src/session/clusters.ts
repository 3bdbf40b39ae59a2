import { abandonOnAbort, describeValue, SlipwayError, withTimeLimit, type Session } from '#core';
import {
  Connection,
  ignoreStatus,
  isCluster,
  loadCluster,
  type Cluster,
  type KubeconfigChoice,
  type KubeObject,
} from '#kube';
import type { ClusterIdentity } from '#inventory';

/** Long enough to ride out a hiccup, and short enough that a dead cluster is not a hang. */
export const FIRST_CONTACT = { patienceMs: 4000, limitMs: 90_000 };

export type StartSandbox = (session: Session) => Promise<Cluster>;

/** The clusters of one run. Each is resolved once, announced, and pinned. */
export class Clusters {
  readonly #session: Session;
  readonly #caller: KubeconfigChoice | Cluster;
  readonly #startSandbox: StartSandbox | undefined;
  readonly #connections = new Map<string, Connection>();
  readonly #announced = new Set<Connection>();
  readonly #standIns = new Map<Cluster | undefined, Promise<Cluster>>();
  readonly #reached = new Set<Connection>();
  readonly #identities = new Map<Connection, Promise<ClusterIdentity>>();
  hasUsedCaller = false;
  #callerCluster: Promise<Cluster> | undefined;

  constructor(session: Session, caller: KubeconfigChoice | Cluster, startSandbox: StartSandbox | undefined) {
    this.#session = session;
    this.#caller = caller;
    this.#startSandbox = startSandbox;
  }

  /** Reads the caller's kubeconfig now, so that a step which changes it later redirects nothing. */
  pinCaller(): Promise<Cluster> {
    const caller = this.#caller;
    this.#callerCluster ??= isCluster(caller)
      ? Promise.resolve(caller)
      : loadCluster(caller, this.#session.settings.cwd);
    return this.#callerCluster;
  }

  /** The connection to a step's cluster. Without a target, that is the caller's. */
  async connect(target: { readonly value: unknown } | undefined): Promise<Connection> {
    const named = target && asCluster(target.value);
    if (this.#startSandbox && !named?.sandbox) {
      this.hasUsedCaller ||= !named;
      const standIn = this.#standIns.get(named) ?? this.#startSandbox(this.#session);
      this.#standIns.set(named, standIn);
      return this.announce(await standIn);
    }
    const connection = this.announce(named ?? (await this.pinCaller()));
    this.hasUsedCaller ||= !named;
    return connection;
  }

  announce(cluster: Cluster): Connection {
    const connection = this.open(cluster);
    if (!this.#announced.has(connection)) {
      this.#announced.add(connection);
      const { name, server, sandbox, hint } = cluster;
      this.#session.emit({ type: 'cluster', name, server, sandbox, ...(hint && { hint }) });
    }
    return connection;
  }

  open(cluster: Cluster): Connection {
    const known = this.#connections.get(cluster.kubeconfig);
    if (known) return known;
    const session = this.#session;
    const connection: Connection = new Connection(
      cluster,
      session.workspace,
      (value) => session.secrets.add(value),
      (message) => session.emit({ type: 'warning', id: this.labelOf(connection), message }),
    );
    session.defer(() => connection.close());
    this.#connections.set(cluster.kubeconfig, connection);
    return connection;
  }

  identityOf(connection: Connection): Promise<ClusterIdentity> {
    const {
      cluster: { name, server },
      transport,
    } = connection;
    const read = async (signal: AbortSignal) => {
      const asking = transport.send<KubeObject>({ path: '/api/v1/namespaces/kube-system' }, { signal });
      return { name, server, id: (await asking.catch(ignoreStatus(403, 404)))?.metadata.uid ?? server };
    };
    const { settings, halted } = this.#session;
    const identity = this.#identities.get(connection) ?? withTimeLimit(settings.timeoutMs, read, halted);
    this.#identities.set(connection, identity);
    return identity;
  }

  /** The id under which a run reports its work on a cluster as a whole. No step's id has parentheses. */
  labelOf({ cluster: { name, server } }: Connection): string {
    const hasNamesake = [...this.#connections.values()].some(
      ({ cluster }) => cluster.name === name && cluster.server !== server,
    );
    return hasNamesake ? `(${name} at ${server})` : `(${name})`;
  }

  /** Makes sure that the caller's cluster answers, before any step starts. */
  async reachCaller(signal: AbortSignal): Promise<void> {
    await this.reach(await abandonOnAbort(this.connect(undefined), signal), signal);
  }

  async reach(connection: Connection, signal: AbortSignal): Promise<void> {
    if (this.#reached.has(connection)) return;
    const { cluster, transport } = connection;
    let faultySince: number | undefined;
    const onFault = () => performance.now() - (faultySince ??= performance.now()) < FIRST_CONTACT.patienceMs;
    const greet = (limit: AbortSignal) => transport.send({ path: '/api' }, { signal: limit, onFault });
    try {
      await withTimeLimit(FIRST_CONTACT.limitMs, greet, signal);
      this.#reached.add(connection);
    } catch (error) {
      signal.throwIfAborted();
      const { code, message } = error as SlipwayError;
      throw new SlipwayError(
        code === 'TIMEOUT' ? 'UNREACHABLE' : code,
        `Cluster "${cluster.name}": ${message}`,
      );
    }
  }
}

export function asCluster(value: unknown): Cluster {
  if (isCluster(value)) return value;
  throw new SlipwayError(
    'NO_CLUSTER',
    `option "cluster" must yield a cluster, as kindCluster and existingCluster do, but yields ${describeValue(value)}.`,
  );
}
