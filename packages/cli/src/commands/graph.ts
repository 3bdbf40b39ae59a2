import { Option, type Command } from 'commander';
import { graph, type PlannedStep } from '#sdk';
import { divertToStderr } from '../divert-output.ts';
import { PLAN_ARGUMENT } from '../flags.ts';
import { loadPlan } from '../load-plan.ts';
import { layOutTree } from '../reporters/tree-layout.ts';

export function addGraph(program: Command): void {
  program
    .command('graph')
    .description('print the steps of a plan, and what each waits for')
    .argument(...PLAN_ARGUMENT)
    .addOption(
      new Option('-o, --format <format>', 'how to print it').choices(['text', 'mermaid']).default('text'),
    )
    .addOption(new Option('--mermaid', 'short for --format mermaid').implies({ format: 'mermaid' }))
    .action(async (file: string, { format }: { format: string }) => {
      const output = divertToStderr();
      const steps = await graph((await loadPlan(file)).plan);
      output.write(format === 'mermaid' ? toMermaid(steps) : toText(steps));
    });
}

export function toText(steps: readonly PlannedStep[]): string {
  const rows = layOutTree(steps).map(({ step, branch }) => ({ step, label: branch + step.id }));
  const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, text.length), 0);
  const [labelWidth, kindWidth] = [
    widest(rows.map(({ label }) => label)),
    widest(steps.map(({ kind }) => kind)),
  ];
  return rows
    .map(({ step, label }) => {
      const notes = [
        step.needs.length > 0 && `needs ${step.needs.join(', ')}`,
        step.conditional && '(conditional)',
      ];
      return `${`${label.padEnd(labelWidth)}  ${step.kind.padEnd(kindWidth)}  ${notes.filter(Boolean).join(' ')}`.trimEnd()}\n`;
    })
    .join('');
}

export function toMermaid(steps: readonly PlannedStep[]): string {
  // Ids such as "end" or "a--b" mean something to Mermaid, so nodes are numbered.
  const nodes = new Map(steps.map(({ id }, index) => [id, `s${index}`]));
  const escape = (text: string) =>
    text.replaceAll(/[^\w ./-]/gu, (character) => `#${character.codePointAt(0)};`);
  const lines = [
    ...steps.map(({ id, kind }) => `${nodes.get(id)}["${escape(id)}<br/>${escape(kind)}"]`),
    ...steps.flatMap(({ id, needs }) => needs.map((need) => `${nodes.get(need)} --> ${nodes.get(id)}`)),
    ...steps.filter((step) => step.conditional).map(({ id }) => `style ${nodes.get(id)} stroke-dasharray: 4`),
  ];
  return `flowchart TD\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
