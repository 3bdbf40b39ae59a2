import * as v from 'valibot';
import { input, inputsBehind, type Output, type Session } from '#core';
import { hostOf, REGISTRY, type Place } from '../images/place.ts';

/** Where a bundle's images go, and how Slipway and the pods get there. */
export interface Destination extends Place {
  readonly isPlainHttp?: boolean | undefined;
  /** Certificates to trust, as PEM. */
  readonly ca?: string | undefined;
  readonly login?: { readonly username: string; readonly password: string } | undefined;
  /** The name of a Secret that exists. Without it, the pods get the login. */
  readonly pullSecret?: string | undefined;
  /** Pods may name images that the bundle lacks. */
  readonly allowsOthers?: boolean | undefined;
}

/**
 * As inputs, these are recorded, and later runs need not be told them. The password is read back from the pull secret.
 * The user's name and plain HTTP are recorded with their host, so that neither carries over to another registry.
 */
export const REGISTRY_INPUTS = {
  registry: 'bundle.registry',
  user: 'bundle.registry-user',
  password: 'bundle.registry-password',
  plainHttp: 'bundle.registry-plain-http',
  flat: 'bundle.registry-flat',
  ca: 'bundle.registry-ca',
  pullSecret: 'bundle.pull-secret',
  others: 'bundle.allow-other-images',
} as const;

export type DestinationValues = Record<
  Exclude<keyof typeof REGISTRY_INPUTS, 'flat' | 'others'>,
  string | undefined
> &
  Record<'flat' | 'others', boolean | undefined>;
export type DestinationInputs = {
  readonly [Name in keyof DestinationValues]: Output<DestinationValues[Name]>;
};

export function destinationInputs(): DestinationInputs {
  const text = (name: keyof DestinationValues, description: string, pattern = /\S/, rule = 'it is empty') =>
    input(REGISTRY_INPUTS[name], v.optional(v.pipe(v.string(), v.regex(pattern, rule))), {
      description,
      secret: name === 'password',
    });
  const flag = (name: keyof DestinationValues, description: string) =>
    input(REGISTRY_INPUTS[name], v.optional(v.boolean()), { description });
  const form = 'write HOST[:PORT][/PATH] in lower case, with no scheme';
  return {
    registry: text('registry', 'Where to push the images, as --registry sets it', REGISTRY, form),
    user: text('user', 'USER@HOST, as --registry-username sets it'),
    password: text('password', "The registry's password, as SLIPWAY_REGISTRY_PASSWORD sets it"),
    plainHttp: text('plainHttp', 'The host that has no TLS, as --registry-plain-http sets it'),
    flat: flag('flat', 'As --registry-flat sets it'),
    ca: text('ca', 'As --registry-ca sets it', /-----BEGIN CERTIFICATE-----/, 'it has no certificate in PEM'),
    pullSecret: text(
      'pullSecret',
      'As --pull-secret sets it',
      /^[a-z\d]([-.a-z\d]{0,251}[a-z\d])?$/,
      'it is no name of a Secret',
    ),
    others: flag('others', 'As --allow-other-images sets it'),
  };
}

export function usernameFor({
  registry,
  user,
}: Pick<DestinationValues, 'registry' | 'user'>): string | undefined {
  const ending = `@${hostOf(registry ?? '')}`;
  return registry !== undefined && user?.endsWith(ending) ? user.slice(0, -ending.length) : undefined;
}

export function toDestination(values: DestinationValues): Destination {
  const { registry, password, plainHttp, flat, ca, pullSecret, others } = values;
  const username = usernameFor(values);
  return {
    registry,
    isFlat: flat,
    isPlainHttp: registry !== undefined && plainHttp === hostOf(registry),
    ca,
    login: username === undefined || password === undefined ? undefined : { username, password },
    pullSecret: registry && pullSecret,
    allowsOthers: others,
  };
}

/** A password that could not be read back is a placeholder. It does for a preview of the pull secret, and for no more. */
export function destinationIn(inputs: DestinationInputs, session: Session): Destination {
  const entries = Object.entries(inputs).flatMap(([name, output]) =>
    inputsBehind(output).map((spec) => [name, session.inputs.valueOf(spec)] as const),
  );
  const hasOwnSecret = entries.some(([name, { value }]) => name === 'pullSecret' && value !== undefined);
  const known = entries.filter(([, { unknown }]) => !unknown || !hasOwnSecret);
  return toDestination(
    Object.fromEntries(known.map(([name, { value }]) => [name, value])) as DestinationValues,
  );
}

/** The content of a Docker config.json, and of a pull secret. */
export function dockerConfigOf(registry: string, { username, password }: NonNullable<Destination['login']>) {
  const host = hostOf(registry);
  const keys = /^(index\.)?docker\.io$/.test(host) ? [host, 'https://index.docker.io/v1/'] : [host];
  const auth = Buffer.from(`${username}:${password}`).toString('base64');
  return JSON.stringify({ auths: Object.fromEntries(keys.map((key) => [key, { auth }])) });
}
