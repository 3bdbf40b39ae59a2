import type * as k8s from '@kubernetes/client-node';
import type { BUILT_IN_KINDS, BuiltInKind } from './built-in-kinds.ts';
import type { KubeObject } from './object.ts';
import type { WireObject } from './wire.ts';

interface Models {
  ConfigMap: k8s.V1ConfigMap;
  Endpoints: k8s.V1Endpoints;
  Event: k8s.CoreV1Event;
  LimitRange: k8s.V1LimitRange;
  Namespace: k8s.V1Namespace;
  Node: k8s.V1Node;
  PersistentVolume: k8s.V1PersistentVolume;
  PersistentVolumeClaim: k8s.V1PersistentVolumeClaim;
  Pod: k8s.V1Pod;
  PodTemplate: k8s.V1PodTemplate;
  ReplicationController: k8s.V1ReplicationController;
  ResourceQuota: k8s.V1ResourceQuota;
  Secret: k8s.V1Secret;
  Service: k8s.V1Service;
  ServiceAccount: k8s.V1ServiceAccount;
  MutatingWebhookConfiguration: k8s.V1MutatingWebhookConfiguration;
  ValidatingAdmissionPolicy: k8s.V1ValidatingAdmissionPolicy;
  ValidatingAdmissionPolicyBinding: k8s.V1ValidatingAdmissionPolicyBinding;
  ValidatingWebhookConfiguration: k8s.V1ValidatingWebhookConfiguration;
  CustomResourceDefinition: k8s.V1CustomResourceDefinition;
  APIService: k8s.V1APIService;
  ControllerRevision: k8s.V1ControllerRevision;
  DaemonSet: k8s.V1DaemonSet;
  Deployment: k8s.V1Deployment;
  ReplicaSet: k8s.V1ReplicaSet;
  StatefulSet: k8s.V1StatefulSet;
  HorizontalPodAutoscaler: k8s.V2HorizontalPodAutoscaler;
  CronJob: k8s.V1CronJob;
  Job: k8s.V1Job;
  CertificateSigningRequest: k8s.V1CertificateSigningRequest;
  Lease: k8s.V1Lease;
  EndpointSlice: k8s.V1EndpointSlice;
  FlowSchema: k8s.V1FlowSchema;
  PriorityLevelConfiguration: k8s.V1PriorityLevelConfiguration;
  IPAddress: k8s.V1IPAddress;
  Ingress: k8s.V1Ingress;
  IngressClass: k8s.V1IngressClass;
  NetworkPolicy: k8s.V1NetworkPolicy;
  ServiceCIDR: k8s.V1ServiceCIDR;
  RuntimeClass: k8s.V1RuntimeClass;
  PodDisruptionBudget: k8s.V1PodDisruptionBudget;
  ClusterRole: k8s.V1ClusterRole;
  ClusterRoleBinding: k8s.V1ClusterRoleBinding;
  Role: k8s.V1Role;
  RoleBinding: k8s.V1RoleBinding;
  DeviceClass: k8s.V1DeviceClass;
  ResourceClaim: k8s.ResourceV1ResourceClaim;
  ResourceClaimTemplate: k8s.V1ResourceClaimTemplate;
  ResourceSlice: k8s.V1ResourceSlice;
  PriorityClass: k8s.V1PriorityClass;
  CSIDriver: k8s.V1CSIDriver;
  CSINode: k8s.V1CSINode;
  CSIStorageCapacity: k8s.V1CSIStorageCapacity;
  StorageClass: k8s.V1StorageClass;
  VolumeAttachment: k8s.V1VolumeAttachment;
  VolumeAttributesClass: k8s.V1VolumeAttributesClass;
}

/** A built-in object as the server sends it, such as `BuiltIn<'Service'>`. */
export type BuiltIn<Kind extends BuiltInKind> = WireObject<Models[Kind]>;

/** The type of object that a spelling such as `'svc'` or `'deployment.apps/web'` names. */
export type ObjectNamed<Spelling extends string> = Spelling extends `${infer Kind}/${string}`
  ? ObjectOfKind<Lowercase<Kind>>
  : ObjectOfKind<Lowercase<Spelling>>;

type ObjectOfKind<Spelling> = Spelling extends keyof KindBySpelling
  ? BuiltIn<KindBySpelling[Spelling]>
  : KubeObject;

type KindBySpelling = { [Kind in BuiltInKind as Spellings<Kind>]: Kind };

type Spellings<Kind extends BuiltInKind> = (typeof BUILT_IN_KINDS)[Kind] extends readonly [
  infer ApiVersion,
  unknown,
  ...infer Names extends string[],
]
  ? Qualified<Lowercase<Kind> | Names[number], ApiVersion>
  : never;

type Qualified<Name extends string, ApiVersion> = ApiVersion extends `${infer Group}/${string}`
  ? Name | `${Name}.${Group}`
  : Name;
