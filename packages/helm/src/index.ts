export { readChartTexts, type ChartTexts } from './chart/chart-texts.ts';
export { Chart } from './chart/chart.ts';
export { crdFilesOf, crdsIn, type CrdFile } from './chart/crd-files.ts';
export { checkChartLogins } from './chart/logins.ts';
export { chartMetadataOf } from './chart/metadata.ts';
export type { HelmChartOptions } from './chart/options.ts';
export { pullChart } from './chart/pull.ts';
export { checkSopsFiles } from './chart/sops-values.ts';
export { checkLocalChart, isLocal, isVersioned } from './chart/source.ts';
export { sourcesOfChart } from './chart/sources.ts';
export { checkValuesFiles, toJson } from './chart/values.ts';
export { BCRYPT } from './generated/generated-lines.ts';
export { generatedIn, GENERATORS, hasAgingCertificate, mayRegenerate } from './generated/generated-values.ts';
export { planCarryOver } from './generated/plan-carry-over.ts';
export { reallyDiffers } from './generated/real-differences.ts';
export { isOn, parseFlags, readsFiles, releaseFlagsIn, type ReleaseFlags } from './program/args.ts';
export { HELM } from './program/helm.ts';
export { HELM_MANAGER, metadataOfPart } from './release/format.ts';
export type { HelmRelease, HookEvent, Operation, StoredFile, StoredHook } from './release/format.ts';
export {
  activeIn,
  chartsIn,
  deployedIn,
  isLower,
  presentIn,
  surplusIn,
  type ChartId,
} from './release/history.ts';
export { deletePoliciesOf, eventsOf, hooksFor, isDeleted, runsToEnd } from './release/hooks.ts';
export {
  asCreated,
  editRelease,
  hookObjectsOf,
  isUnnamed,
  objectsOf,
  renderingOf,
  withFields,
  type HookObject,
} from './release/manifest.ts';
export { assertStorable, historyOf, Revision, storageKind, storageRights } from './release/storage.ts';
export { identityOf, type ObjectEdits } from './render/answers.ts';
export { findChangedReads } from './render/cluster-view.ts';
export { plainTextOf, type Field } from './render/differences.ts';
export { hasReads, type NotedReads } from './render/noted-reads.ts';
export { Renderer, type Rendered } from './render/renderer.ts';
export { areSameValues, droppedValues } from './values/compare-values.ts';
export { givenValues } from './values/given-values.ts';
export { inspectChart } from './values/inspect-chart.ts';
export { documentOf, keysFor } from './values/known-values.ts';
export { findMisspellings } from './values/misspellings.ts';
export { downloadChart } from './chart/download.ts';
export { needsProvenance, verifyChart, type Provenance } from './chart/provenance.ts';
export { isInRegistry, isOtherBuild, kindOfVersion, versionsToTry } from './chart/versions.ts';
