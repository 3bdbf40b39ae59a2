import {
  all,
  prerequisite,
  sharedStep,
  SlipwayError,
  type Condition,
  type Input,
  type Inputs,
  type Skippable,
  type Step,
  type StepOptions,
} from 'slipway/define';
import type { HelmChartOptions } from '#helm';
import { helmChart } from '../helm-chart/index.ts';
import { isPlainObject } from '../shared/schemas.ts';
import { isInRange } from '../shared/versions.ts';
import { CERT_MANAGER_RIGHTS, certManagerWorks, detectCertManager, type CertManagerInfo } from './detect.ts';

export type { CertManagerInfo };

const DEFAULT_VERSION = '1.19.4';
const SOURCE = { repo: 'https://charts.jetstack.io', chart: 'cert-manager' };

/** The options of `certManager`. Those of the chart apply only if it has to be installed. */
export interface CertManagerOptions extends Inputs<
  Partial<Pick<HelmChartOptions, 'repo' | 'credentials' | 'args' | 'values' | 'force' | 'ignoreFields'>>
> {
  /** Another source for the chart, such as a mirror or a folder. Default: `cert-manager` in its makers' repository. */
  chart?: Input<string>;
  /** The version to install where there is none. Default: 1.19.4. */
  version?: Input<string>;
  /** The versions that will do, as a range. No other plan moves it out of those. Default: any, or with `version`, from its minor version on. */
  accept?: Input<string>;
}

type Common<When extends Condition> = Omit<StepOptions<CertManagerInfo, When>, 'once' | 'ready'>;

const makeOnce = sharedStep(make);

/**
 * cert-manager as a prerequisite: the cluster's own, in any namespace, or else its chart in `cert-manager`. It is
 * ready when a dry run passes through its webhook. Equal calls give one step.
 */
export function certManager<When extends Condition = undefined>(
  options: CertManagerOptions & Common<When> = {},
): Step<Skippable<CertManagerInfo, When>> {
  return makeOnce(options) as Step<Skippable<CertManagerInfo, When>>;
}

function make({
  version,
  accept,
  chart,
  repo,
  credentials,
  args,
  values,
  force,
  ignoreFields,
  namespace = 'cert-manager',
  ...common
}: CertManagerOptions & Common<Condition>) {
  const wanted = all({ version, accept }).map(async (given) => {
    const range =
      given.accept ??
      (given.version === undefined
        ? '*'
        : `^${given.version.replace(/^v/, '').replace(/^(\d+\.\d+).*/, '$1.0')}`);
    const toInstall = given.version ?? DEFAULT_VERSION;
    if (range === '*' || (await isInRange(toInstall, range))) return range;
    throw new SlipwayError(
      'INVALID_OPTION',
      `cert-manager ${toInstall} would be installed, but "accept" is "${range}". Set "version" to one that it allows.`,
    );
  });
  const source = chart === undefined ? { ...SOURCE, repo: repo ?? SOURCE.repo } : { chart, repo };
  const fullValues = all({ values, namespace }).map((given) => withDefaults(given.values, given.namespace));
  const tag = all({ version, ...source }).map(tagOf);
  return prerequisite('cert-manager', {
    ...common,
    namespace,
    version: tag.map((one) => (/^v?\d+\.\d+\.\d+(-[\w.]+)?$/.test(one) ? one : undefined)),
    accept: wanted,
    with: { accept: wanted },
    detect: detectCertManager,
    rights: CERT_MANAGER_RIGHTS,
    install: () =>
      helmChart('chart', {
        ...source,
        release: 'cert-manager',
        version: tag,
        credentials,
        args,
        values: fullValues,
        force,
        ignoreFields,
        timeout: common.timeout,
      }),
    ready: certManagerWorks,
  });
}

/** The chart elects its leaders in `kube-system`, where GKE Autopilot lets nobody write. */
function withDefaults(values: object | undefined, namespace: string | undefined): object {
  const fieldsOf = (value: unknown) => (isPlainObject(value) ? value : {});
  const global = fieldsOf(fieldsOf(values).global);
  const leaderElection = { namespace, ...fieldsOf(global.leaderElection) };
  return { crds: { enabled: true }, ...values, global: { ...global, leaderElection } };
}

/** Helm takes an OCI tag letter for letter, and those of cert-manager's makers start with "v". */
function tagOf({
  version = DEFAULT_VERSION,
  repo,
  chart,
}: {
  version?: string | undefined;
  repo?: string | undefined;
  chart: string;
}): string {
  const isMakers = /^oci:\/\/.*\/jetstack\//.test(repo === undefined ? chart : `${repo}/`);
  return isMakers && /^\d+\.\d+\.\d+(-\S+)?$/.test(version) ? `v${version}` : version;
}
