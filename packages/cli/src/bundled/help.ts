import { Help, type Command } from 'commander';
import type { OpenBundle } from '#bundle';
import { variableOf } from '#core';
import { oneLine } from '../reporters/printable.ts';
import { toTable } from '../reporters/table.ts';

type Inputs = OpenBundle['manifest']['requiredInputs'];

/** They work, but only someone who knows the plan's steps and sources has a use for them. */
const AUTHORS_FLAGS = new Set([
  '--cwd',
  '--frozen',
  '--offline',
  '--only',
  '--no-deps',
  '--upgrade',
  '--sandbox',
  '--no-validate',
  '--concurrency',
  '--grace-period',
]);
const AUTHORS_COMMANDS = new Set(['graph', 'do']);

const DESCRIPTIONS: Readonly<Record<string, string>> = {
  up: 'install, or upgrade to this version',
  down: 'remove the install, but for its data',
  status: 'show whether the install is healthy, and why not',
  inputs: 'list the settings and presets',
  render: 'print the YAML that "up" would apply',
  connect: 'open tunnels to the install, and stay until Ctrl-C',
  role: 'print the least RBAC role that installs, upgrades and removes it',
  job: 'print a Job that runs this file in the cluster, with its RBAC',
  doctor: "say why something in the install's namespaces is not ready",
  '--yes': 'do not ask',
  '--preset': 'one of the sets of inputs that "inputs" lists',
  '--instance': 'the name of this install, to have several in one cluster',
  '--context': 'the context of the kubeconfig to use',
  '--kubeconfig': 'the kubeconfig to use',
  '--rotate': 'generate this anew: an output, a Secret, or SECRET.KEY (repeatable)',
  '--allow-downgrade': 'allow going back to a lower version',
  '--prune': 'remove an old copy, as after a change of the namespace',
};

export const planArgumentOf = ({ registeredArguments: [first] }: Command) =>
  first?.name() === 'plan' ? first : undefined;

/** Makes the help one for a customer, who has the file and no plan. `file` is how they run it. */
export function configureHelp(program: Command, { manifest }: OpenBundle, file: string): void {
  const help = new Help();
  const withoutPlan = (text: string) => text.replace(' <plan>', '');
  program
    .addHelpText('before', () => introductionOf(manifest, file))
    .configureHelp({
      commandUsage: (command) => withoutPlan(help.commandUsage(command)).replace(program.name(), () => file),
      commandDescription: (command) => DESCRIPTIONS[command.name()] ?? help.commandDescription(command),
      subcommandTerm: (command) => withoutPlan(help.subcommandTerm(command)),
      subcommandDescription: (command) => DESCRIPTIONS[command.name()] ?? help.subcommandDescription(command),
      optionTerm: (option) => help.optionTerm(option).replace('<step[.key]>', '<name>'),
      optionDescription: (option) => DESCRIPTIONS[option.long ?? ''] ?? help.optionDescription(option),
      visibleCommands: (command) =>
        help.visibleCommands(command).filter((one) => !AUTHORS_COMMANDS.has(one.name())),
      visibleArguments: (command) =>
        help.visibleArguments(command).filter((one) => one !== planArgumentOf(command)),
      visibleOptions: (command) =>
        help.visibleOptions(command).filter(({ long = '' }) => !AUTHORS_FLAGS.has(long)),
    });
}

function introductionOf(
  { name, version, description, requiredInputs, images }: OpenBundle['manifest'],
  file: string,
) {
  const title = `${[name, version ?? []].flat().join(' ')} for Kubernetes`;
  const example = [
    exampleOf(`${file} up`, requiredInputs),
    ...(images ? [`--registry registry.example.com/${name.toLowerCase()}`] : []),
  ];
  return [
    `${description ? `${oneLine(description)}\n` : ''}${title}\n`,
    ...(requiredInputs.length > 0 ? [`Required inputs:\n${tableOf(requiredInputs)}`] : []),
    `Example:\n  ${example.join(' ')}\n`,
  ].join('\n');
}

/** For the end of an action's help. `command` is how the user runs it. */
export function describeActionInputs(command: string, inputs: Inputs): string {
  return inputs.length === 0
    ? ''
    : `\nInputs:\n${tableOf(inputs)}\nExample:\n  ${exampleOf(command, inputs)}`;
}

function tableOf(inputs: Inputs): string {
  const rows = inputs.map(({ name, description, isSecret, isRequired }) => [
    `  ${name}`,
    oneLine(`${description}${isSecret ? ' (secret)' : ''}${isRequired ? '' : ' (optional)'}`),
  ]);
  return toTable(rows).join('');
}

function exampleOf(command: string, inputs: Inputs): string {
  const required = inputs.filter(({ isRequired }) => isRequired);
  return [
    ...required.flatMap(({ name, isSecret }) => (isSecret ? `${variableOf(name)}=…` : [])),
    command,
    ...required.flatMap(({ name, isSecret }) => (isSecret ? [] : `--input ${name}=…`)),
  ].join(' ');
}
