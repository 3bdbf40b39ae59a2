import fc from 'fast-check';
import { marked } from 'marked';
import { afterEach, expect, test, vi } from 'vitest';
import { formatRunSummary } from '../src/github/run-summary.ts';
import { formatMarkdownDiff } from '../src/reporters/diff-markdown.ts';
import { oneLine, printable, printableJson } from '../src/reporters/printable.ts';

const PIECES = [
  ['```', '\n```\n', '~~~', '`', '`'.repeat(300), '\n', '\n\n', '\r', '\u2028', '\0', '\u001b[2J', '\u202e'],
  ['</details>', '</code>', '<img src=x>', '<!--', '&lt;', '@someone', '#1', '|', '\\', '[a](b)', '**', ' '],
  ['::error::', '::error', '::', '##[error]', '#', '\t', 'é'],
].flat();
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));
const context = { instance: 'shop', warnings: [] };
const stepOf = (id, changes) => ({ id, kind: 'kubectlApply', changes, notes: [] });

/** The page without what is set as code. */
const frameOf = (markdown) => marked.parse(markdown).replaceAll(/(<code[^>]*>)[^<]*/g, '$1');

const diffWith = (text) =>
  formatMarkdownDiff(
    [
      {
        id: text,
        kind: text,
        notes: [text],
        changes: [
          { action: 'update', object: text, note: text, before: { [text]: 1 }, after: { data: text } },
          { action: 'delete', object: text, refusal: { code: 'DENIED', message: text } },
        ],
      },
      { id: 'task', kind: 'task', notes: [text], changes: [] },
    ],
    { instance: text, warnings: [text] },
  );

const summaryWith = (text) =>
  formatRunSummary(
    {
      ok: false,
      durationMs: 1,
      error: { code: 'X', message: text },
      steps: [{ id: text, kind: text, status: 'failed', durationMs: 1 }],
      outputs: { [text]: text },
      notes: `x${text}`,
      removed: [{ object: text }],
      kept: [{ object: text, reason: text }],
    },
    { action: 'up', instance: text, version: text },
    [text],
  );

afterEach(() => void vi.unstubAllEnvs());

test.for([diffWith, summaryWith])('no text changes the page around it: %o', (write) => {
  const frame = frameOf(write('plain'));
  expect(frame).not.toContain('plain');
  fc.assert(
    fc.property(texts, (text) => {
      expect(frameOf(write(text))).toBe(frame);
      expect(write(text)).not.toMatch(/`{255}|[^\P{Cc}\n]|\u202e/u);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a diff has its totals first, then what stands in the way, and each step folded', () => {
  const changes = [
    { action: 'update', object: 'Service/web', before: { port: 80 }, after: { port: 81 } },
    { action: 'delete', object: 'ConfigMap/old' },
  ];
  const check = {
    id: 'check',
    kind: 'task',
    changes: [],
    notes: ['It would run.'],
    refusal: { message: 'no' },
  };
  expect(
    formatMarkdownDiff([stepOf('app', changes), stepOf('same', []), check], {
      ...context,
      warnings: ['app: hm'],
    }),
  ).toMatchInlineSnapshot(`
    "<h3><code>shop</code>: 1 to update, 1 to delete</h3>

    **"up" would stop before any change, because of:**

    \`\`\`text
    check: no
    \`\`\`

    **Warnings:**

    \`\`\`text
    app: hm
    \`\`\`

    <details><summary><code>app (kubectlApply)</code>: 1 to update, 1 to delete</summary>

    \`\`\`diff
    ~ update Service/web
    -port: 80
    +port: 81

    - delete ConfigMap/old
    \`\`\`

    </details>

    <details><summary><code>check (task)</code>: <code>It would run.</code></summary>

    \`\`\`diff
    # It would run.
    \`\`\`

    </details>
    "
  `);
});

test('a long diff loses the content of new objects first, and says so', () => {
  const data = (lines) =>
    Object.fromEntries(Array.from({ length: lines }, (_, key) => [`key${key}`, '値'.repeat(20)]));
  const created = Array.from({ length: 40 }, (_, n) => ({
    action: 'create',
    object: `New/${n}`,
    after: data(50),
  }));
  const update = { action: 'update', object: 'Service/web', before: { port: 80 }, after: { port: 81 } };
  const markdown = formatMarkdownDiff([stepOf('new', created), stepOf('web', [update])], context);
  expect(markdown.match(/^\+ create /gm)).toHaveLength(40);
  expect(markdown).toContain('+port: 81');
  expect(markdown).toContain(`the content of ${markdown.match(/… 50 lines cut/g).length} objects`);
});

test('a diff of any size fits in a comment, is whole, and names what is deleted', () => {
  const sizes = fc.record({
    steps: fc.constantFrom(1, 30, 1500),
    objects: fc.constantFrom(1, 100, 4000),
    text: fc.constantFrom('a', '値'.repeat(90), '`'.repeat(400), 'a\n'.repeat(20)),
  });
  const holds = ({ steps, objects, text }) => {
    const change = { action: 'create', object: text, after: { text }, refusal: { message: text } };
    const all = Array.from({ length: steps }, (_, n) =>
      stepOf(
        `s${n}`,
        Array.from({ length: Math.ceil(objects / steps) }, () => change),
      ),
    );
    const markdown = formatMarkdownDiff(
      [...all, stepOf('last', [{ action: 'delete', object: 'Claim/data' }])],
      {
        instance: 'shop',
        warnings: Array.from({ length: objects }, () => text),
      },
    );
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
    expect(markdown).toMatch(/- delete Claim\/data\n```\n\n<\/details>\n$/);
  };
  fc.assert(fc.property(sizes, holds), { seed: 1, numRuns: 20 });
});

test('on GitHub Actions no text is a workflow command, and JSON keeps its value', () => {
  vi.stubEnv('GITHUB_ACTIONS', 'true');
  fc.assert(
    fc.property(texts, (text) => {
      for (const shown of [printable(text), oneLine(text), printableJson(text)])
        expect(shown).not.toMatch(/(^|\n)\s*::error( .*)?::|##\[/);
      expect(JSON.parse(printableJson(text))).toBe(text);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(printable('::1\n::ffff:192.0.2.1\nstd::vector::at')).toBe('::1\n::ffff:192.0.2.1\nstd::vector::at');
});
