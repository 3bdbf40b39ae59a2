import { isPlainObject, variableOf, type Secrets } from '#core';
import { call, Code, comment, Identifiers, print } from './code.ts';
import { concealValues } from './conceal.ts';
import type { Draft, HookStep } from './draft.ts';
import { orderOf } from './order.ts';
import { hasPlaceholder, isSameInBoth, PLACEHOLDER } from './placeholders.ts';
import { PlanInputs, type SecretFile } from './plan-inputs.ts';

export interface Imported {
  readonly name: string;
  /** The helmfile and its environment, in words. */
  readonly origin: string;
  readonly drafts: readonly Draft[];
  /** The same releases, with the other variant of placeholders. */
  readonly twins: readonly Draft[];
  readonly secretFiles: readonly SecretFile[];
  readonly secrets: Secrets;
  readonly remarks: readonly string[];
  readonly todos: readonly string[];
}

const IMPORTS = ['plan', 'input', 'text', 'helmChart', 'kubectlApply', 'existingCluster', 'z', 'secrets'];

/** The text of the plan, how many TODOs it has, and the ids of the steps that those turn off. */
export function writePlan(imported: Imported): { code: string; todos: number; off: string[] } {
  const { drafts, twins, secrets } = imported;
  const identifiers = new Identifiers(IMPORTS);
  const order = orderOf(drafts);
  const taken = new Set<string>();
  const ids = new Map(drafts.map((draft) => [draft, uniqueId(idOf(draft, drafts), taken)]));
  const variables = new Map([...ids].map(([draft, id]) => [draft, identifiers.take(id, `${id} release`)]));
  /** The last step of each release that is written: itself, or its last hook. */
  const ends = new Map<Draft, Code>();
  const endsOf = (some: readonly Draft[]) => some.flatMap((one) => ends.get(one) ?? []);
  const inputs = new PlanInputs(imported.secretFiles, identifiers);

  const contexts = [...new Set(drafts.map(({ context }) => context))];
  const clusters = new Map(
    contexts
      .filter((one) => one !== undefined)
      .map((context) => {
        const id = uniqueId(context.split('/').at(-1) ?? '', taken);
        const variable = identifiers.take(contexts.length > 1 ? `${id} cluster` : 'cluster');
        return [context, { variable, code: call(`const ${variable} = existingCluster`, id, { context }) }];
      }),
  );
  const clusterOf = (context: string | undefined) => {
    const variable = clusters.get(context ?? '')?.variable;
    return variable === undefined ? undefined : new Code(variable);
  };

  const steps = [...order].flatMap(([draft, needs]) => {
    const { release, namespace, context, blockers, off } = draft;
    const { repo, chart, version, credentials, valuesFiles, values: _values, ...rest } = draft.options;
    const twin = twins[drafts.indexOf(draft)];
    const values = concealValues(draft, twin?.options.values, inputs, secrets);
    if (hasPlaceholder(literalsOf(draft)) || !isSameInBoth(literalsOf(draft), twin && literalsOf(twin)))
      blockers.push('Its name, its chart or a path comes from a secret of the environment. Write it in.');
    const id = ids.get(draft) ?? '';
    const cluster = contexts.length > 1 ? clusterOf(context) : undefined;
    const when = off || blockers.length > 0 ? false : undefined;
    const options = {
      repo,
      chart,
      version,
      credentials: loginOf(credentials, inputs),
      release: id === release.name ? undefined : release.name,
      namespace,
      valuesFiles,
      values,
      ...rest,
      args: draft.args.length > 0 ? [...new Set(draft.args)] : undefined,
    };

    // The hooks and the release run one after the other.
    let after = endsOf(needs);
    const write = (
      factory: string,
      stepId: string,
      variable: string,
      own: object,
      notes: readonly string[],
    ) => {
      const all = { cluster, ...own, adopt: true, after: after.length > 0 ? after : undefined, when };
      after = [new Code(variable)];
      ends.set(draft, new Code(variable));
      const step = call(`const ${variable} = ${factory}`, stepId, all);
      return `${notes.map((note) => comment(secrets.scrub(note))).join('')}${print(step)};`;
    };
    const writeHooks = (event: HookStep['event']) =>
      draft.hookSteps
        .filter((hook) => hook.event === event)
        .map((hook) => {
          const hookId = uniqueId(`${id}-${event}`, taken);
          const note = `From a hook of "${id}"${when === false ? ', and off with it' : ''}. "down" removes these objects too.`;
          return write('kubectlApply', hookId, identifiers.take(hookId), hook.options, [note]);
        });
    return [
      ...writeHooks('presync'),
      write('helmChart', id, variables.get(draft) ?? '', options, notesOf(draft)),
      ...writeHooks('postsync'),
    ];
  });

  const needed = new Set([...order.values()].flat());
  const [declarations, unused] = [inputs.declarations(), inputs.unused()];
  const plan = call('export default plan', uniqueId(imported.name, new Set()), {
    cluster: contexts.length === 1 ? clusterOf(contexts[0]) : undefined,
    steps: endsOf([...order.keys()].filter((draft) => !needed.has(draft))),
    inputs: unused.length > 0 ? unused : undefined,
  });
  const usesText = drafts.length > 0 && steps.some((step) => /(: |^ +|\[|, )text`/m.test(step));
  const hasHooks = drafts.some(({ hookSteps }) => hookSteps.length > 0);
  const imports = [
    `import { ${[declarations.length > 0 && 'input', 'plan', usesText && 'text'].filter(Boolean).join(', ')} } from 'slipway';`,
    `import { ${clusters.size > 0 ? 'existingCluster, ' : ''}helmChart${hasHooks ? ', kubectlApply' : ''} } from 'slipway/steps';`,
    ...(declarations.length > 0 ? ["import { z } from 'zod';"] : []),
  ];
  const blocks = [
    headerOf(imported, inputs) + imports.join('\n'),
    declarations.join('\n'),
    [...clusters.values()].map(({ code }) => `${print(code)};`).join('\n'),
    ...steps,
    `${print(plan)};\n`,
  ];
  return {
    code: blocks.filter(Boolean).join('\n\n').replaceAll(PLACEHOLDER, 'secret'),
    todos: imported.todos.length + drafts.flatMap(({ todos, blockers }) => [...todos, ...blockers]).length,
    off: [...ids].filter(([{ off, blockers }]) => !off && blockers.length > 0).map(([, id]) => id),
  };
}

function notesOf({ off, remarks, todos, blockers }: Draft): string[] {
  const until =
    'Then remove "when". Until then, "up" does not install or take over the release, and removes it if this install has it already.';
  return [
    ...(off ? [off] : []),
    ...remarks,
    ...[...todos, ...blockers].map((todo) => `TODO: ${todo}`),
    ...(blockers.length > 0 && !off ? [until] : []),
  ];
}

function headerOf(
  { origin, remarks, todos, secrets }: Imported,
  { files, ownNames: [own] }: PlanInputs,
): string {
  const lines = [
    `Imported from ${origin}. Run "slipway diff" before the first "slipway up".`,
    ...remarks,
    ...(files.length > 0
      ? [`Pass the environment's secrets with ${files.map(({ path }) => `--inputs ${path}`).join(' ')}`]
      : []),
    ...(own
      ? [
          `Credentials are left out. Give them in a SOPS file for --inputs, or in variables such as ${variableOf(own)}. "helm get values" shows those of a release.`,
        ]
      : []),
    ...todos.map((todo) => `TODO: ${todo}`),
  ];
  return lines.map((line) => comment(secrets.scrub(line))).join('');
}

/** What the plan has as text, and no input can give. */
function literalsOf({ release, namespace, context, args, hookSteps, options }: Draft): unknown {
  return [
    release.name,
    namespace,
    context,
    args,
    hookSteps,
    { ...options, values: undefined, credentials: undefined },
  ];
}

function loginOf(credentials: unknown, inputs: PlanInputs): object | undefined {
  if (!isPlainObject(credentials)) return undefined;
  const owner = String(credentials.of);
  return {
    username: inputs.own(`${owner} username`, `The user name for ${owner}`),
    password: inputs.own(`${owner} password`, `The password for ${owner}`),
  };
}

/** The release's name, and what tells it from others of that name. */
function idOf(draft: Draft, all: readonly Draft[]): string {
  const twins = all.filter(({ release }) => release.name === draft.release.name);
  const differs = (key: 'context' | 'namespace') => twins.some((twin) => twin[key] !== draft[key]);
  const parts = [
    differs('context') && draft.context?.split('/').at(-1),
    differs('namespace') && draft.namespace,
  ];
  return [...parts, draft.release.name].filter(Boolean).join('-');
}

function uniqueId(wish: string, taken: Set<string>): string {
  const stem = wish.replaceAll(/[^\w.-]+/g, '-').slice(0, 90) || 'helmfile';
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  taken.add(id);
  return id;
}
