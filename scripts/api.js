// Usage: api.js [--check]. Writes docs/api.md from the declarations that a build has left, with their doc comments.
import { readFileSync, writeFileSync } from 'node:fs';
import { entryPointsOf, withDeclarations } from './api/declarations.js';
import { exportsOf } from './api/exports.js';
import { pageOf } from './api/page.js';

const PAGE = 'docs/api.md';

const exports = withDeclarations('.', exportsOf);
const page = await pageOf(exports, [...entryPointsOf('.').keys()]);

const faults = exports
  .filter(({ doc }) => !doc)
  .map(({ name, file }) => `${file}: the export "${name}" has no doc comment.`);
if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page)
  faults.push(`The public API is not as ${PAGE} has it. Run "pnpm api", and review the difference.`);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
