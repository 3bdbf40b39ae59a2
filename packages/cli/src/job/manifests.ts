import { randomBytes } from 'node:crypto';
import { isAbsolute, basename, posix, relative, sep } from 'node:path';
import { checkInputs, isOutput, SlipwayError, variableOf, type Plan } from '#core';
import type { KubeObject } from '#kube';
import { installOf, JOB_VARIABLE, jobNamesOf } from '#inventory';
import { platformFor } from '#platform';
import type { InputsSchema } from '#sdk';
import type { JobAccess } from './rights.ts';

export interface JobSettings {
  readonly file: string;
  /** The file is a program, and needs no runner image. */
  readonly isBundle: boolean;
  readonly values: Readonly<Record<string, unknown>>;
  readonly image?: string;
  readonly path?: string;
  readonly namespace: string;
  readonly instance?: string;
  readonly preset?: string;
  readonly resetInput?: readonly string[];
  readonly secret?: string;
  readonly namespaced?: boolean;
  readonly findAccess: () => Promise<JobAccess & { readonly namespaces: readonly KubeObject[] }>;
  readonly down?: boolean;
  readonly orphan?: boolean;
  readonly adopt?: boolean;
  readonly allowDowngrade?: boolean;
  readonly prune?: boolean;
  readonly purge?: boolean;
}

/** Each run leaves a Job. Its log can be read for a week. */
const KEPT_SECONDS = 7 * 24 * 60 * 60;

/** A Job that runs the plan with no terminal, no home and a read-only root, and the account that it runs as. */
export async function jobManifests(
  plan: Plan,
  schema: InputsSchema,
  settings: JobSettings,
): Promise<KubeObject[]> {
  const { namespace, instance = plan.name, namespaced, down } = settings;
  const { stem } = jobNamesOf(installOf(instance));
  const inputs = await environmentOf(plan, schema, settings.secret ?? `${stem}-inputs`, settings);
  const { account, grant, objects, namespaces } = await settings.findAccess();
  const container = {
    name: 'slipway',
    image: settings.image ?? `${stem}-installer`,
    // An image that was loaded onto the nodes has no registry to be pulled from.
    imagePullPolicy: 'IfNotPresent',
    ...commandOf(settings),
    env: [...inputs, { name: JOB_VARIABLE, value: `${namespace}/${grant}` }],
    resources: { requests: { cpu: '100m', memory: '256Mi' } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
  const pod = {
    serviceAccountName: account.name,
    restartPolicy: 'Never',
    securityContext: {
      runAsNonRoot: true,
      runAsUser: 65_532,
      runAsGroup: 65_532,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [container],
    volumes: [{ name: 'tmp', emptyDir: {} }],
  };
  const rules = [
    // A pod that was evicted or deleted has not failed. Its successor takes the install up.
    { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
    { action: 'Ignore', onExitCodes: { operator: 'In', values: [143] } },
    // A bad input or a failed check would fail again.
    { action: 'FailJob', onExitCodes: { operator: 'In', values: [2, 3] } },
  ];
  // A Job runs once, and the same settings may have to run again. `kubectl apply` refuses a `generateName`.
  const name = `${stem}-${down ? 'down' : 'up'}-${randomBytes(4).toString('hex')}`;
  const labels = { 'slipway/job': stem };
  const spec = {
    backoffLimit: 2,
    ttlSecondsAfterFinished: KEPT_SECONDS,
    podFailurePolicy: { rules },
    template: { metadata: { labels }, spec: pod },
  };

  return [
    ...(namespaced ? [] : [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }]),
    ...namespaces,
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: account.name, namespace } },
    ...objects,
    { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, namespace, labels }, spec },
  ];
}

function commandOf(settings: JobSettings) {
  const { file, isBundle, path, instance, preset, resetInput } = settings;
  const { down, orphan, adopt, allowDowngrade, prune, purge } = settings;
  const fromHere = relative('.', file);
  const inside =
    fromHere.startsWith('..') || isAbsolute(fromHere) ? basename(file) : fromHere.replaceAll(sep, '/');
  const flags = [
    down && '--yes',
    orphan && '--orphan',
    instance && `--instance=${instance}`,
    preset && `--preset=${preset}`,
    adopt && !down && '--adopt',
    allowDowngrade && !down && '--allow-downgrade',
    ...(resetInput ?? []).map((name) => `--reset-input=${name}`),
    prune && !down && '--prune',
    purge && '--purge',
  ];
  const [action, target] = [down ? 'down' : 'up', literal(path ?? posix.join('/plan', inside))];
  const given = flags.filter((flag) => typeof flag === 'string').map(literal);
  return isBundle ? { command: [target], args: [action, ...given] } : { args: [action, target, ...given] };
}

async function environmentOf(
  plan: Plan,
  { properties, required }: InputsSchema,
  secret: string,
  { values, preset, down }: JobSettings,
) {
  const given = await checkInputs(plan, { inputs: values, preset }, platformFor({}));
  return Object.entries(properties).flatMap(([name, { writeOnly }]): object[] => {
    if (writeOnly && given.has(name))
      throw new SlipwayError(
        'INVALID_INPUT',
        `Input "${name}" is secret, and would show in the Job. Put it in the Secret "${secret}", under its name.`,
      );
    if (isOutput(given.get(name)))
      throw new SlipwayError(
        'INVALID_INPUT',
        `Input "${name}" is encrypted in its file, and would show in the Job. Declare it with "secret: true", and put it in the Secret "${secret}".`,
      );
    const secretKeyRef = { name: secret, key: name, optional: down || !required.includes(name) };
    if (writeOnly) return [{ name: variableOf(name), valueFrom: { secretKeyRef } }];
    const value = given.get(name);
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return value === undefined ? [] : [{ name: variableOf(name), value: literal(text) }];
  });
}

/** Kubernetes expands `$(NAME)` in arguments and variables, and turns `$$` into `$`. */
function literal(text: string): string {
  return text.replaceAll('$', '$$$$');
}
