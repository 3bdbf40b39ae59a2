export { tool } from '#core';
export type { ToolDownload, ToolOptions, ToolPlatform, VendorTool } from '#core';
export { resource } from '#kube';
export { sandboxCluster } from '#sandbox';
export {
  certManager,
  check,
  checkApiGroup,
  checkDistro,
  checkPermissions,
  checkStorageClass,
  checkVersion,
  configMap,
  detectDistro,
  existingCluster,
  helmChart,
  image,
  kindCluster,
  kubectlApply,
  patch,
  portForward,
  secret,
  shell,
  task,
  waitFor,
} from '#steps';
export { prerequisite } from '#engine';
export type { AppliedObject, PlanPrerequisiteOptions, PrerequisiteOptions } from '#engine';
export type {
  CertManagerInfo,
  CertManagerOptions,
  CheckOptions,
  ConfigMapOptions,
  ConfigMapResult,
  Distro,
  ExistingClusterOptions,
  FileKey,
  GeneratedKey,
  HashKey,
  HelmChartResult,
  ImageOptions,
  KindClusterOptions,
  KindMount,
  KindPort,
  KindRegistry,
  KubectlApplyOptions,
  KubectlApplyResult,
  PatchOptions,
  Permission,
  PlatformInfo,
  PortForwardOptions,
  Provider,
  SecretOptions,
  SecretStep,
  ShellContext,
} from '#steps';
export type { HelmChartOptions } from '#helm';
export type { PinnedUrl, Transform, Tunnel, UrlResponse } from '#kube';
