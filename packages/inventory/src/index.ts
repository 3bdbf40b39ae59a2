export { findJobBindings } from './job-rights/find.ts';
export { GRANT_ANNOTATION, JOB_NAMESPACE, JOB_VARIABLE, jobNamesOf } from './job-rights/names.ts';
export { revokeAll, revokeEarlier, type Revocation } from './job-rights/revoke.ts';
export {
  digest,
  installOf,
  installOfOwner,
  isOwner,
  otherOwners,
  withOwner,
  type Install,
} from './ownership/install.ts';
export { ensureNamespace } from './ownership/namespace.ts';
export { installsNeeding, setNeed } from './ownership/needs.ts';
export {
  addOwner,
  isOwn,
  isPartOf,
  RELEASE_KIND,
  releaseOf,
  removeOwner,
  resourceFor,
} from './ownership/ownership.ts';
export { isObject, refTo, type RecordedResource } from './ownership/resource.ts';
export { Entries } from './record/entries.ts';
export type { Entry, OutdatedPods } from './record/entry.ts';
export { historyOf, MOST_CHANGES, readHistory, writeHistory, type PastRun } from './record/history.ts';
export { INSTALL_ENTRIES, isStep, readInstallEntry, writeInstallEntry } from './record/install-entries.ts';
export { leaseOf, localUser } from './record/lease.ts';
export {
  listCluster,
  LOST_CLUSTER,
  mayStandFor,
  otherClustersIn,
  standsFor,
  unlistCluster,
  type ClusterIdentity,
} from './record/other-clusters.ts';
export type {
  EarlierStep,
  RunState,
  RecordContext,
  FullStepRecord,
  StepRecord,
} from './record/step-record.ts';
export { RecordStore, saveRecord, type LockedRecord } from './record/store.ts';
export { stateNames } from './record/state-names.ts';
export { findInstalls, findInstallsIn, readRecord } from './record/storage.ts';
export { isInstalled, readVersion, writeVersion, type VersionEntry } from './record/version.ts';
export { isMadeByKubernetes } from './removal/claims.ts';
export { commitRemoval, proposeRemoval } from './removal/delete-own.ts';
export { detach } from './removal/detach.ts';
export { asChanges } from './removal/as-changes.ts';
export { handlerOf, type Handler } from './removal/handler.ts';
export { findHolds } from './removal/holds.ts';
export { policyOf } from './removal/lookout.ts';
export { noteKeys } from './removal/note-keys.ts';
export { proposeRemovals, lookAround } from './removal/observe.ts';
export { Owners } from './removal/owners.ts';
export type { Holds } from './removal/plan-holds.ts';
export { missingKeys } from './removal/plan-keys.ts';
export { formerNamespacesOf, planPruning, worthReporting } from './removal/plan-pruning.ts';
export {
  decide,
  identityOf,
  planRemoval,
  sharedWith,
  type Decided,
  type Decision,
} from './removal/plan-removal.ts';
export { describeReason, refusalOf, staysQuietly, type Reason } from './removal/reasons.ts';
export { removeObjects, report } from './removal/remove-objects.ts';
export { takeDown, takeDownContainers, type IsDue } from './removal/take-down.ts';
export { isOrphaned, orphanOf } from './ownership/install.ts';
export { orphanNeed } from './ownership/needs.ts';
export { orphanObject, planOrphaning, wasOrphaned } from './ownership/orphan.ts';
export type { StoredEntry } from './record/entry.ts';
export { findVisibleInstalls } from './record/visible.ts';
