import type { Kube } from './kube.ts';

interface ApiGroup {
  readonly name: string;
  readonly versions: readonly { readonly groupVersion: string }[];
}

/** Such as `v1.34.3+k3s1`. */
export async function serverVersion(kube: Kube): Promise<string> {
  return (await kube.request<{ gitVersion: string }>('/version')).gitVersion;
}

/** All but the core group, which has no name. */
export async function apiGroups(kube: Kube): Promise<readonly ApiGroup[]> {
  return (await kube.request<{ groups: readonly ApiGroup[] }>('/apis')).groups;
}
