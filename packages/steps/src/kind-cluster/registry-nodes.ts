import { CommandError, SlipwayError, type StepContext } from 'slipway/define';
import { notYet, isNotYet } from 'slipway/kube';
import { engineTool } from './engine.ts';
import { runsKubelet, type NodeContainer } from './nodes.ts';
import { assertRunning } from './registry-container.ts';
import { addressesOf, INTERNAL_PORT, planNode, registryName } from './registry-rules.ts';

export interface NodeSetUp {
  readonly node: string;
  readonly folder: string;
  readonly config?: string | undefined;
}

const MARK = '# Written by Slipway for the registry of this cluster.';
const CONFIG = '/etc/containerd/config.toml';
const SCRIPTS = {
  describe: `containerd --version && cat ${CONFIG}`,
  configure: `cat >${CONFIG}.new && mv ${CONFIG}.new ${CONFIG} && systemctl restart containerd`,
  // Given the mark, the text, and the folders to write it to.
  write: `mark=$1 text=$2; shift 2; for folder; do
    if [ -s "$folder/hosts.toml" ] && ! grep -qxF "$mark" "$folder/hosts.toml"; then echo "$folder"; continue; fi
    mkdir -p "$folder" && printf '%s\\n' "$mark" "$text" >"$folder/hosts.toml" || exit
  done`,
  remove: 'for file in "$2"/*/hosts.toml; do ! grep -qsxF "$1" "$file" || rm "$file" || exit; done',
  dial: ': <"/dev/tcp/$1/$2"',
};

export const MIRRORS_FAULT =
  'containerd has the setting "registry.mirrors", and then reads no hosts.toml. Take that out of "containerdConfigPatches", or leave out the option "registry".';

/** What each node needs, found without a change. */
export function surveyNodes(nodes: readonly NodeContainer[], context: StepContext): Promise<NodeSetUp[]> {
  return Promise.all(
    nodes.filter(runsKubelet).map(async ({ name: node }) => {
      const [version = '', ...lines] = (await runOn(node, 'describe', [], context)).split('\n');
      const plan = planNode(version, `${lines.join('\n')}\n`);
      if (plan === 'has-mirrors') throw new SlipwayError('CONFLICT', `on the node ${node}, ${MIRRORS_FAULT}`);
      return { node, ...plan };
    }),
  );
}

/** To a node, `localhost` is the node itself. So it is told where the registry is, under both of its addresses. */
export async function tellNodes(
  cluster: string,
  port: number,
  setUps: readonly NodeSetUp[],
  context: StepContext,
): Promise<void> {
  const { host, internalHost } = addressesOf(cluster, port);
  const tell = async ({ node, folder, config }: NodeSetUp) => {
    const args = [MARK, `[host."http://${internalHost}"]`, `${folder}/${host}`, `${folder}/${internalHost}`];
    const [foreign] = (await runOn(node, 'write', args, context)).split('\n');
    if (foreign)
      throw new SlipwayError(
        'CONFLICT',
        `the node ${node} has ${foreign}/hosts.toml, and Slipway did not write it. Remove it, or give the registry another port.`,
      );
    if (config) await runOn(node, 'configure', [], context, config);
  };
  await Promise.all(setUps.map(tell));
}

export async function untellNodes(setUps: readonly NodeSetUp[], context: StepContext): Promise<void> {
  await Promise.all(setUps.map(({ node, folder }) => runOn(node, 'remove', [MARK, folder], context)));
}

/** A node asks, since the engine answers on a published port before the container does. */
export async function awaitRegistry(cluster: string, node: string, context: StepContext): Promise<void> {
  const name = registryName(cluster);
  const dial = async () => {
    try {
      await runOn(node, 'dial', [name, `${INTERNAL_PORT}`], context);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      await assertRunning(cluster, context);
      throw notYet(`the registry does not answer the nodes at ${name}:${INTERNAL_PORT} yet`);
    }
  };
  await context.retry(dial, { if: isNotYet });
}

async function runOn(
  node: string,
  script: keyof typeof SCRIPTS,
  args: readonly string[],
  { exec }: StepContext,
  input = '',
): Promise<string> {
  const command = ['exec', '--interactive', node, 'bash', '-c', SCRIPTS[script], script, ...args];
  return (await exec(engineTool(), command, { input })).stdout;
}
