import { groupOf, type KindRef } from './object.ts';

/** Each kind's API version, its scope, and then its plural and short names. */
export const BUILT_IN_KINDS = {
  ConfigMap: ['v1', 'namespaced', 'configmaps', 'cm'],
  Endpoints: ['v1', 'namespaced', 'endpoints', 'ep'],
  Event: ['v1', 'namespaced', 'events', 'ev'],
  LimitRange: ['v1', 'namespaced', 'limitranges', 'limits'],
  Namespace: ['v1', 'cluster', 'namespaces', 'ns'],
  Node: ['v1', 'cluster', 'nodes', 'no'],
  PersistentVolume: ['v1', 'cluster', 'persistentvolumes', 'pv'],
  PersistentVolumeClaim: ['v1', 'namespaced', 'persistentvolumeclaims', 'pvc'],
  Pod: ['v1', 'namespaced', 'pods', 'po'],
  PodTemplate: ['v1', 'namespaced', 'podtemplates'],
  ReplicationController: ['v1', 'namespaced', 'replicationcontrollers', 'rc'],
  ResourceQuota: ['v1', 'namespaced', 'resourcequotas', 'quota'],
  Secret: ['v1', 'namespaced', 'secrets'],
  Service: ['v1', 'namespaced', 'services', 'svc'],
  ServiceAccount: ['v1', 'namespaced', 'serviceaccounts', 'sa'],
  MutatingWebhookConfiguration: [
    'admissionregistration.k8s.io/v1',
    'cluster',
    'mutatingwebhookconfigurations',
  ],
  ValidatingAdmissionPolicy: ['admissionregistration.k8s.io/v1', 'cluster', 'validatingadmissionpolicies'],
  ValidatingAdmissionPolicyBinding: [
    'admissionregistration.k8s.io/v1',
    'cluster',
    'validatingadmissionpolicybindings',
  ],
  ValidatingWebhookConfiguration: [
    'admissionregistration.k8s.io/v1',
    'cluster',
    'validatingwebhookconfigurations',
  ],
  CustomResourceDefinition: [
    'apiextensions.k8s.io/v1',
    'cluster',
    'customresourcedefinitions',
    'crd',
    'crds',
  ],
  APIService: ['apiregistration.k8s.io/v1', 'cluster', 'apiservices'],
  ControllerRevision: ['apps/v1', 'namespaced', 'controllerrevisions'],
  DaemonSet: ['apps/v1', 'namespaced', 'daemonsets', 'ds'],
  Deployment: ['apps/v1', 'namespaced', 'deployments', 'deploy'],
  ReplicaSet: ['apps/v1', 'namespaced', 'replicasets', 'rs'],
  StatefulSet: ['apps/v1', 'namespaced', 'statefulsets', 'sts'],
  HorizontalPodAutoscaler: ['autoscaling/v2', 'namespaced', 'horizontalpodautoscalers', 'hpa'],
  CronJob: ['batch/v1', 'namespaced', 'cronjobs', 'cj'],
  Job: ['batch/v1', 'namespaced', 'jobs'],
  CertificateSigningRequest: ['certificates.k8s.io/v1', 'cluster', 'certificatesigningrequests', 'csr'],
  Lease: ['coordination.k8s.io/v1', 'namespaced', 'leases'],
  EndpointSlice: ['discovery.k8s.io/v1', 'namespaced', 'endpointslices'],
  FlowSchema: ['flowcontrol.apiserver.k8s.io/v1', 'cluster', 'flowschemas'],
  PriorityLevelConfiguration: ['flowcontrol.apiserver.k8s.io/v1', 'cluster', 'prioritylevelconfigurations'],
  IPAddress: ['networking.k8s.io/v1', 'cluster', 'ipaddresses', 'ip'],
  Ingress: ['networking.k8s.io/v1', 'namespaced', 'ingresses', 'ing'],
  IngressClass: ['networking.k8s.io/v1', 'cluster', 'ingressclasses'],
  NetworkPolicy: ['networking.k8s.io/v1', 'namespaced', 'networkpolicies', 'netpol'],
  ServiceCIDR: ['networking.k8s.io/v1', 'cluster', 'servicecidrs'],
  RuntimeClass: ['node.k8s.io/v1', 'cluster', 'runtimeclasses'],
  PodDisruptionBudget: ['policy/v1', 'namespaced', 'poddisruptionbudgets', 'pdb'],
  ClusterRole: ['rbac.authorization.k8s.io/v1', 'cluster', 'clusterroles'],
  ClusterRoleBinding: ['rbac.authorization.k8s.io/v1', 'cluster', 'clusterrolebindings'],
  Role: ['rbac.authorization.k8s.io/v1', 'namespaced', 'roles'],
  RoleBinding: ['rbac.authorization.k8s.io/v1', 'namespaced', 'rolebindings'],
  DeviceClass: ['resource.k8s.io/v1', 'cluster', 'deviceclasses'],
  ResourceClaim: ['resource.k8s.io/v1', 'namespaced', 'resourceclaims'],
  ResourceClaimTemplate: ['resource.k8s.io/v1', 'namespaced', 'resourceclaimtemplates'],
  ResourceSlice: ['resource.k8s.io/v1', 'cluster', 'resourceslices'],
  PriorityClass: ['scheduling.k8s.io/v1', 'cluster', 'priorityclasses', 'pc'],
  CSIDriver: ['storage.k8s.io/v1', 'cluster', 'csidrivers'],
  CSINode: ['storage.k8s.io/v1', 'cluster', 'csinodes'],
  CSIStorageCapacity: ['storage.k8s.io/v1', 'namespaced', 'csistoragecapacities'],
  StorageClass: ['storage.k8s.io/v1', 'cluster', 'storageclasses', 'sc'],
  VolumeAttachment: ['storage.k8s.io/v1', 'cluster', 'volumeattachments'],
  VolumeAttributesClass: ['storage.k8s.io/v1', 'cluster', 'volumeattributesclasses', 'vac'],
} as const;

export type BuiltInKind = keyof typeof BUILT_IN_KINDS;

const ROWS = Object.entries(BUILT_IN_KINDS).map(([kind, [apiVersion, scope, ...names]]) => ({
  ref: { apiVersion, kind },
  group: groupOf(apiVersion),
  namespaced: scope === 'namespaced',
  names: [kind.toLowerCase(), ...names],
}));

const GROUPS = new Set(ROWS.map((row) => row.group));

export function kindRef(kind: BuiltInKind): KindRef {
  return { apiVersion: BUILT_IN_KINDS[kind][0], kind };
}

/** Finds a kind by any of kubectl's spellings, such as `deploy`, `Deployment` or `deployments.apps`. */
export function findBuiltInKind(spelling: string): KindRef | undefined {
  const [name = '', ...rest] = spelling.toLowerCase().split('.');
  const group = rest.join('.');
  return ROWS.find((row) => row.names.includes(name) && (!group || group === row.group))?.ref;
}

/** Whether an `apiVersion`, such as `apps/v1`, is in one of Kubernetes' own API groups. */
export function isBuiltInGroup(apiVersion: string): boolean {
  return GROUPS.has(groupOf(apiVersion));
}

/** Nothing when the kind is not built in. */
export function isBuiltInNamespaced({ apiVersion, kind }: KindRef): boolean | undefined {
  return ROWS.find((row) => row.ref.kind === kind && row.group === groupOf(apiVersion))?.namespaced;
}
