import { thisHost, type Host } from '#core';

export { thisHost, type Host };

/** Where the sandbox's programs cannot be had: why, and what to do. It has no full stop. */
export function whyNoSandbox({ os, arch }: Host): string | undefined {
  if (os === 'linux' || (os === 'darwin' && arch === 'arm64')) return undefined;
  if (os === 'windows') return 'The sandbox does not run on Windows. Run Slipway in WSL 2';
  const machine = os === 'darwin' ? 'a Mac with an Intel processor' : os;
  return `The sandbox needs kube-controller-manager and kube-scheduler, which neither Kubernetes nor conda-forge builds for ${machine}. Use kind, or build them from the source of Kubernetes`;
}
