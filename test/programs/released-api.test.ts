import { existsSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { manualOf, RELEASES } from '../support/releases.ts';

const TODAY = readFileSync('docs/api.md', 'utf8');
const CHANGELOG = existsSync('CHANGELOG.md') ? readFileSync('CHANGELOG.md', 'utf8') : '';

/** Other spellings of one type, parameters that take more than they did, and results that have more. */
const SYNONYMS = [
  [/const helmChart: TypedChart<\w+> & /g, 'const helmChart: '],
  [/\bHolding\b(?=[ [>])(?! (extends|=))/g, 'RecordedResource'],
  [/readonly data\?: Data;/g, 'readonly data?: unknown;'],
  [/ \| 'provides' \| 'none';/g, " | 'provides';"],
  [/input\?: string \| Readable;/g, 'input?: string;'],
  [/'preset' \| 'lockFile' \| 'frozen' \| 'offline'>/g, "'preset'>"],
  [/=> SecretStep</g, '=> Step<'],
];

/** What a program may rely on: each export, member, signature and member of a union, with whose it is. */
function factsOf(page) {
  const listing = SYNONYMS.reduce((text, [pattern, name]) => text.replaceAll(pattern, name), page);
  const declarations = [
    ...listing.matchAll(
      /^(?:declare )?(?:interface|type|function|const|class|namespace) (\w+).*(?:\n[ }].*)*/gm,
    ),
  ];
  const ownFacts = (name) =>
    declarations
      .filter(([, declared]) => declared === name)
      .flatMap(([text]) => {
        const [head, ...members] = text.split('\n');
        const bases = /^interface \w+(?:<.*?>)? extends (.*) \{$|^type \w+ = (\w+);$/
          .exec(head)
          ?.slice(1)
          .join('');
        const inherited = (bases?.match(/\w+/g) ?? []).flatMap(ownFacts);
        const signature =
          bases || /^(interface|declare)/.test(head) ? [] : head.replace(/;$/, '').split(/ [|&=] /);
        return [...signature, ...inherited, ...members.map((line) => line.trim().replace(/,$/, ''))];
      });
  return new Map(declarations.map(([, name]) => [name, ownFacts(name)]));
}

function lostSince(released, today = TODAY) {
  const now = factsOf(today);
  // A declaration that no namespace exports may go, where its members have moved to those that extended it.
  return [...factsOf(released)].flatMap(([name, facts]) =>
    now.has(name) || released.includes(`  ${name},`)
      ? facts.filter((fact) => !now.get(name)?.includes(fact)).map((fact) => `${name}: ${fact}`)
      : [],
  );
}

/** The words in the code of a page. Its prose may have any name by chance. */
function codeWordsOf(file, text) {
  const code = file.endsWith('.md') ? (text.match(/```[^]*?```|`[^`\n]+`/g) ?? []).join(' ') : text;
  return code.match(/\w+/g) ?? [];
}

/** The export, the member or the literal that a fact is about. Part of a signature is about its declaration. */
function nameIn(lost) {
  const [, owner, fact] = /^(\w+): (.*)$/.exec(lost);
  const member = /^(?:readonly )?(\w+)(?:\??[:(<]|$)|^'(\w+)[^']*'$|^\w+ as (\w+)$/.exec(fact);
  return member?.slice(1).find(Boolean) ?? owner;
}

/** The losses that the manual shows, and that the changelog does not tell of. */
function breaksAmong(losses, manual, changelog) {
  const shown = new Set([...manual].flatMap(([file, text]) => codeWordsOf(file, text)));
  const announced = new Set(codeWordsOf('CHANGELOG.md', changelog));
  return losses.filter((lost) => shown.has(nameIn(lost)) && !announced.has(nameIn(lost)));
}

describe.skipIf(RELEASES.length === 0)('the API listing', () => {
  test.for(RELEASES)('has all that the manual of %s shows, unless the changelog names it', async (commit) => {
    const { stdout } = await execa('git', ['show', `${commit}:docs/api.md`]);
    expect(breaksAmong(lostSince(stdout), await manualOf(commit), CHANGELOG)).toEqual([]);
  });
});

test.each([
  ['an export', '        helmChart,\n', '', 'slipway_steps: helmChart'],
  ['an option', '    rollbackOnFailure?: boolean;\n', '', 'HelmChartOptions: rollbackOnFailure?: boolean;'],
  [
    'an inherited option',
    '    readonly adopt?: boolean;\n',
    '',
    'HelmChartOptions: readonly adopt?: boolean;',
  ],
  ['a code', " | 'LOCKED'", '', "ErrorCode: 'LOCKED'"],
  [
    'a type',
    'readonly revision: number;',
    'readonly revision: string;',
    'HelmChartResult: readonly revision: number;',
  ],
])('the comparison notices the loss of %s', (_what, before, after, lost) => {
  expect(lostSince(TODAY, TODAY.replace(before, after))).toContain(lost);
});

test.each([
  ['a span of the docs', 'Options: readonly adopt?: boolean;', { 'a.md': 'Set `adopt: true`.' }, '', true],
  ['a block of the docs', 'slipway_steps: helmChart', { 'a.md': '```ts\nhelmChart()\n```' }, '', true],
  ['an example', "ErrorCode: 'LOCKED'", { 'plan.ts': "code === 'LOCKED'" }, '', true],
  ['a signature', 'run: declare function run(plan: Plan): void', { 'a.md': '`run(plan)`' }, '', true],
  ['prose only', 'Install: readonly mark: string;', { 'a.md': 'They mark the `Install`.' }, '', false],
  [
    'the docs and the changelog',
    'Options: adopt?: boolean;',
    { 'a.md': '`adopt`' },
    '`adopt` is gone',
    false,
  ],
  ['the docs and prose of the changelog', 'Options: adopt?: boolean;', { 'a.md': '`adopt`' }, 'adopt', true],
])('a lost name that is in %s', (_where, lost, manual, changelog, isBreak) => {
  expect(breaksAmong([lost], Object.entries(manual), changelog)).toEqual(isBreak ? [lost] : []);
});

test.skipIf(RELEASES.length === 0)(
  "a release's manual has its docs and examples, and no listing",
  async () => {
    const files = [...(await manualOf(RELEASES[0])).keys()].map((file) => file.replace(/^\w+:/, ''));
    expect(files).toEqual(
      expect.arrayContaining(['README.md', 'docs/steps.md', expect.stringMatching(/^examples/)]),
    );
    expect(files).not.toContain('docs/api.md');
  },
);
