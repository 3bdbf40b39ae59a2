/** Later releases may add distros. */
export type Distro =
  | 'kind'
  | 'k3d'
  | 'k3s'
  | 'rke2'
  | 'k0s'
  | 'talos'
  | 'openshift'
  | 'eks'
  | 'gke'
  | 'aks'
  | 'minikube'
  | 'microk8s'
  | 'docker-desktop'
  | 'sandbox'
  | 'unknown'
  | (string & {});

/** Who runs the machines, which is apart from the distro: Civo runs both k3s and Talos. */
export type Provider = 'civo' | 'digitalocean' | 'aws' | 'gce' | 'azure' | 'unknown' | (string & {});

/** What `detectDistro` has found out about a cluster. */
export interface PlatformInfo {
  readonly distro: Distro;
  readonly provider: Provider;
  /** The server's version without a vendor's suffix, such as `1.34.3`. */
  readonly version: string;
  /** It is a vcluster, inside another cluster. */
  readonly virtual: boolean;
  /** What each answer rests on, and what could not be read. */
  readonly evidence: readonly string[];
}

export interface Facts {
  readonly gitVersion: string;
  readonly apiGroups: readonly string[];
  readonly nodes: readonly {
    readonly providerID: string;
    readonly osImage: string;
    readonly labels: Readonly<Record<string, string>>;
  }[];
}

/** Answers with the evidence, where there is some. */
type Signal = (facts: Facts) => string | undefined;

const version =
  (part: string): Signal =>
  ({ gitVersion }) =>
    gitVersion.includes(part) ? `the server's version is ${gitVersion}` : undefined;
const apiGroup =
  (name: string): Signal =>
  ({ apiGroups }) =>
    apiGroups.includes(name) ? `the API group ${name} is served` : undefined;
const nodeLabel =
  (name: string): Signal =>
  ({ nodes }) =>
    nodes.some(({ labels }) => name in labels) ? `a node has the label ${name}` : undefined;
const nodeField =
  (field: 'providerID' | 'osImage', prefix: string): Signal =>
  ({ nodes }) => {
    const node = nodes.find((one) => one[field].startsWith(prefix));
    return node && `a node's ${field} is "${node[field]}"`;
  };

/** The first row that matches wins, so a distro comes before the one that it is built on. */
const DISTROS: readonly (readonly [Distro, Signal])[] = [
  ['openshift', apiGroup('config.openshift.io')],
  ['openshift', apiGroup('route.openshift.io')],
  ['minikube', nodeLabel('minikube.k8s.io/version')],
  ['microk8s', nodeLabel('microk8s.io/cluster')],
  ['docker-desktop', nodeField('osImage', 'Docker Desktop')],
  // Its other provisioner is kind, with a cluster of this name.
  ['docker-desktop', nodeField('providerID', 'kind://docker/desktop/')],
  ['kind', nodeField('providerID', 'kind://')],
  ['k3d', nodeField('providerID', 'k3s://k3d-')],
  ['k3s', version('+k3s')],
  ['rke2', version('+rke2')],
  ['k0s', version('+k0s')],
  ['talos', nodeField('osImage', 'Talos')],
  ['eks', version('-eks-')],
  ['gke', version('-gke.')],
  ['aks', nodeLabel('kubernetes.azure.com/cluster')],
  ['sandbox', nodeField('providerID', 'slipway-sandbox://')],
];

const PROVIDERS: readonly (readonly [Provider, Signal])[] = [
  ['civo', nodeLabel('kubernetes.civo.com/civo-node-pool')],
  ...['civo', 'digitalocean', 'aws', 'gce', 'azure'].map(
    (name) => [name, nodeField('providerID', `${name}://`)] as const,
  ),
  // These answer for a user who may not list nodes.
  ['aws', version('-eks-')],
  ['gce', version('-gke.')],
];

export function identify(facts: Facts): PlatformInfo {
  const firstMatch = (rows: readonly (readonly [string, Signal])[]) =>
    rows.map(([name, signal]) => ({ name, evidence: signal(facts) })).find((match) => match.evidence);
  const [distro, provider] = [firstMatch(DISTROS), firstMatch(PROVIDERS)];
  const virtual = nodeLabel('vcluster.loft.sh/fake-node')(facts);
  return {
    distro: distro?.name ?? 'unknown',
    provider: provider?.name ?? 'unknown',
    version: /\d+\.\d+\.\d+/.exec(facts.gitVersion)?.[0] ?? facts.gitVersion,
    virtual: virtual !== undefined,
    evidence: [...new Set([distro?.evidence, provider?.evidence, virtual])].filter(
      (line) => line !== undefined,
    ),
  };
}
