export { resource } from '#kube';
export { sandboxCluster } from '#sandbox';
export {
  detectDistro,
  existingCluster,
  helmChart,
  kindCluster,
  kubectlApply,
  shell,
  task,
  waitFor,
} from '#steps';
export type {
  AppliedObject,
  Distro,
  ExistingClusterOptions,
  HelmChartOptions,
  HelmChartResult,
  KindClusterOptions,
  KindMount,
  KindPort,
  KubectlApplyOptions,
  KubectlApplyResult,
  PlatformInfo,
  Provider,
  ShellContext,
  Transform,
  UrlResponse,
} from '#steps';
