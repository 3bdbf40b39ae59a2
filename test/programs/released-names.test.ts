import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { reachedFrom, withDeclarations } from '../../scripts/api/declarations.js';
import { manualOf, RELEASES } from '../support/releases.ts';

const wordsOf = (text) => text.match(/\w+/g) ?? [];

/** The words in the code of a file. The prose of a page may have any name by chance. */
function codeWordsOf(file, text) {
  return wordsOf(file.endsWith('.md') ? (text.match(/```[^]*?```|`[^`\n]+`/g) ?? []).join(' ') : text);
}

/** The words in the signatures and members of a release's API page, without imports and the names of parameters. */
async function namesAt(commit) {
  const { stdout } = await execa('git', ['show', `${commit}:docs/api.md`]);
  const code = stdout.match(/(?<=^```ts\n)[^]*?^```|^- `.*/gm).join('\n');
  return wordsOf(code.replaceAll(/^(import|declare namespace) .*|(\(|, )\w+\??:/gm, ' '));
}

/** The words in the declarations that an entry point leads to. */
function namesToday() {
  return withDeclarations('.', (api) => [
    ...[...api.exported.values()].map(({ name }) => name),
    ...reachedFrom([...api.exported.keys()], api)
      .flatMap(api.nodesOf)
      .flatMap((node) => wordsOf(node.getText().replaceAll(/\/\*\*.*?\*\//gs, ''))),
  ]);
}

describe.skipIf(RELEASES.length === 0)("a name that a release's manual shows", () => {
  test.for(RELEASES)('is still in the API, unless the changelog has it: %s', async (commit) => {
    const released = new Set(await namesAt(commit));
    const shown = [...(await manualOf(commit))]
      .flatMap(([file, text]) => codeWordsOf(file, text))
      .filter((word) => released.has(word));
    const known = new Set([
      ...namesToday(),
      ...codeWordsOf('CHANGELOG.md', readFileSync('CHANGELOG.md', 'utf8')),
    ]);

    expect(shown).toEqual(expect.arrayContaining(['helmChart', 'rollbackOnFailure']));
    expect([...new Set(shown)].filter((name) => !known.has(name))).toEqual([]);
  });
});
