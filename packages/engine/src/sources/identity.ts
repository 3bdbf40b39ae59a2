import { credentialsIn, withoutCredentials, type RemoteSource } from '#kube';

/** What tells one source from another: its whole address. One that holds a secret is never stored. */
export type Identity =
  | { readonly url: string }
  | { readonly chart: string; readonly repo?: string; readonly range?: string }
  | { readonly kustomization: string; readonly local?: string };

export function identityOf(source: RemoteSource): Identity {
  if (source.type === 'url') return { url: asSent(source.url) };
  if (source.type === 'kustomization')
    return { kustomization: asSent(source.location), ...(source.local && { local: source.local }) };
  const { chart, repo, version } = source;
  return {
    chart: asSent(chart),
    ...(repo && { repo: asSent(repo).replace(/^([^?]*?)\/+$/, '$1') }),
    ...(version && { range: version }),
  };
}

export function addressesOf(source: RemoteSource): string[] {
  if (source.type === 'chart') return [source.chart, source.repo ?? []].flat();
  return [source.type === 'url' ? source.url : source.location];
}

/** What is secret by its place in the source's address. */
export function credentialsOf(source: RemoteSource): string[] {
  return addressesOf(source).flatMap(credentialsIn);
}

/** For a message. */
export function describeSource(identity: Identity): string {
  return spell(identity, withoutCredentials);
}

export function keyOfSource(identity: Identity): string {
  return `${spell(identity, (address) => address)} ${'local' in identity ? identity.local : ''}`;
}

/**
 * Whether `short` is `whole` without its login or some of its parameters. A lock file may have such an address for
 * the content of the whole one, since the first releases stored it so.
 */
export function isShortFor(short: Identity, whole: Identity): boolean {
  const bare = (identity: Identity) =>
    spell(identity, (address) => address.replace(/(?<=:\/\/)[^/]*@|\/*(\?.*)?$/g, ''));
  const parametersOf = (identity: Identity): string[] =>
    keyOfSource(identity).match(/(?<=[?&])[^&\s"]+/g) ?? [];
  return (
    keyOfSource(short) !== keyOfSource(whole) &&
    bare(short) === bare(whole) &&
    parametersOf(short).every((one) => parametersOf(whole).includes(one))
  );
}

function spell(identity: Identity, show: (address: string) => string): string {
  if ('url' in identity) return show(identity.url);
  if ('kustomization' in identity) return `the kustomization ${show(identity.kustomization)}`;
  const { chart, range, repo } = identity;
  return `the chart "${show(chart)}"${range ? ` ${range}` : ''}${repo ? ` of ${show(repo)}` : ''}`;
}

/** No server sees a fragment, and `git` is everybody's name over SSH. */
function asSent(address: string): string {
  return address.replace(/\??(#.*)?$/, '').replace(/^ssh:\/\/git@/, 'ssh://');
}
