import { SlipwayError } from '#core';
import { assertMayLogIn, checkLogins, credentialsIn, isUrl, splitLogin, type ChartSource } from '#kube';
import { parseFlags, readsFiles } from '../program/args.ts';
import type { HelmChartOptions } from './options.ts';

type Origin = Partial<Pick<ChartSource, 'chart' | 'repo' | 'credentials' | 'args'>>;

/** For a step's `validate`: refuses a login that would show in argv, or go over plain HTTP. */
export function checkChartLogins(options: Partial<HelmChartOptions>): void {
  assertSafeLogin(options);
  checkLogins(options.valuesFiles);
  const files = parseFlags(options.args)
    .filter(readsFiles)
    .flatMap(({ words }) => words);
  const addresses = files.join(' ').match(/https?:\/\/[^\s,]+/gi) ?? [];
  if (addresses.some((address) => credentialsIn(address).length > 0))
    throw new SlipwayError(
      'INVALID_OPTION',
      'option "args" has a URL with a credential, which would show in argv. Use "valuesFiles".',
    );
}

export function assertSafeLogin({ chart = '', repo, credentials, args }: Origin): void {
  const address = repo ?? chart;
  if (isUrl(address)) return assertMayLogIn(address, credentials);
  if (address.startsWith('oci://')) {
    const isPlain = args?.some((word) => /^--plain-http(=true)?$/.test(word));
    return isPlain ? assertMayLogIn(address.replace('oci', 'http'), credentials) : undefined;
  }
  if (splitLogin(address).login)
    throw new SlipwayError(
      'INVALID_OPTION',
      `option "${repo ? 'repo' : 'chart'}" holds a login, which would show in the argv of Helm's plugin. Give it to the plugin in that plugin's own way.`,
    );
}
