import { defineStep, type Right, type StepContext } from 'slipway/define';
import { ignoreStatus, type BuiltIn } from 'slipway/kube';
import { identify, type PlatformInfo } from './rules.ts';

export type { Distro, PlatformInfo, Provider } from './rules.ts';

/** Enough to see every node pool of most clusters, without fetching thousands of nodes. */
const NODES_TO_READ = 50;

export const DETECTION_RIGHTS: readonly Right[] = [{ resource: 'nodes', verbs: ['list'] }];

/** Tells which distro the cluster is, and whose machines it runs on. */
export const detectDistro = defineStep<object, PlatformInfo>({
  kind: 'detectDistro',
  options: {},
  cluster: 'required',
  passive: true,
  publicResult: true,
  rights: () => DETECTION_RIGHTS,
  async apply(_options, context) {
    const platform = await detect(context);
    context.progress(`${platform.distro}, Kubernetes ${platform.version}`);
    return platform;
  },
  read: async (_options, context) => ({ output: await detect(context) }),
});

export async function detect({ kube }: StepContext): Promise<PlatformInfo> {
  const [gitVersion, groups = [], nodes] = await Promise.all([
    kube.version(),
    kube.apiGroups().catch(ignoreStatus(403)),
    kube
      .request<{ items: BuiltIn<'Node'>[] }>('/api/v1/nodes', { limit: NODES_TO_READ })
      .catch(ignoreStatus(403)),
  ]);
  const platform = identify({
    gitVersion,
    apiGroups: groups.map((group) => group.name),
    nodes: (nodes?.items ?? []).map(({ metadata, spec, status }) => ({
      providerID: spec?.providerID ?? '',
      osImage: status?.nodeInfo?.osImage ?? '',
      labels: metadata.labels ?? {},
    })),
  });
  return nodes ? platform : { ...platform, evidence: [...platform.evidence, 'this user may not list nodes'] };
}
