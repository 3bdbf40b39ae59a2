import { Option, type Command } from 'commander';
import { hostOf, REGISTRY_INPUTS } from '#bundle';
import { SlipwayError } from '#core';
import { readText } from '#kube';
import { ask, canAsk } from '../terminal/ask.ts';

interface RegistryFlags {
  readonly registry?: string;
  readonly registryUsername?: string;
  readonly registryPlainHttp?: boolean;
  readonly registryFlat?: boolean;
  readonly registryCa?: string;
  readonly pullSecret?: string;
  readonly allowOtherImages?: boolean;
  readonly input?: string[];
  readonly resetInput?: string[];
  readonly json?: boolean;
}

const PASSWORD = 'SLIPWAY_REGISTRY_PASSWORD';
const LARGEST_CA_BYTES = 2 ** 20;

/** Gives a command the flags for the customer's registry. They set inputs of the bundle's own steps. */
export function withRegistryFlags(command: Command, hasImages: boolean): Command {
  const forPods = command.name() !== 'push';
  const options = [
    new Option('--registry <host[/path]>', 'where the images are pushed, and pods pull them from'),
    new Option(
      '--registry-username <name>',
      `the login for ${forPods ? 'the push and the pods' : 'that'}. The password is in ${PASSWORD}`,
    ),
    ...(forPods
      ? [new Option('--pull-secret <name>', 'give the pods this Secret of yours in place of that login')]
      : []),
    new Option('--registry-ca <file>', "the certificate of the registry's private CA"),
    new Option('--registry-plain-http', 'the registry has no TLS'),
    new Option('--registry-flat', 'the registry has no nested paths, as on OpenShift and Docker Hub'),
    ...(forPods
      ? [new Option('--allow-other-images', 'let the cluster pull images that this file lacks')]
      : []),
  ];
  for (const option of options) command.addOption(option.hideHelp(!hasImages));
  return command.hook('preAction', async () => {
    const flags = command.opts<RegistryFlags>();
    const given = options.find((option) => command.getOptionValue(option.attributeName()) !== undefined);
    if (given && !hasImages)
      throw new SlipwayError('INVALID_OPTION', `${given.long} is for images, and this bundle holds none.`);
    const password = takePassword();
    if (!hasImages) return;
    const values = await toInputs(flags, command.name() === 'job' ? undefined : { password });
    const pairs = Object.entries(values).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${value}`,
    );
    command.setOptionValue('input', [...(flags.input ?? []), ...pairs]);
    // The pods have one way in, and the last one that was chosen holds.
    if (forPods && flags.registryUsername !== undefined && flags.pullSecret === undefined)
      command.setOptionValue('resetInput', [...(flags.resetInput ?? []), REGISTRY_INPUTS.pullSecret]);
  });
}

/** For an action, which takes all else of the registry from the record. */
export function withRegistryPassword(command: Command): Command {
  return command.hook('preAction', () => {
    const [password, { input = [] }] = [takePassword(), command.opts<RegistryFlags>()];
    if (password) command.setOptionValue('input', [...input, `${REGISTRY_INPUTS.password}=${password}`]);
  });
}

/** No child of a run needs it, and a Job takes it from its Secret. One that a file has given ends in a line break. */
function takePassword(): string | undefined {
  const password = process.env[PASSWORD]?.replace(/\r?\n$/, '');
  delete process.env[PASSWORD];
  return password || undefined;
}

async function toInputs(flags: RegistryFlags, login: { password: string | undefined } | undefined) {
  const { registry, registryUsername: username, registryPlainHttp: isPlain, registryCa: ca } = flags;
  if (registry === undefined && (username !== undefined || isPlain))
    throw new SlipwayError(
      'INVALID_OPTION',
      `${isPlain ? '--registry-plain-http' : '--registry-username'} holds for one registry only. Pass --registry with it.`,
    );
  if (username === '') throw new SlipwayError('INVALID_OPTION', '--registry-username is empty.');
  const host = hostOf(registry ?? '');
  const mayAsk = login && username !== undefined && !flags.json && canAsk();
  const password =
    login?.password ??
    (mayAsk ? await ask(`Password of ${username} at ${host}: `, { hidden: true }) : undefined);
  return {
    [REGISTRY_INPUTS.registry]: registry,
    [REGISTRY_INPUTS.user]: username && `${username}@${host}`,
    [REGISTRY_INPUTS.password]: password || undefined,
    [REGISTRY_INPUTS.plainHttp]: isPlain ? host : undefined,
    [REGISTRY_INPUTS.flat]: flags.registryFlat,
    [REGISTRY_INPUTS.ca]: ca && (await readText(ca, ca, LARGEST_CA_BYTES)),
    [REGISTRY_INPUTS.pullSecret]: flags.pullSecret,
    [REGISTRY_INPUTS.others]: flags.allowOtherImages,
  };
}
