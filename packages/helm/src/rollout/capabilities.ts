import { connectionOf } from '#kube';
import type { FullContext } from '#engine';

/** The flags with which `helm template` knows of the cluster what `helm install` would find out. */
export async function capabilitiesOf({ kube, signal }: FullContext): Promise<string[]> {
  const { discovery } = await connectionOf(kube);
  const [gitVersion, served] = await Promise.all([kube.version(), discovery.kindsByVersion({ signal })]);
  // One argument may have 128 KiB, which the kinds of a large cluster exceed.
  const apiVersions = [...served].map(([version, kinds]) => [
    version,
    ...kinds.map((kind) => `${version}/${kind}`),
  ]);
  return [`--kube-version=${gitVersion}`, ...apiVersions.map((some) => `--api-versions=${some.join(',')}`)];
}
